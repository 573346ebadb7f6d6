"""Look over an .xlsx workbook's XML before calamine loads it.

calamine holds a sheet as one rectangle of cells. A single stray value in the far corner would
make it ask for 500 GB, and end the process.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase, digits

from scmsweep.reading import limits

ESCAPES_DECODED = "escapes such as _x000D_ are decoded"
_BLOCK_BYTES = 2**22
_LONGEST_TAG = 1024
# The address of a cell that has content, and not just a style.
_FILLED_CELL = re.compile(rb"""r=(?<=\sr=)["']([A-Za-z]{1,9}+[0-9]{1,18}+)["'][^<>/]*+>""")
_CHANGED_READINGS = {
    "a cell with an error is missing": (b' t="e"', b"#SPILL!", b"#CALC!"),
    ESCAPES_DECODED: (b"_x00",),
}


def scan_xlsx(path: Path, name: str) -> list[str]:
    """Refuse a workbook that is past the limits, and list the corrections that apply to it."""
    corrections: set[str] = set()
    with zipfile.ZipFile(path) as archive:
        limits.check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), name)
        for entry in archive.namelist():
            rows = columns = 0
            for block in _blocks(archive, entry) if entry.lower().endswith(".xml") else ():
                if addresses := _FILLED_CELL.findall(block):
                    joined = b" ".join(addresses).upper()
                    letters = set(joined.translate(None, digits.encode()).split())
                    numbers = set(joined.translate(None, ascii_uppercase.encode()).split())
                    rows = max(rows, *map(int, numbers))
                    columns = max(columns, *map(_column_number, letters))
                    limits.check_sheet_extent(rows, columns, name)
                corrections.update(
                    change
                    for change, signs in _CHANGED_READINGS.items()
                    if any(sign in block for sign in signs)
                )
    return sorted(corrections)


def _blocks(archive: zipfile.ZipFile, entry: str) -> Iterator[bytes]:
    """Blocks that overlap, so that every tag is whole in one of them."""
    with archive.open(entry) as stream:
        block = b""
        while more := stream.read(_BLOCK_BYTES):
            yield (block := block[-_LONGEST_TAG:] + more)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
