"""Make a folder one run's own, with no lock, even if other drivers try at the same moment.

A driver writes a claim and then lists the folder. Of two rivals, at least one sees the other, so at
most one goes on to write the folder's marker file. Both may step back; they then try again.
"""

import random
import secrets
import time

from scmsweep.errors import InputError
from scmsweep.storage.folder import TEMPORARY, Folder

_CLAIM = ".claim-"
_TRIES = 20
# A claim stands only while one small file is written. An older one is a killed driver's.
_STALE_SECONDS = 600


def claim(folder: Folder, marker: str, content: bytes, identity: str) -> bytes:
    """The marker's content: ours if the folder was empty, or else what was there first."""
    mine = f"{_CLAIM}{identity}-{secrets.token_hex(4)}"
    for _ in range(_TRIES):
        names = folder.list()
        if marker not in names and any(not name.startswith((_CLAIM, TEMPORARY)) for name in names):
            names = folder.list()  # a listing made during the winner's writes may have holes
            if marker not in names:
                raise InputError(
                    f"{folder.shown} holds other files and has no {marker}, so it is left alone. "
                    "Give a new or empty folder with --out."
                )
        if marker not in names:
            _try_to_mark(folder, marker, content, identity, mine)
        if (found := folder.read(marker)) is not None:
            return found
        time.sleep(random.SystemRandom().uniform(0.02, 0.3))
    raise InputError(
        f"another configuration is being started in {folder.shown}. Give another folder with --out."
    )


def _try_to_mark(folder: Folder, marker: str, content: bytes, identity: str, mine: str) -> None:
    folder.write(mine, b"")
    try:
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
    finally:
        folder.delete(mine)
