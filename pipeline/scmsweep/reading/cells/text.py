"""Cells as text and as categories, and the spellings of a missing value."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmsweep.reading.cells.durations import NO_DAYS
from scmsweep.reading.table import TEXT, Cells, Column

# In lower case. These are missing in any column.
_MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "\\n", "#n/a", "#null!"}
)
# These are missing among numbers only: "none" and "-" can be categories or classes.
NO_NUMBER = _MISSING | {
    *("none", "nil", "missing", "unknown", "-", "--", "–", "—", ".", "..", "-nan", "+nan"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#name?"),
    *("#spill!", "#calc!", "#field!", "#blocked!", "#connect!", "#busy!", "#unknown!"),
}
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)\.0+")


def means_no_number(cell: str) -> bool:
    return cell.strip().lower() in NO_NUMBER


def is_missing(text: str, also: Sequence[str]) -> bool:
    """Whether a trimmed cell of a column of categories or classes has no value."""
    if text.lower() in _MISSING:
        return text not in ("Na", "Nan", "Nat")  # sodium, and two first names
    return is_declared_missing(text, also)


def is_declared_missing(text: str, also: Sequence[str]) -> bool:
    return bool(also) and plain(text).lower() in [plain(word.strip()).lower() for word in also]


def as_text(cells: Cells) -> Cells:
    """The cells as they stand in a text file of the table, with "" for null."""
    if pa.types.is_floating(cells.type):
        values = cells.to_numpy(zero_copy_only=False).tolist()
        return pa.array(["" if v != v else repr(v).removesuffix(".0") for v in values], TEXT)
    return cells.cast(TEXT).fill_null("")


def joined(parts: Sequence[Cells]) -> Cells:
    if len({part.type for part in parts}) > 1:
        parts = [as_text(part) for part in parts]
    return pa.concat_arrays(parts)


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def recoded(cells: Cells, rename: Callable[[str], str]) -> pd.Categorical:
    """Sorted categories of the trimmed cells. `rename` sees each distinct cell once."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    names = [rename(tidied(text)) for text in as_text(encoded.dictionary).to_pylist()]
    categories = sorted(set(names))
    code_of = {name: code for code, name in enumerate(categories)}
    codes = np.array([code_of[name] for name in names], dtype=np.int64)
    return categorical(codes[encoded.indices.to_numpy()], categories)


def categorical(codes: NDArray[np.int64], categories: list[str]) -> pd.Categorical:
    return cast(pd.Categorical, pd.Categorical.from_codes(codes, pd.Index(categories, dtype=str)))


def named(column: Column) -> Cells:
    """The cells, with each code that has a value label replaced by that label."""
    if not (labels := column.declared.value_labels):
        return column.cells
    encoded = pc.dictionary_encode(column.cells, null_encoding="encode")
    codes = zip(
        encoded.dictionary.to_pylist(), as_text(encoded.dictionary).to_pylist(), strict=True
    )
    names = [
        labels[code] if code in labels and not is_declared_missing(text, column.missing) else text
        for code, text in codes
    ]
    return pa.array(names, TEXT).take(encoded.indices)


def literal_categories(column: Column) -> tuple[str, ...]:
    """The declared categories that would otherwise be read as missing."""
    declared = (*column.declared.categories, *column.declared.value_labels.values())
    return tuple(
        text
        for text in dict.fromkeys(map(str.strip, declared))
        if text and is_missing(text, ()) and not is_declared_missing(text, column.missing)
    )


def as_categories(column: Column, literal: Sequence[str] = ()) -> pd.Categorical:
    """Categories that are spelt alike in every format, with "" for missing."""

    def category(text: str) -> str:
        return "" if text not in literal and is_missing(text, column.missing) else plain(text)

    return recoded(named(column), category)


def as_category(name: str) -> str:
    """A category that a person names, spelt as a table's cell would be read."""
    return plain(tidied(name))


def counts_of(values: pd.Categorical) -> dict[str, int]:
    counts = np.bincount(values.codes, minlength=len(values.categories))
    return dict(zip(values.categories.tolist(), counts.tolist(), strict=True))


def matches(text: Cells, pattern: str) -> NDArray[np.bool_]:
    found = pc.match_substring_regex(text, pattern).fill_null(False)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def may_hold(text: Cells, byte: bytes) -> bool:
    """False only if no cell has the byte. One look at all their bytes is far quicker than many."""
    bounds, content = byte_offsets(text), np.frombuffer(text.buffers()[2] or b"", np.uint8)
    return bool((content[bounds[0] : bounds[-1]] == ord(byte)).any())


def byte_offsets(text: Cells) -> NDArray[np.int64]:
    """Where each cell starts among the bytes of them all, and where the last ends."""
    if not len(text):
        return np.zeros(1, np.int64)
    return np.frombuffer(text.buffers()[1], np.int64, len(text) + 1, 8 * text.offset)


def plain(text: str) -> str:
    """Undo what saving does to a value: 1 to 1.0, True to TRUE, a space to a no-break one."""
    if text.lower() in ("true", "false"):
        return text.capitalize()
    whole = _WHOLE_WITH_ZEROS.fullmatch(text)
    return whole[1] if whole else " ".join(text.removeprefix(NO_DAYS).split())
