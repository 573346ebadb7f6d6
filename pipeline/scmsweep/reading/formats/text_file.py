"""Turn a file's bytes into lines: unpack gzip, find the encoding, refuse what is not text."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.table import Origin
from scmsweep.text.phrases import cause_of, setting

_BLOCK_BYTES = 2**20
_GZIP_SIGNATURE = b"\x1f\x8b"
# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_WESTERN = "windows-1252"
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_OTHER_DOCUMENT = re.compile(
    r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*<(?:\?xml|!doctype|html)|%PDF', re.I
)
_WAY_OUT = "Save the table as CSV, Excel, Parquet, ARFF or LIBSVM."


@dataclass(frozen=True)
class TextFile:
    """A file that decodes from end to end, and can be read more than once."""

    path: Path
    origin: Origin
    encoding: str
    packed: bool
    line_ends: int
    notices: list[str]
    files: ExitStack

    def lines(self) -> Iterator[str]:
        """The lines, each ended by "\\n" whatever the file uses."""
        return self.files.enter_context(closing(self._lines()))

    def describe(self, *form: str) -> str:
        encoding = [] if self.encoding == "utf-8" else [self.encoding.upper()]
        return ", ".join([*form, *encoding, *(["gzip"] if self.packed else [])])

    def _lines(self) -> Generator[str, None, None]:
        raw = gzip.GzipFile(self.path) if self.packed else self.path.open("rb")
        blanks = 0
        with io.TextIOWrapper(raw, self.encoding) as text:
            read_line = partial(text.readline, limits.MAX_LINE_LENGTH + 1)
            for number, line in enumerate(iter(read_line, ""), start=1):
                blanks = blanks + 1 if line.isspace() else 0
                if "\0" in line or len(line) > limits.MAX_LINE_LENGTH:
                    raise _not_a_line(line, self.origin.at(number))
                if blanks > limits.MAX_BLANK_RUN:
                    raise limits.too_many_blanks(self.origin.at(number))
                # Files that were joined have a mark at the start of each part; DOS ends with ^Z.
                yield line.lstrip("\ufeff\x1a")


def open_text(
    path: Path, name: str, encoding: str | None, fallback: str | None, files: ExitStack
) -> TextFile:
    """`encoding` is the file's for certain, and `fallback` only if the file is not UTF."""
    origin = Origin(name)
    with path.open("rb") as file:
        packed = file.read(2) == _GZIP_SIGNATURE
    blocks = partial(_blocks, path, name, packed)
    with closing(blocks()) as first_blocks:
        start = next(first_blocks, b"")[:4096]
    evident = encoding or _evident_encoding(start)
    _refuse_other_content(start, evident or "utf-8", name)

    chosen, notices = evident or "utf-8", []
    scan = _scan(blocks(), chosen)
    # Good UTF-8 before a bad byte means a damaged file, not a file in another encoding.
    if not scan.complete and evident is None and (scan.ascii_only or fallback):
        chosen = fallback or _WESTERN
        scan = _scan(blocks(), chosen)
        notices.append(
            f"The file is not UTF-8, so it is read as {chosen.upper()}. If letters come out "
            f"wrong, name its encoding, as in {setting('encoding', 'cp1250')}."
        )
    if not scan.complete:
        raise InputError(
            f"{origin.at(scan.line_ends + 1)}: this is not {chosen.upper()} text. Save the file "
            f"as UTF-8, or name its encoding, as in {setting('encoding', 'latin-1')}."
        )
    return TextFile(path, origin, chosen, packed, scan.line_ends, notices, files)


def _blocks(path: Path, name: str, packed: bool) -> Generator[bytes, None, None]:
    size = 0
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                size += len(block)
                if packed:
                    limits.check_unpacked_size(size, name)
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{name}: the gzip file is cut short or damaged ({cause_of(error)}). Copy it again."
        ) from error


def _evident_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside every ASCII character.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) <= len(start) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _refuse_other_content(start: bytes, encoding: str, name: str) -> None:
    if not start:
        raise InputError(f"{name}: the file is empty. {_WAY_OUT}")
    try:
        text = start.decode(encoding, errors="replace").lstrip("\ufeff")
    except UnicodeError:  # a few codecs cannot replace; the full pass reports them
        return
    if len(_CONTROLS.findall(text)) > len(text) / 50:
        raise InputError(
            f"{name}: this is a binary file of an unknown kind (it starts with the bytes "
            f"{start[:4].hex(' ')}), not a table. {_WAY_OUT}"
        )
    if _OTHER_DOCUMENT.match(text):
        raise InputError(f"{name}: this is JSON, XML, PDF or a web page, not a table. {_WAY_OUT}")


@dataclass(frozen=True)
class _Scan:
    """The text up to the file's end, or up to the first bytes that do not decode."""

    complete: bool
    line_ends: int
    ascii_only: bool


def _scan(blocks: Iterator[bytes], encoding: str) -> _Scan:
    """Decode the whole file now, so that a streamed prediction cannot fail half way for it."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line_ends, ascii_only = 0, True
    try:
        for block in blocks:
            text = decoder.decode(block)
            line_ends += text.count("\n")
            ascii_only = ascii_only and text.isascii()
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        return _Scan(False, line_ends + good.count(b"\n"), ascii_only and good.isascii())
    return _Scan(True, line_ends, ascii_only)


def _not_a_line(line: str, place: str) -> InputError:
    if "\0" in line:
        return InputError(f"{place}: a NUL byte, so the file is binary or damaged. {_WAY_OUT}")
    return InputError(
        f"{place}: the line is longer than the limit of {limits.MAX_LINE_LENGTH:,} characters. "
        "Save the table with one line for each row."
    )
