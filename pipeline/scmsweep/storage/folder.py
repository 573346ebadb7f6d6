"""Whole files in a folder, through Arrow's filesystems.

All that is assumed: a disk renames atomically, an object store shows an object as either empty or
whole, and a listing shows every write that has returned. Azure shows a file as empty from the start
of a write, and for good if the writer is killed. So an empty file is read as a missing one.
"""

import copy
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from scmsweep.errors import InputError, SweepError
from scmsweep.storage import stores

Location = str | os.PathLike[str]
# pandas and Arrow pass over files that start with a dot.
TEMPORARY = ".writing-"
_ABANDONED_SECONDS = 3600


class StorageError(SweepError):
    pass


@dataclass(frozen=True)
class Entry:
    size: int
    modified: float  # seconds since the epoch


class Folder:
    def __init__(self, location: Location) -> None:
        self.shown = os.fspath(location)
        if "://" in self.shown:
            self._files, self._root = stores.open_uri(self.shown)
            self.shown = stores.without_keys(self.shown)
        else:
            self._files, self._root = (
                fs.LocalFileSystem(),
                str(Path(location).expanduser().absolute()),
            )

    def child(self, name: str) -> "Folder":
        """It shares this folder's connection."""
        place, mark, query = (
            self.shown.partition("?") if "://" in self.shown else (self.shown, "", "")
        )
        child = copy.copy(self)
        child.shown, child._root = f"{place.rstrip('/')}/{name}{mark}{query}", self._path(name)
        return child

    def read(self, name: str) -> bytes | None:
        """None if there is no such file, or it is empty."""
        opening = partial(self._files.open_input_file, self._path(name))
        with self._explained("read", name), suppress(FileNotFoundError, NotADirectoryError):
            file = self._ask(opening, stores.ANSWER_SECONDS)
            if size := file.size():
                return bytes(self._ask(file.read, stores.transfer_seconds(size)))
        return None

    def write(self, name: str, content: bytes) -> None:
        """The file is read whole, or not at all."""
        with self._explained("write", name):
            if self._on_disk:
                write_atomically(Path(self._path(name)), content)
            else:
                upload = partial(self._upload, name, content)
                self._ask(upload, stores.transfer_seconds(len(content)))

    def delete(self, name: str) -> None:
        with self._explained("delete", name), suppress(FileNotFoundError):
            self._ask(partial(self._files.delete_file, self._path(name)), stores.ANSWER_SECONDS)

    def list(self, name: str = "") -> dict[str, Entry]:
        """What is directly inside. A folder that does not exist is empty."""
        path, look_up = self._path(name), self._files.get_file_info
        with self._explained("list", name):
            if self._ask(partial(look_up, path), stores.ANSWER_SECONDS).type == fs.FileType.File:
                raise InputError(f"{self.shown} is a file. Give a folder.")
            inside = fs.FileSelector(path, allow_not_found=True)
            found = self._ask(partial(look_up, inside), stores.LISTING_SECONDS)
        return {info.base_name: Entry(info.size or 0, (info.mtime_ns or 0) / 1e9) for info in found}

    def remove_abandoned(self, name: str) -> None:
        """Delete what killed drivers left half written. A recent file may be a live driver's."""
        for file, entry in self.list(name).items():
            if file.startswith(TEMPORARY) and time.time() - entry.modified > _ABANDONED_SECONDS:
                self.delete(f"{name}/{file}" if name else file)

    def _ask(self, request: Callable[[], stores.Answer], seconds: float) -> stores.Answer:
        """Only a store has a time limit."""
        return request() if self._on_disk else stores.in_time(request, seconds)

    @property
    def _on_disk(self) -> bool:
        return isinstance(self._files, fs.LocalFileSystem)

    def _upload(self, name: str, content: bytes) -> None:
        with self._files.open_output_stream(self._path(name), compression=None) as file:
            file.write(content)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}" if name else self._root

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            number = getattr(error, "errno", None)
            cause = os.strerror(number) if number else " ".join(str(error).split()).rstrip(". ")
            raise StorageError(
                f"cannot {action} {name or 'the files'} in {self.shown}: "
                f"{stores.without_secret_options(cause)}. Finished work is kept: mend that, and "
                "run the same command again."
            ) from None


def write_atomically(path: Path, content: bytes) -> None:
    """A file that is replaced keeps its permissions, since it may hold rows of data."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{TEMPORARY}{secrets.token_hex(8)}")
    try:
        old = path.stat() if path.exists() else None
        temporary.touch(0o600 if old else 0o666)
        with temporary.open("wb") as file:
            if old:
                _give_access(temporary, old)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _give_access(path: Path, like: os.stat_result) -> None:
    """Only root may give a file away. A group that cannot be kept passes its rights to no other."""
    mode = stat.S_IMODE(like.st_mode)
    for user in (like.st_uid, -1):
        with suppress(AttributeError, OSError):  # Windows has no `chown`
            os.chown(path, user, like.st_gid)
    with suppress(OSError):  # some file systems have no modes
        path.chmod(mode if path.stat().st_gid == like.st_gid else mode & ~stat.S_IRWXG)


def save_file(file: Location, content: bytes, mark: bytes | None = None) -> None:
    """Write a file that the user named. It replaces only a file that has `mark` near its start."""
    path = Path(file).expanduser()
    try:
        if path.is_file():
            with path.open("rb") as old:
                start = old.read(100)
            if start and (mark is None or mark not in start):
                raise InputError(f"{file} exists and holds something else. Give another name.")
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(content)
        else:
            write_atomically(path.resolve(), content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error
