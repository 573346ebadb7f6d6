"""A file's bytes, unpacked on the way if it is a gzip, bzip2 or xz file, or a zip of one table."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.damage import damage_explained, damaged
from scmsweep.text.phrases import cause_of, listed_names, quoted

_BLOCK_BYTES = 2**20
_START_BYTES = 4096
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "zip": rb"PK\x03\x04|PK\x05\x06",
}
_OPENERS: dict[str | None, Callable[[Path, str], Any]] = {
    None: open,
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
}
# What archives hold beside their table: folders, a Mac's hidden files, and documentation.
_NO_TABLE = re.compile(
    r"/$|(?:^|/)(?:\.|__MACOSX/|(?:readme|licen[cs]e)(?:\.\w+)?$)|\.(?:md|pdf|names)$", re.I
)
# zipfile raises RuntimeError for a password, and NotImplementedError for a rare compression.
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


@dataclass(frozen=True)
class Content:
    """What a file holds, which can be read more than once."""

    path: Path
    name: str  # for messages
    packing: str | None
    member: str | None  # of a zip archive
    limited: bool  # whether the limit on the unpacked size holds

    @classmethod
    def of(cls, path: Path, name: str, limited: bool = True) -> Self:
        """A workbook is a zip archive too, but counts as not packed."""
        with path.open("rb") as file:
            start = file.read(16)
        packing = next((kind for kind, mark in _SIGNATURES.items() if re.match(mark, start)), None)
        if packing != "zip":
            return cls(path, name, packing, None, limited)
        with damage_explained(name, "zip archive or workbook"), zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
        if any(entry.filename.endswith("workbook.xml") for entry in entries):
            return cls(path, name, None, None, limited)
        member = _only_table(entries, name)
        if limited:
            limits.check_unpacked_size(member.file_size, name)
        return cls(path, name, packing, member.filename, limited)

    @property
    def description(self) -> str | None:
        return self.packing if self.member is None else f"{quoted(self.member)} in a zip"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. Only `blocks` enforces the limit on their size."""
        with ExitStack() as files:
            if self.packing:
                files.enter_context(_unpacking_explained(self.name, f"{self.packing} file"))
            if self.member is None:
                yield files.enter_context(_OPENERS[self.packing](self.path, "rb"))
            else:
                archive = files.enter_context(zipfile.ZipFile(self.path))
                yield files.enter_context(archive.open(self.member))

    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(_START_BYTES)

    def blocks(self) -> Generator[bytes, None, None]:
        size, packed_size = 0, self.path.stat().st_size
        with self.open() as stream:
            while block := stream.read(_BLOCK_BYTES):
                size += len(block)
                if self.packing and self.limited:
                    limits.check_unpacked_size(size, self.name, packed_size)
                yield block

    def as_file(self, files: ExitStack) -> Path:
        """A path for the libraries that need one: the file's own, or that of an unpacked copy."""
        if not self.packing:
            return self.path
        copy = Path(files.enter_context(tempfile.TemporaryDirectory()), "table")
        with copy.open("wb") as file:
            file.writelines(self.blocks())
        return copy


def _only_table(entries: list[zipfile.ZipInfo], name: str) -> zipfile.ZipInfo:
    names = [entry.filename for entry in entries]
    if {"[Content_Types].xml", "mimetype"} & set(names):
        raise InputError(f"{name}: this document is no .xlsx workbook. Save it as .xlsx or CSV.")
    tables = [entry for entry in entries if not _NO_TABLE.search(entry.filename)]
    if len(tables) != 1:
        held = listed_names([entry.filename for entry in tables]) or "no table"
        raise InputError(f"{name}: the zip archive holds {held}. Unpack it, and give one table.")
    return tables[0]


@contextmanager
def _unpacking_explained(name: str, what: str) -> Iterator[None]:
    """Narrower than `damage_explained`, since the stream's user runs inside it."""
    try:
        yield
    except _DAMAGE as error:
        raise damaged(name, what, cause_of(error)) from error
