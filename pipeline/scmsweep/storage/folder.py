"""Whole files in a folder, through Arrow's filesystems.

All that is assumed: a disk renames atomically, an object store shows an object only once it is
whole, and a listing shows every write that has returned.
"""

import copy
import os
import re
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from scmsweep.errors import InputError, SweepError

Location = str | os.PathLike[str]
# pandas and Arrow pass over files that start with a dot.
TEMPORARY = ".writing-"
_ABANDONED_SECONDS = 3600
_KEYS = re.compile(r"(?<=://)[^/:@]*:.*@")
_SECRET_OPTION = re.compile(r"(?i)([?&][^=&]*(?:sig|token|secret|key|password)[^=&]*=)[^&]*")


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
            self._files, self._root = _open_uri(self.shown)
            self.shown = _without_keys(self.shown)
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
        """None if there is no such file."""
        with (
            self._explained("read", name),
            suppress(FileNotFoundError, NotADirectoryError),
            self._files.open_input_file(self._path(name)) as file,
        ):
            return bytes(file.read())
        return None

    def write(self, name: str, content: bytes) -> None:
        """The file appears whole, or not at all."""
        with self._explained("write", name):
            if isinstance(self._files, fs.LocalFileSystem):
                write_atomically(Path(self._path(name)), content)
            else:
                # Closing a stream publishes it, so Ctrl-C must not come between open and write.
                with ThreadPoolExecutor(1) as beyond_signals:
                    beyond_signals.submit(self._upload, name, content).result()

    def delete(self, name: str) -> None:
        with self._explained("delete", name), suppress(FileNotFoundError):
            self._files.delete_file(self._path(name))

    def list(self, name: str = "") -> dict[str, Entry]:
        """What is directly inside. A folder that does not exist is empty."""
        with self._explained("list", name):
            if self._files.get_file_info(self._path(name)).type == fs.FileType.File:
                raise InputError(f"{self.shown} is a file. Give a folder.")
            found = self._files.get_file_info(
                fs.FileSelector(self._path(name), allow_not_found=True)
            )
        return {info.base_name: Entry(info.size or 0, (info.mtime_ns or 0) / 1e9) for info in found}

    def remove_abandoned(self, name: str) -> None:
        """Delete what killed drivers left half written. A recent file may be a live driver's."""
        for file, entry in self.list(name).items():
            if file.startswith(TEMPORARY) and time.time() - entry.modified > _ABANDONED_SECONDS:
                self.delete(f"{name}/{file}" if name else file)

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
            cause = os.strerror(number) if number else str(error).rstrip(". ")
            raise StorageError(
                f"cannot {action} {name or 'the files'} in {self.shown}: {cause}. Finished work is "
                "kept: mend that, and run the same command again."
            ) from error


def _open_uri(uri: str) -> tuple[fs.FileSystem, str]:
    shown, keys = _without_keys(uri), _KEYS.search(uri)
    # Arrow would take part of such a key for the path, and quote it in its errors.
    if keys and re.search("[/?#]", keys[0]):
        raise InputError(f"the keys in {shown} must be percent-encoded: write / as %2F.")
    try:
        files, root = fs.FileSystem.from_uri(uri)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{shown} cannot be opened: {str(error).replace(uri, shown)}.") from None
    return files, root.rstrip("/")


def _without_keys(uri: str) -> str:
    """No message or log may show them."""
    return _SECRET_OPTION.sub(r"\1…", _KEYS.sub("", uri))


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{TEMPORARY}{secrets.token_hex(8)}")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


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
