"""Record how the training file stored its columns, for files and databases that store them so."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from scmsweep.reading.cells.text import as_categories, as_text, plain, tidied
from scmsweep.reading.formats.records import spelt
from scmsweep.reading.schema import AS_STORED
from scmsweep.reading.survey import Survey
from scmsweep.reading.table import Column, Declaration

_WIDEST_LISTED = 100  # of the ranges whose whole numbers count as codes too


def as_stored(found: Survey) -> dict[str, Any]:
    """The fields of a `Schema` that `AS_STORED` names, for the features and the label."""
    assert found.labelling is not None
    fields: dict[str, dict[str, object]] = {field: {} for field in AS_STORED}
    kinds, label = found.features.kinds, found.labelling.column.name
    for header, column in zip(found.table.header, found.columns, strict=False):
        name, declared = column.name, column.declared
        if name not in kinds and name != label:
            continue
        is_text = kinds.get(name) == "categorical"
        own = {
            "headers": header if header != name == tidied(header) else None,
            "spellings": is_text and _spellings(column, found.features.literal.get(name, ())),
            "titles": declared.title,
            "value_labels": (is_text or name == label) and _value_labels(declared),
            "missing_codes": tuple(dict.fromkeys(_missing_codes(declared))),
            "missing_ranges": declared.missing_range,
        }
        for field, value in own.items():
            if value:
                fields[field][name] = value
    return fields


def _spellings(column: Column, literal: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    if column.declared.value_labels:
        return {}
    distinct = replace(column, cells=pc.unique(column.cells))
    stored = as_text(distinct.cells).to_pylist()
    read = map(str, as_categories(distinct, literal))
    spellings: dict[str, tuple[str, ...]] = {}
    for category, text in sorted(zip(read, stored, strict=True)):
        if text != category:
            spellings[category] = (*spellings.get(category, ()), text)
    return spellings


def _value_labels(declared: Declaration) -> dict[str, str]:
    return {
        _code(code): plain(tidied(text))
        for code, text in declared.value_labels.items()
        if not _is_missing(code, declared)
    }


def _missing_codes(declared: Declaration) -> Iterator[str]:
    yield from map(_code, declared.missing_codes)
    low, high = declared.missing_range or (None, None)
    if low is not None and high is not None and high - low <= _WIDEST_LISTED:
        yield from map(str, range(math.ceil(low), math.floor(high) + 1))
    names = set(_value_labels(declared).values())
    for code, text in declared.value_labels.items():
        if _is_missing(code, declared):
            yield _code(code)
            if plain(tidied(text)) not in names:
                yield plain(tidied(text))


def _is_missing(code: float | str, declared: Declaration) -> bool:
    if isinstance(code, str) or declared.missing_range is None:
        return code in declared.missing_codes
    low, high = declared.missing_range
    inside = (low is None or low <= code) and (high is None or code <= high)
    return inside or code in declared.missing_codes


def _code(code: float | str) -> str:
    return plain(tidied(spelt(code)))
