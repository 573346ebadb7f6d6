import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scmsweep.errors import InputError
from scmsweep.storage.claims import claim, replace_marker
from scmsweep.storage.folder import Folder


def race(folder, identities):
    start = threading.Barrier(len(identities))

    def contend(identity):
        start.wait()
        return claim(folder, "run.json", identity.encode(), identity)

    with ThreadPoolExecutor(len(identities)) as rivals:
        return set(rivals.map(contend, identities))


@pytest.mark.parametrize("attempt", range(5))
def test_rivals_all_learn_of_the_same_winner(tmp_path, attempt):
    assert race(Folder(tmp_path), "aabc") == {(tmp_path / "run.json").read_bytes()}
    assert [file.name for file in tmp_path.iterdir()] == ["run.json"]


def test_killed_drivers_claim_stops_neither_its_own_rerun_nor_later_runs(tmp_path):
    (tmp_path / ".claim-a-0").touch()
    (tmp_path / ".claim-b-0").touch()
    os.utime(tmp_path / ".claim-b-0", (0, 0))
    assert claim(Folder(tmp_path), "run.json", b"a", "a") == b"a"


def test_empty_marker_in_an_otherwise_empty_folder_is_written_again(tmp_path):
    (tmp_path / "run.json").touch()
    assert claim(Folder(tmp_path), "run.json", b"a", "a") == b"a"


def test_marker_emptied_by_a_kill_is_finished_only_by_the_same_configuration(tmp_path, monkeypatch):
    def killed_as_on_azure(folder, name, content):
        (tmp_path / name).write_bytes(b"")
        if content:
            raise SystemExit

    (tmp_path / "runs").mkdir()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Folder, "write", killed_as_on_azure)
        replace_marker(Folder(tmp_path), "index.json", b"a", "a")
    with pytest.raises(InputError, match=r"has an empty index\.json"):
        claim(Folder(tmp_path), "index.json", b"b", "b")
    assert claim(Folder(tmp_path), "index.json", b"a", "a") == b"a"


def test_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="holds other files"):
        claim(Folder(tmp_path), "run.json", b"a", "a")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]
