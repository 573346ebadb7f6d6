"""Whole files in a folder, through Arrow's filesystems.

All that is assumed: a disk renames atomically, an object store shows an object only once it is
whole, and a listing shows every write that has returned.
"""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from scmsweep.errors import InputError, SweepError

Location = str | os.PathLike[str]
# pandas and Arrow pass over files that start with a dot.
TEMPORARY = ".writing-"


class StorageError(SweepError):
    pass


@dataclass(frozen=True)
class Entry:
    size: int
    modified: float  # seconds since the epoch


class Folder:
    def __init__(self, location: Location) -> None:
        self._location = os.fspath(location)
        # A URI may hold a user's keys, which no message or log may show.
        self.shown = re.sub(r"(?<=://)[^?]*@", "", self._location)
        if "://" not in self._location:
            self._files, self._root = (
                fs.LocalFileSystem(),
                str(Path(location).expanduser().absolute()),
            )
            return
        try:
            self._files, root = fs.FileSystem.from_uri(self._location)
        except (pa.ArrowException, OSError) as error:
            reason = str(error).replace(self._location, self.shown)
            raise InputError(f"{self.shown} cannot be opened: {reason}.") from None
        self._root = root.rstrip("/")

    def child(self, name: str) -> "Folder":
        place, mark, query = self._location.partition("?")
        if "://" not in place:
            return Folder(Path(self._location) / name)
        return Folder(f"{place.rstrip('/')}/{name}{mark}{query}")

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
                with self._files.open_output_stream(self._path(name), compression=None) as file:
                    file.write(content)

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

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}" if name else self._root

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            number = getattr(error, "errno", None)
            cause = os.strerror(number) if number else str(error)
            raise StorageError(
                f"cannot {action} {name or 'the files'} in {self.shown}: {cause}. Finished work is "
                "kept: mend that, and run the same command again."
            ) from error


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


def save_file(file: Location, content: bytes) -> None:
    """Write a file that the user named."""
    path = Path(file).expanduser()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(content)
        else:
            write_atomically(path.resolve(), content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error
