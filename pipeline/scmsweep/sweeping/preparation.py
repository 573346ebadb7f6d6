"""Read a run's table, give each row its role, and fit the preprocessing."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.sample import UNSEEN
from scmlearn.data.splits import Role, one_per_group
from scmlearn.search.problem import Examples, Problem, prepare
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import (
    Batch,
    Classes,
    Dataset,
    Source,
    read_batches,
    read_dataset,
)
from scmsweep.reading.classes import AnyClasses, class_order, list_classes
from scmsweep.reading.raw_rows import RowHash, raw_rows
from scmsweep.storage.provenance import Fingerprint, Provenance, class_counts
from scmsweep.sweeping.cautions import poorly_scaled, unequal_groups
from scmsweep.sweeping.drawing_rows import draw_rows
from scmsweep.sweeping.labelling import (
    able_learners,
    label_values,
    positive_remark,
    require_fit_for_goal,
)


@dataclass(frozen=True)
class Prepared:
    config: Config  # without the learners that cannot take this table
    problem: Problem
    provenance: Provenance
    remarks: list[str]  # how the table was read and split, and what to beware of
    corrections: tuple[str, ...]  # where format version 1 read this file otherwise


def prepare_rows(config: Config, data: Source, test: Source | None = None) -> Prepared:
    dataset = read_dataset(data, config.data)
    used: IntArray = np.arange(len(dataset.rows))
    if dataset.groups is not None:
        used = one_per_group(dataset.groups, config.sweep.seed)
    used, held_out = draw_rows(used, config.data, config.sweep.seed)
    # The test rows' labels have no say in which class is positive.
    counts = dataset.labels[used[~held_out]].value_counts()
    classes = list_classes({str(c): int(n) for c, n in counts.items()}, config.data.positive)
    require_fit_for_goal(config, classes)
    config, left_out = able_learners(config, classes)
    warnings = (*dataset.warnings, *unequal_groups(dataset.groups, config.data.group))
    dataset = replace(dataset, notices=(*dataset.notices, *left_out), warnings=warnings)
    raw, labels = raw_rows(dataset.features), classes.codes(dataset.labels)
    inferred = isinstance(classes, Classes) and classes.reason == "rarer"
    examples = Examples(
        raw.take(used),
        labels[used],
        held_out,
        dataset.rows[used],
        positive_inferred=inferred,
        positive_sorts_last=not inferred or max(classes.names, key=class_order) == classes.names[1],
        classes=len(classes.names),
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
            sha256=RowHash(raw.names).add(raw, labels).hexdigest(),
            layout_sha256=hashlib.sha256(np.concatenate(layout).astype("<i8").data).hexdigest(),
            test_sha256=test_hash,
        ),
        input=dataset.schema,
        classes=classes,
        label_values=label_values(classes, data, dataset.schema.label),
        counts={
            role.name.lower(): class_counts(
                problem.labels[problem.split.rows(role)], examples.classes
            )
            for role in Role
        },
        terms=problem.terms,
        preprocessing=problem.preprocessing,
        warnings=dataset.warnings,
    )
    remarks = _remarks(dataset, problem, provenance, config)
    return Prepared(config, problem, provenance, remarks, dataset.corrections)


def _with_test_table(
    examples: Examples, batches: list[Batch], dataset: Dataset, classes: AnyClasses
) -> tuple[Examples, str]:
    """Its rows are numbered on from the end of the training table."""
    parts = [raw_rows(batch.features) for batch in batches]
    raw = parts[0].followed_by(*parts[1:])
    labels = np.concatenate([classes.codes(b.labels) for b in batches if b.labels is not None])
    if not len(raw):
        raise InputError("the test table has no labelled rows. Give another, or none.")
    joined = replace(
        examples,
        raw=examples.raw.followed_by(raw),
        labels=np.concatenate([examples.labels, labels]),
        test=np.concatenate([examples.test, np.ones(len(raw), np.bool_)]),
        ids=np.concatenate([examples.ids, dataset.input_rows + np.arange(len(raw))]),
    )
    return joined, RowHash(raw.names).add(raw, labels).hexdigest()


def _remarks(dataset: Dataset, problem: Problem, origin: Provenance, config: Config) -> list[str]:
    roles = {"train": "to train on", "reference": "to fit the scaling", "test": "held out to test"}
    split = [f"{n:,} {use}" for role, use in roles.items() if (n := origin.counts[role].total)]
    source, label = dataset.summary()
    lines = [
        source,
        label + positive_remark(origin.classes),
        f"Rows{', one of each group' if config.data.group else ''}: {', '.join(split)}; "
        + counted(config.sweep.folds, "fold")
        + {0: "", 1: "; 1 half"}.get(origin.terms.halves, f"; {origin.terms.halves} halves"),
        *(f"note: {notice}" for notice in dataset.notices),
        *(f"warning: {warning}" for warning in dataset.warnings),
    ]
    if unseen := int((problem.labels == UNSEEN).sum()):
        lines.append(
            f"note: {counted(unseen, 'test row')} with a label that training never saw. Each "
            "counts as an error."
        )
    return [*lines, *(f"warning: {warning}" for warning in poorly_scaled(problem, config))]
