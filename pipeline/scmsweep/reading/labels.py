"""Read the label column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading.cells import categorical, counts_of, is_missing, recoded
from scmsweep.reading.classes import ClassKey, class_key, class_order, find_class
from scmsweep.reading.table import Column
from scmsweep.text.phrases import listed_counts, quoted


def read_labels(
    column: Column, missing: Sequence[str], literal: Sequence[str] = ()
) -> pd.Categorical:
    """Each class in its commonest spelling, and NaN for a row without a label."""
    written = recoded(column.cells, str)
    counts = counts_of(written)
    literal_keys = set(map(class_key, literal))
    spelling: dict[ClassKey, str] = {}
    key_of: dict[str, ClassKey] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text))):
        key = class_key(text)
        if key in literal_keys or not is_missing(text, missing):
            key_of[text] = key
            spelling.setdefault(key, text)
    names = sorted(spelling.values(), key=class_order)
    code_of = {key_of[name]: code for code, name in enumerate(names)}
    codes = np.array([code_of[key_of[text]] if text in key_of else -1 for text in counts], int)
    return categorical(codes[written.codes], names)


def literal_labels(column: Column, missing: Sequence[str], positive: str | None) -> tuple[str, ...]:
    """Values that would mean missing but are classes here: the positive one, or one of just two.

    So NA beside EU is a region, and declaring 0 missing among the features keeps the class 0.
    """
    written = [text for text in recoded(column.cells, str).categories.tolist() if text]
    usual = [text for text in written if not is_missing(text, ())]
    if len(set(map(class_key, usual))) < 2:
        usual += [text for text in written if text.lower() in ("na", "null")]
    classes = set(map(class_key, usual))
    if len(classes) != 2:
        classes = set()
    if positive is not None:
        classes.add(class_key(positive))
    return tuple(t for t in written if class_key(t) in classes and is_missing(t, missing))


def check_classes(labels: pd.Categorical, column: Column, positive: str | None) -> None:
    """Refuse labels that do not make two classes. `column` has the same rows."""
    counts = counts_of(labels)
    subject = f"{column.origin.name}: the label column {quoted(column.name)}"
    if len(counts) < 2:
        has = f"has only one value: {listed_counts(counts)}" if counts else "is empty"
        raise InputError(f"{subject} {has}. Choose a column with two classes with --label.")
    if positive is not None:
        try:
            find_class(counts, positive)
        except InputError as error:
            raise InputError(f"{column.origin.name}: {error}") from None
    elif len(counts) > 2:
        commonest = dict(sorted(counts.items(), key=lambda item: -item[1]))
        rarest = list(commonest)[-1]
        line = column.lines[np.argmax(np.asarray(labels == rarest))]
        raise InputError(
            f"{subject} has {len(counts):,} values: {listed_counts(commonest)}. "
            "Choose one with --positive VALUE to tell it from the rest, or correct the odd ones: "
            f"{quoted(rarest)} is first in {column.origin.unit} {line}."
        )
