"""Recognise the columns that say which row it is, and not what it is like."""

import re
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scmsweep.reading.cells.text import as_text, matches
from scmsweep.reading.table import TEXT, Cells

Reason = Literal["identifier", "free text", "date", "empty", "dropped", "group"]

# A column with no more values than this is a set of categories, whatever it is called.
FEW_VALUES = 20

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|#")
_IDENTIFIERS = {"id", "uid", "uuid", "guid", "identifier", "mrn", "ssn"}
_PERSONS = {"patient", "subject", "customer", "client", "user", "participant", "person", "account"}
_RUN_TOGETHER = re.compile(rf"\b({'|'.join(sorted(_PERSONS))}|passenger|row|sample|order|case)id\b")
# Alone these prove nothing: "body mass index" and "number of rooms" are features.
_NUMBERINGS = {"no", "nr", "num", "number", "#", "index", "idx", "key", "code", "row", "serial"}

# What R, readr, pandas and Spark call a column of row names that they read back.
_ROW_NAMES = re.compile(r"(?i:row[._ ]?names?)|\.\.\.1|Unnamed: 0(?:\.\d)*|__index_level_\d+__")
# R's read.csv calls it X, and pandas's reset_index level_0, but so might anybody call a feature.
_PERHAPS_ROW_NAMES = re.compile(r"X(?:\.\d)?|level_0|_c0")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d{2}:?\d{0,2})?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
        r"\d{1,2}[-/.] ?\d{1,2}[-/.] ?(?:\d{4}|\d{2})",
        r"(?:19|20)\d{2}[-/](?:0[1-9]|1[0-2])",
        rf"\d{{1,2}}(?:st|nd|rd|th)?[-/. ]*{_MONTH}[-/, ]*\d{{2,4}}",
        rf"{_MONTH}[- ]\d{{1,2}}(?:st|nd|rd|th)?[-, ]+\d{{2,4}}",
        rf"{_MONTH}[- ]\d{{4}}",
    ]
)
_DATE = rf"(?i)^(?:(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$"


def is_named_identifier(name: str) -> bool:
    words = _words(name)
    if not words or words in (["name"], ["email"]):
        return bool(words)
    if words[0] in _PERSONS and set(words[1:]) <= {*_NUMBERINGS, "name"}:
        return True
    return bool(_IDENTIFIERS & {words[0], words[-1]})


def is_named_for_a_person(name: str) -> bool:
    return bool(_PERSONS.intersection(_words(name)))


def is_identifier_by_name(name: str, distinct: int, filled: int) -> bool:
    return is_named_identifier(name) and (distinct > FEW_VALUES or distinct > max(2, filled / 2))


def are_row_names(name: str, cells: Cells) -> bool:
    if _ROW_NAMES.fullmatch(name):
        return True
    if not _PERHAPS_ROW_NAMES.fullmatch(name) or len(cells) <= FEW_VALUES:
        return False
    text = as_text(cells)
    if not matches(text, "^[0-9]{1,15}$").all():
        return False
    steps = np.diff(text.cast(pa.int64()).to_numpy())
    return bool(steps.min() > 0 and np.median(steps) <= 3)  # as are the rows left by a filter


def reason_for_numbers(
    name: str, values: NDArray[np.float64], first: bool, unnamed: bool
) -> Reason | None:
    if (values[:100] % 1 > 0).any():  # the quick way past most measurements
        return None
    values = values[~np.isnan(values)]
    if not len(values):
        return "empty"
    if (values != np.round(values)).any():
        return None
    words = _words(name)
    if {"date", "timestamp", "datetime"} & set(words[-1:]) and values.min() > 10_000:
        return "date"
    numbering = bool(set(words[-1:]) & _NUMBERINGS) or words[:1] in (["unnamed"], ["index"])
    if not (first or unnamed or numbering or is_named_identifier(name)):
        return None
    distinct, rows = len(np.unique(values)), len(values)
    if is_identifier_by_name(name, distinct, rows):
        return "identifier"
    counts_rows = distinct == rows == np.ptp(values) + 1
    if counts_rows and (rows > FEW_VALUES or (rows > 2 and (numbering or (first and unnamed)))):
        return "identifier"
    serial = numbering or (first and unnamed and np.median(values) >= 100_000)
    return "identifier" if serial and distinct > max(FEW_VALUES, 0.9 * rows) else None


def reason_for_text(name: str, counts: dict[str, int]) -> Reason | None:
    """`counts` has the rows of each value that is not missing."""
    filled, distinct = sum(counts.values()), len(counts)
    if not filled:
        return "empty"
    text = pa.array(list(counts), TEXT)
    weights = np.fromiter(counts.values(), dtype=np.int64)
    if weights[matches(text, _DATE)].sum() >= 0.9 * filled:
        return "date"
    if is_identifier_by_name(name, distinct, filled):
        return "identifier"
    nearly_unique = distinct > max(FEW_VALUES, filled / 2) or distinct == filled >= 10
    if distinct > FEW_VALUES and matches(text, r"(?:\S+\s+){8}").mean() > 0.5:
        return "free text"
    if nearly_unique:
        return "free text" if matches(text, r"\S\s+\S+\s+\S").mean() > 0.5 else "identifier"
    return None


def _words(name: str) -> list[str]:
    """The words of PatientID, patient_id and patientid alike."""
    words = " ".join(_WORDS.findall(name[:200])).lower()
    return _RUN_TOGETHER.sub(r"\1 id", words).split()
