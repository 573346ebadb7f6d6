"""Make a folder one run's own, with no lock, even if other drivers try at the same moment.

A driver writes a claim and then lists the folder. Of two rivals, at least one sees the other, so at
most one goes on to write the folder's marker file. Both may step back; they then try again.
"""

import random
import secrets
import time
from collections.abc import Collection

from scmsweep.errors import InputError
from scmsweep.storage.folder import TEMPORARY, Folder

_CLAIM = ".claim-"
_TRIES = 20
# A claim stands only while one small file is written. An older one is a killed driver's.
_STALE_SECONDS = 600


def claim(folder: Folder, marker: str, content: bytes, identity: str) -> bytes:
    """The marker's content: ours if the folder was empty, or else what was there first."""
    for _ in range(_TRIES):
        names = folder.list()
        if (found := folder.read(marker)) is not None:
            return found
        # A listing made during the winner's writes may have holes, so it is made again.
        if _in_the_way(names, marker, identity) and _in_the_way(folder.list(), marker, identity):
            if (found := folder.read(marker)) is not None:
                return found
            raise InputError(
                f"{folder.shown} holds other files and has "
                f"{'an empty' if marker in names else 'no'} {marker}, so it is left alone. "
                "Give a new or empty folder with --out."
            )
        _try_to_mark(folder, marker, content, identity)
        if (found := folder.read(marker)) is not None:
            return found
        time.sleep(random.SystemRandom().uniform(0.02, 0.3))
    raise InputError(
        f"another configuration is being started in {folder.shown}. Give another folder with --out."
    )


def claim_for_good(folder: Folder, identity: str, suffix: str, content: bytes) -> bool:
    """Whether an otherwise unused folder is now this identity's, and can never be another's.

    The winner's file stays, and is never stale. So no kill or pause can let a rival in.
    """

    def has_rival() -> bool:
        return any(not name.startswith((identity, ".")) for name in folder.list())

    for _ in range(_TRIES):
        if not has_rival():
            mine = f"{identity}-{secrets.token_hex(4)}{suffix}"
            folder.write(mine, content)
            if not has_rival():
                return True
            folder.delete(mine)
        time.sleep(random.SystemRandom().uniform(0, 0.05))  # a rival may be stepping back too
    return False


def replace_marker(folder: Folder, marker: str, content: bytes, identity: str) -> None:
    """Write a marker anew, so that `claim` can finish the write if this driver is killed."""
    mine = _new_claim(folder, identity)
    folder.write(marker, content)
    folder.delete(mine)


def _in_the_way(names: Collection[str], marker: str, identity: str) -> bool:
    """Whether a folder with no marker to be read holds files that may be someone else's.

    An empty marker beside a claim like ours was being written by a driver like this one.
    """
    if marker in names and any(name.startswith(_CLAIM + identity) for name in names):
        return False
    return any(name != marker and not name.startswith((_CLAIM, TEMPORARY)) for name in names)


def _new_claim(folder: Folder, identity: str) -> str:
    name = f"{_CLAIM}{identity}-{secrets.token_hex(4)}"
    folder.write(name, b"")
    return name


def _try_to_mark(folder: Folder, marker: str, content: bytes, identity: str) -> None:
    """A claim stays if the store fails, as it does if the driver is killed."""
    mine = _new_claim(folder, identity)
    entries = folder.list()
    contested = any(
        name.startswith(_CLAIM)
        and not name.startswith(_CLAIM + identity)
        and entries[mine].modified - entry.modified < _STALE_SECONDS
        for name, entry in entries.items()
    )
    # A winner withdraws its claim only after writing the marker, so look for that last.
    if not contested and folder.read(marker) is None:
        folder.write(marker, content)
    folder.delete(mine)
