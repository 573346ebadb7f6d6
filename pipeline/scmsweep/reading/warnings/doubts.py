"""Notices about columns that can be read, but perhaps not as their author meant."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmsweep.reading.cells.notation import SECONDS
from scmsweep.reading.cells.numbers import Numerals
from scmsweep.reading.cells.text import (
    counts_of,
    is_declared_missing,
    is_missing,
    matches,
    means_no_number,
    recoded,
)
from scmsweep.reading.columns.leaving_out import Reason, is_named_identifier
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.formats.records import spelt
from scmsweep.reading.survey import Survey
from scmsweep.reading.table import TEXT, Column
from scmsweep.text.phrases import listed, listed_names, quoted, setting

_LEFT_OUT_AS: dict[Reason, str] = {
    "identifier": "like an identifier",
    "free text": "free text",
    "date": "a date or time",
    "empty": "empty",
    "dropped": "marked so in the file",
}
_NUMBER_WITH_UNIT = (
    r"^(?:[<>~$€£¥] ?[-+]?[0-9][0-9.,]*|[-+]?[0-9][0-9.,]* ?[\pL°%$€£¥][\pL/²³]{0,7})$"
)


def about_left_out(found: Survey) -> Iterator[str]:
    left_out, options = found.features.left_out, found.options
    # That the cases' names are no feature goes without saying.
    cases = found.columns[0].name if options.features_in_rows or options.labels else None
    names = [c.column.name for c in found.candidates if c.column.name in left_out]
    if names := [name for name in names if name != cases]:
        reasons = [f"{quoted(name)} ({_LEFT_OUT_AS[left_out[name]]})" for name in names]
        example = setting("keep", [min(names, key=is_named_identifier)])
        yield f"Left out {listed(reasons)}. To use a column anyway: {example}."


def about_columns(found: Survey) -> Iterator[str]:
    features = found.features
    for candidate in found.candidates:
        column = candidate.column
        text = features.texts.get(column.name)
        values = features.values.get(column.name)
        if isinstance(values, np.ndarray):
            yield from _about_numbers(column, values)
            yield from _about_value_labels(column)
        elif text is not None and candidate.kind is None and text.unfit != "date":
            yield from _about_text(column, text.values, used=text.unfit is None)
        if values is not None and text is not None:
            yield from _about_two_blanks(column, text.values)


def about_units(found: Survey) -> Iterator[str]:
    units = found.features.units
    if durations := [name for name, unit in units.items() if unit == SECONDS]:
        yield f"Read the durations in {listed_names(durations)} as seconds."
    if signed := [name for name, unit in units.items() if unit != SECONDS]:
        yield f"Read the numbers in {listed_names(signed)} without their currency or percent sign."


def _about_numbers(column: Column, values: NDArray[np.float64]) -> Iterator[str]:
    """Words such as "none" are read as missing, though they may stand for zero."""
    if column.cells.type != TEXT:
        return
    absent = pc.unique(pc.utf8_trim_whitespace(column.cells.filter(np.isnan(values))))
    words = [
        word
        for word in absent.to_pylist()
        if word and means_no_number(word) and not is_missing(word, column.missing)
    ]
    if words:
        yield f"Among the numbers in {quoted(column.name)}, {listed_names(words)} means missing."


def _about_two_blanks(column: Column, values: pd.Categorical) -> Iterator[str]:
    """A file that leaves its missing cells empty may mean North America by NA."""
    if "" not in values.categories:
        return
    counts = counts_of(recoded(column.cells.filter(np.asarray(values == "")), str))
    words = [
        text for text in counts if text.isalpha() and not is_declared_missing(text, column.missing)
    ]
    if words and "" in counts:
        yield (
            f"{quoted(column.name)} has both {quoted(words[0])}, in "
            f"{counted(counts[words[0]], 'row')}, and {counted(counts[''], 'empty cell')}. "
            "Both are read as missing. If "
            f"{quoted(words[0])} is a category, list it with the others in data.categories."
        )


def _about_value_labels(column: Column) -> Iterator[str]:
    """A numeric column's few labelled codes are often answers such as "refused"."""
    labels = column.declared.value_labels
    used = (
        [code for code in pc.unique(column.cells).to_pylist() if code in labels] if labels else []
    )
    codes = [
        f"{spelt(code)} = {quoted(labels[code])}"
        for code in sorted(used)
        if not is_declared_missing(spelt(code), column.missing)
    ]
    if codes:
        yield (
            f"{quoted(column.name)} is read as numbers, since only some of its values have labels: "
            f"{listed(codes)}. If one means missing, list it in data.missing."
        )


def _about_text(column: Column, values: pd.Categorical, used: bool) -> Iterator[str]:
    counts = {text: count for text, count in counts_of(values).items() if text}
    name, texts = quoted(column.name), list(counts)
    text = pa.array(texts, TEXT)
    if len(texts) > 10 and matches(text, _NUMBER_WITH_UNIT).mean() > 0.9:
        yield (
            f"{name} holds numbers with a unit, such as {quoted(texts[0])}, which are read as "
            "text. To use them as numbers, move the unit to the header."
        )
        return
    distinct = Numerals(Column(column.name, text, column.lines, column.origin))
    words, numbers = distinct.words, distinct.present & ~distinct.words
    rows = np.fromiter(counts.values(), int)
    mostly_numbers = used and rows[numbers].sum() >= rows[words].sum()
    if words.any() and (mostly_numbers or (numbers.sum() >= 2 and words.sum() <= 5)):
        row = int(np.argmax(values.isin(text.filter(words).to_pylist())))
        yield (
            f"{name} is read as text, since it has words among its numbers: "
            f"{quoted(str(values[row]))} in {column.origin.unit} {column.lines[row]}. "
            f"If that means missing, use {setting('missing', [str(values[row])[:60]])}."
        )
    elif used and (pair := _pair_spelt_alike(texts)):
        yield (
            f"{name} has categories that differ only in case or form: {listed_names(pair)}. "
            "They count as different; if they are not, spell them alike."
        )


def _pair_spelt_alike(texts: list[str]) -> list[str]:
    first_spelling: dict[str, str] = {}
    for text in texts:
        if (other := first_spelling.setdefault(name_key(text).rstrip("."), text)) != text:
            return [other, text]
    return []
