"""Warn of a label whose values are no classes, and of classes that may be slips."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scmlearn.basics.wording import counted
from scmsweep.reading.cells.text import counts_of
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.labels.classes import class_key
from scmsweep.reading.survey import Survey
from scmsweep.reading.table import Column
from scmsweep.text.phrases import listed, quoted

_RARE_ROWS = 10
_RARE_SHARE = 0.001


def about_label(found: Survey) -> Iterator[str]:
    if (labelling := found.labelling) is None:
        return
    if labelling.refusal:
        yield f"A run would stop: {labelling.refusal}"
    elif len(labelling.labels.categories) > 2 and found.options.positive is None:
        yield from _rare_classes(labelling.labels, labelling.column)


def _rare_classes(labels: pd.Categorical, column: Column) -> Iterator[str]:
    counts = counts_of(labels)
    first_spelling: dict[str, str] = {}
    for name in counts:
        if (other := first_spelling.setdefault(name_key(name).strip(".'\""), name)) != name:
            yield (
                f"The labels {quoted(other)} and {quoted(name)} count as two classes. "
                "If they are one, spell them alike."
            )
    fewest = max(_RARE_ROWS, _RARE_SHARE * len(labels))
    _, first_rows = np.unique(labels.codes, return_index=True)
    rare = [
        f"{quoted(name)} ({counted(rows, 'row')}, first in {column.origin.unit} {line})"
        for (name, rows), line in zip(counts.items(), column.lines[first_rows], strict=True)
        if rows < fewest
    ]
    if rare:
        yield (
            f"The label has {counted(len(rare), 'rare value')}: {listed(rare)}. Each counts as a "
            "class, which a model will seldom predict. If one is a typing error, correct it."
        )


def unused_positives(found: Survey) -> Iterator[str]:
    """Of several positive labels one may be lacking, which may be a slip in its spelling."""
    keys = set(map(class_key, [] if found.labels is None else found.labels.categories))
    for name in found.options.positives:
        if keys and class_key(name) not in keys:
            yield f"--positive names {quoted(name)}, and no row has that label."
