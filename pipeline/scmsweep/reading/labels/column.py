"""Read the label column."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from scmlearn.basics.wording import counted
from scmsweep.reading.cells.text import (
    categorical,
    counts_of,
    is_missing,
    literal_categories,
    named,
    recoded,
)
from scmsweep.reading.labels.classes import ClassKey, class_key, class_order
from scmsweep.reading.table import Column
from scmsweep.text.phrases import quoted


def read_labels(column: Column, literal: Sequence[str] = ()) -> pd.Categorical:
    """Each class in its commonest spelling, and NaN for a row without a label."""
    written = recoded(named(column), str)
    counts = counts_of(written)
    literal_keys = set(map(class_key, literal))
    spelling: dict[ClassKey, str] = {}
    key_of: dict[str, ClassKey] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text))):
        key = class_key(text)
        if key in literal_keys or not is_missing(text, column.missing):
            key_of[text] = key
            spelling.setdefault(key, text)
    names = sorted(spelling.values(), key=class_order)
    code_of = {key_of[name]: code for code, name in enumerate(names)}
    codes = np.array([code_of[key_of[text]] if text in key_of else -1 for text in counts], int)
    return categorical(codes[written.codes], names)


def literal_labels(column: Column, positives: Sequence[str]) -> tuple[str, ...]:
    """Values that would mean missing but are classes: declared, positive, or one of just two.

    So NA beside EU is a region, and declaring 0 missing among the features keeps the class 0.
    """
    written = [text for text in recoded(named(column), str).categories.tolist() if text]
    usual = [text for text in written if not is_missing(text, ())]
    if len(set(map(class_key, usual))) < 2:
        usual += [text for text in written if text.lower() in ("na", "null")]
    classes = set(map(class_key, usual))
    if len(classes) != 2:
        classes = set()
    classes.update(map(class_key, literal_categories(column)))
    classes.update(map(class_key, positives))
    return tuple(t for t in written if class_key(t) in classes and is_missing(t, column.missing))


def classes_read_as_missing(column: Column, labels: pd.Categorical) -> Iterator[str]:
    """Among several classes, nothing tells the region NA, or the grade 0, from a missing label."""
    dropped = counts_of(recoded(named(column).filter(labels.codes < 0), str))
    for text, rows in dropped.items():
        subject = f"The label {quoted(text)}, in {counted(rows, 'row')}, is read as missing"
        if not is_missing(text, ()) and is_missing(text, column.missing):
            yield f"{subject}, as data.missing says. If it is a class, give that setting by column."
        elif text.lower() in ("na", "null") and len(labels.categories) > 2:
            yield f"{subject}. If it is a class, spell it otherwise."
