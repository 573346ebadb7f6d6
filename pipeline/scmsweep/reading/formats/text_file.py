"""Turn a file's bytes into lines: find the encoding, and refuse what is not text."""

import codecs
import io
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.formats.encodings import WESTERN, encoding_of, is_wide
from scmsweep.reading.table import Origin
from scmsweep.text.phrases import setting

_BLOCK_CHARACTERS = 2**18
_MOST_AHEAD = 2**26  # bytes
_FIRST_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1e]")
_OTHER_DOCUMENT = re.compile(r"\s*<(?:\?xml|!doctype|html)|%PDF", re.I)
_WAY_OUT = "Save the table as CSV, Excel or Parquet."


@dataclass(frozen=True)
class TextFile:
    """A file that decodes from end to end, and can be read more than once."""

    content: Content
    origin: Origin
    encoding: str
    line_ends: int
    notices: list[str]
    files: ExitStack

    def lines(self) -> "Lines":
        return self.files.enter_context(closing(Lines(self)))

    def describe(self, *form: str) -> str:
        encoding = [] if self.encoding == "utf-8" else [self.encoding.upper()]
        return ", ".join([*form, *encoding])


@dataclass(frozen=True)
class Block:
    """Consecutive lines."""

    content: bytes  # in UTF-8
    first: int  # the first line's number
    count: int


class Lines:
    """A file's lines, each ended by "\\n" whatever the file uses: one by one, or many at once."""

    def __init__(self, file: TextFile) -> None:
        self.taken = 0
        self._origin = file.origin
        self._blocks = self._decoded(file)
        self._ahead = io.BytesIO()  # as UTF-8
        self._blanks = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._ahead.readline().decode(errors="surrogatepass")
        while line[-1:] != "\n" and len(line) <= limits.MAX_LINE_LENGTH:
            if not (block := next(self._blocks, b"")):
                break
            self._ahead = io.BytesIO(block)
            line += self._ahead.readline().decode(errors="surrogatepass")
        if not line:
            raise StopIteration
        self.taken += 1
        self._blanks = self._blanks + 1 if line.isspace() else 0
        if "\0" in line or len(line) > limits.MAX_LINE_LENGTH:
            raise _not_a_line(line, self._origin.at(self.taken))
        if self._blanks > limits.MAX_BLANK_RUN:
            raise limits.too_many_blanks(self._origin.at(self.taken))
        # Files that were joined have a mark at the start of each part; DOS ends with ^Z.
        return line.lstrip("\ufeff\x1a")

    def take(self, count: int) -> Block | None:
        """The next lines, unchecked. None at the end, or if they are too long to hold at once."""
        parts = [self._ahead.read()]
        found, size = _count_lines(parts[0]), len(parts[0])
        while found < count and size <= _MOST_AHEAD and (part := next(self._blocks, b"")):
            parts.append(part)
            found, size = found + _count_lines(part), size + len(part)
        if not size or (found < count and size > _MOST_AHEAD):
            self._ahead = io.BytesIO(b"".join(parts))
            return None
        self._ahead = last = io.BytesIO(parts.pop())
        if found < count:  # the end of the file, whose last line may have no line feed
            parts.append(last.read())
            count = found + (not parts[-1].endswith(b"\n"))
        else:
            parts.append(last.read(_line_ends(last.getvalue())[count - found - 1]))
        first, self.taken = self.taken + 1, self.taken + count
        self._blanks = 0
        return Block(b"".join(parts), first, count)

    def put_back(self, blocks: Sequence[Block]) -> None:
        """Undo the last calls of `take`."""
        self._ahead = io.BytesIO(b"".join([*(b.content for b in blocks), self._ahead.read()]))
        self.taken = blocks[0].first - 1

    def close(self) -> None:
        self._blocks.close()

    @staticmethod
    def _decoded(file: TextFile) -> Generator[bytes, None, None]:
        with file.content.open() as raw, io.TextIOWrapper(raw, file.encoding) as text:
            while block := text.read(_BLOCK_CHARACTERS):
                yield block.encode(errors="surrogatepass")


def _count_lines(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # beats bytes.count


def _line_ends(block: bytes) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1


def open_text(
    content: Content, encoding: str | None, fallback: str | None, files: ExitStack
) -> TextFile:
    """`encoding` is the file's for certain, and `fallback` only if the file is not UTF."""
    origin, start, notices = Origin(content.name), content.start(), []
    if encoding is None and is_wide(start):
        # Whole lines, so that no character is cut.
        encoding = encoding_of(start[: start.rfind(b"\n") // 4 * 4] or start)
    _refuse_other_content(start, encoding or "utf-8", origin.name)
    chosen = encoding or "utf-8"
    scan = _scan(content.blocks(), chosen)
    # Good UTF-8 before a bad byte means a damaged file, not a file in another encoding.
    if not (scan.complete or encoding) and (fallback or _first_letters_are_western(content)):
        chosen = fallback or WESTERN
        scan = _scan(content.blocks(), chosen)
        notices.append(
            f"The file is not UTF-8, so it is read as {chosen.upper()}. If letters come out "
            f"wrong, name its encoding, as in {setting('encoding', 'cp1250')}."
        )
    if not scan.complete:
        raise InputError(
            f"{origin.at(scan.line_ends + 1)}: this is not {chosen.upper()} text. Save the file "
            f"as UTF-8, or name its encoding, as in {setting('encoding', 'latin-1')}."
        )
    return TextFile(content, origin, chosen, scan.line_ends, notices, files)


def _first_letters_are_western(content: Content) -> bool:
    with closing(content.blocks()) as blocks:
        letters = next(filter(None, map(_FIRST_NOT_ASCII.search, blocks)), None)
    return letters is not None and encoding_of(letters[0]) == WESTERN


def _refuse_other_content(start: bytes, encoding: str, name: str) -> None:
    if not start:
        raise InputError(f"{name}: the file is empty. {_WAY_OUT}")
    try:
        text = start.decode(encoding, errors="replace").lstrip("\ufeff")
    except UnicodeError:  # a few codecs cannot replace; the full pass reports them
        return
    if start[257:262] == b"ustar" and b"\0" in start[:100]:
        raise InputError(f"{name}: this is a tar archive. Unpack it, and give the table inside.")
    if len(_CONTROLS.findall(text)) > len(text) / 50:
        raise InputError(
            f"{name}: this is a binary file of an unknown kind (it starts with the bytes "
            f"{start[:4].hex(' ')}), not a table. {_WAY_OUT}"
        )
    if _OTHER_DOCUMENT.match(text):
        raise InputError(f"{name}: this is XML, PDF or a web page, not a table. {_WAY_OUT}")


@dataclass(frozen=True)
class _Scan:
    """The text up to the file's end, or up to the first bytes that do not decode."""

    complete: bool
    line_ends: int


def _scan(blocks: Iterator[bytes], encoding: str) -> _Scan:
    """Decode the whole file now, so that a streamed prediction cannot fail half way for it."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line_ends = 0
    try:
        for block in blocks:
            if encoding == "utf-8" and block.isascii() and not decoder.getstate()[0]:
                line_ends += _count_lines(block)
            else:
                line_ends += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        return _Scan(False, line_ends + good.count(b"\n"))
    return _Scan(True, line_ends)


def _not_a_line(line: str, place: str) -> InputError:
    if "\0" in line:
        return InputError(f"{place}: a NUL byte, so the file is binary or damaged. {_WAY_OUT}")
    return InputError(
        f"{place}: the line is longer than the limit of {limits.MAX_LINE_LENGTH:,} characters. "
        "Save the table with one line for each row."
    )
