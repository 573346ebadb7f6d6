"""Read a run's table, give each row its role, and fit the preprocessing."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import BoolArray, IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.preprocessing import flat_in_reference
from scmlearn.data.splits import Role, one_per_group
from scmlearn.search.problem import Examples, Problem, prepare
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import (
    Batch,
    Classes,
    Dataset,
    Source,
    choose_classes,
    read_batches,
    read_dataset,
)
from scmsweep.reading.raw_rows import RowHash, raw_rows
from scmsweep.storage.provenance import ClassCounts, Fingerprint, LabelValue, Provenance
from scmsweep.sweeping.drawing_rows import draw_rows
from scmsweep.text.phrases import listed, quoted

_WHY_POSITIVE = {"given": "as given", "conventional": "by convention", "rarer": "the rarer one"}


@dataclass(frozen=True)
class Prepared:
    problem: Problem
    provenance: Provenance
    remarks: list[str]  # how the table was read and split, and what to beware of


def prepare_rows(config: Config, data: Source, test: Source | None = None) -> Prepared:
    dataset = read_dataset(data, config.data)
    used: IntArray = np.arange(len(dataset.rows))
    if dataset.groups is not None:
        used = one_per_group(dataset.groups, config.sweep.seed)
    used, held_out = draw_rows(used, config.data, config.sweep.seed)
    # The test rows' labels have no say in which class is positive.
    counts = dataset.labels[used[~held_out]].value_counts()
    classes = choose_classes({str(c): int(n) for c, n in counts.items()}, config.data.positive)
    raw, positive = raw_rows(dataset.features), classes.is_positive(dataset.labels)
    examples = Examples(
        raw.take(used), positive[used] * 1, held_out, dataset.rows[used], classes.reason == "rarer"
    )
    test_hash = None
    if test is not None:
        if held_out.any():
            raise InputError("give only one of test, test_fraction and test_rows.")
        batches = list(read_batches(test, dataset.schema, labelled=True, options=config.data))
        examples, test_hash = _with_test_table(examples, batches, dataset, classes)
        about_test = (f"The test table: {notice}" for b in batches for notice in b.notices)
        dataset = replace(dataset, notices=(*dataset.notices, *about_test))
    try:
        problem = prepare(examples, config.learners, config.protocol)
    except ValueError as error:
        raise InputError(f"{error}.") from error
    layout = [dataset.rows, dataset.rows[used]]
    provenance = Provenance(
        config=config.resolved(),
        fingerprint=Fingerprint(
            rows=len(raw),
            sha256=RowHash(raw.names).add(raw, positive).hexdigest(),
            layout_sha256=hashlib.sha256(np.concatenate(layout).astype("<i8").data).hexdigest(),
            test_sha256=test_hash,
        ),
        input=dataset.schema,
        classes=classes,
        label_values=_label_values(classes, data, dataset.schema.label),
        counts={
            role.name.lower(): _counts(problem.positive[problem.split.rows(role)]) for role in Role
        },
        terms=problem.terms,
        preprocessing=problem.preprocessing,
        warnings=dataset.warnings,
    )
    return Prepared(problem, provenance, _remarks(dataset, problem, provenance, config))


def _with_test_table(
    examples: Examples, batches: list[Batch], dataset: Dataset, classes: Classes
) -> tuple[Examples, str]:
    """Its rows are numbered on from the end of the training table."""
    parts = [raw_rows(batch.features) for batch in batches]
    raw = parts[0].followed_by(*parts[1:])
    positive = np.concatenate(
        [classes.is_positive(b.labels) for b in batches if b.labels is not None]
    )
    if not len(raw):
        raise InputError("the test table has no labelled rows. Give another, or none.")
    joined = Examples(
        examples.raw.followed_by(raw),
        np.concatenate([examples.labels, positive]),
        np.concatenate([examples.test, np.ones(len(raw), np.bool_)]),
        np.concatenate([examples.ids, dataset.input_rows + np.arange(len(raw))]),
        examples.positive_inferred,
    )
    return joined, RowHash(raw.names).add(raw, positive).hexdigest()


def _counts(positive: BoolArray) -> ClassCounts:
    return ClassCounts(negative=int((~positive).sum()), positive=int(positive.sum()))


def _label_values(classes: Classes, data: Source, label: str) -> tuple[LabelValue, LabelValue]:
    """The classes as pandas would hold them, so that predictions compare equal to the labels."""
    names = (classes.negative, classes.positive)
    column = data.get(label) if isinstance(data, pd.DataFrame) else None
    if isinstance(column, pd.Series) and isinstance(column.dropna().iloc[0], str):
        return names
    values = _typed(names[0]), _typed(names[1])
    mixed = isinstance(values[0], str) != isinstance(values[1], str)
    return names if mixed and not classes.against_rest else values


def _typed(name: str) -> LabelValue:
    if name.lower() in ("true", "false"):
        return name.lower() == "true"
    number = pd.to_numeric(name, errors="coerce")
    return name if not np.isfinite(float(number)) else np.asarray(number).tolist()


def _remarks(dataset: Dataset, problem: Problem, origin: Provenance, config: Config) -> list[str]:
    roles = {"train": "to train on", "reference": "to fit the scaling", "test": "held out to test"}
    split = [f"{n:,} {use}" for role, use in roles.items() if (n := origin.counts[role].total)]
    source, label = dataset.summary()
    why = _WHY_POSITIVE[origin.classes.reason]
    lines = [
        source,
        f"{label}; positive is {quoted(origin.classes.positive)}, {why}",
        f"Rows{', one of each group' if config.data.group else ''}: {', '.join(split)}; "
        + counted(config.sweep.folds, "fold"),
        *(f"note: {notice}" for notice in dataset.notices),
        *(f"warning: {warning}" for warning in dataset.warnings),
    ]
    reference, train = (
        problem.raw.take(problem.split.rows(r)) for r in (Role.REFERENCE, Role.TRAIN)
    )
    declared = {*config.data.ranges, *config.data.categories}
    flat = [name for name in flat_in_reference(reference, train) if name not in declared]
    if flat and len(reference):
        lines.append(
            f"warning: constant or empty in the reference rows but not elsewhere, so of less use: "
            f"{listed(list(map(quoted, flat)))}. Raise data.reference_rows, or declare data.ranges "
            "or data.categories."
        )
    if not origin.terms.certified:
        lines.append('warning: scaling "train" is fitted on the training rows: not certified.')
    return lines
