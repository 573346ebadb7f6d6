"""A file that is replaced may hold rows of data, so no one new may read it."""

import os
import stat

import pytest


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o400])
def test_a_replaced_model_file_keeps_its_permissions(finished_run, mode, tmp_path):
    model, file = finished_run.select().model, tmp_path / "model.json"
    model.save(file)
    (tmp_path / "plain").touch()
    assert file.stat().st_mode == (tmp_path / "plain").stat().st_mode
    file.chmod(mode)
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    before = file.stat()
    model.save(file)
    after = file.stat()
    assert after.st_ino != before.st_ino
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (mode, *before[4:6])
