import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scmsweep.errors import InputError
from scmsweep.storage.claims import claim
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


def test_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match="holds other files"):
        claim(Folder(tmp_path), "run.json", b"a", "a")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]
