"""Read a run's table, give each row its role, and fit the preprocessing."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmlearn.data.draws import one_per_group
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import UNSEEN
from scmlearn.search.problem import Examples, Problem, prepare
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import (
    AnyClasses,
    Classes,
    Data,
    Dataset,
    PackedDataset,
    RowHash,
    as_raw_rows,
    class_order,
    list_classes,
    read_batches,
    read_for_training,
)
from scmsweep.storage.provenance import Fingerprint, Provenance, counts_by_role
from scmsweep.sweeping.bit_tables import (
    bits_hash,
    packing_for,
    read_test_bits,
    settled_by,
    with_test_bits,
)
from scmsweep.sweeping.cautions import (
    about_settings,
    chosen_columns,
    numbered_columns,
    poorly_scaled,
    repeated_test_rows,
    unequal_groups,
)
from scmsweep.sweeping.drawing_rows import draw_rows
from scmsweep.sweeping.knowledge import about_knowledge, require_columns
from scmsweep.sweeping.labelling import (
    able_learners,
    label_values,
    positive_remark,
    require_fit_for_goal,
)
from scmsweep.text.console import Console


@dataclass(frozen=True)
class Prepared:
    config: Config  # without the learners that cannot take this table
    problem: Problem
    provenance: Provenance
    remarks: list[str]  # how the table was read and split, and what to beware of
    corrections: tuple[str, ...]  # where format version 1 read this file otherwise
    labelled: IntArray  # the place among the labelled rows of each row that is from this table


def prepare_rows(
    config: Config, data: Data, test: Data | None = None, console: Console | None = None
) -> Prepared:
    packing = packing_for(config, console or Console(quiet=True))
    dataset, config = settled_by(read_for_training(data, config.data, packing), config)
    return prepare_dataset(dataset, config, data, test)


def prepare_dataset(
    dataset: Dataset, config: Config, data: Data, test: Data | None = None
) -> Prepared:
    """`data` is what the dataset was read from."""
    used: IntArray = np.arange(len(dataset.rows))
    if dataset.groups is not None:
        used = one_per_group(dataset.groups, config.sweep.seed)
    used, held_out = draw_rows(used, config)
    # The test rows' labels have no say in which class is positive.
    counts = dataset.labels[used[~held_out]].value_counts()
    classes = list_classes({str(c): int(n) for c, n in counts.items()}, config.data.positive)
    require_fit_for_goal(config, classes)
    config, left_out = able_learners(config.for_rows(int((~held_out).sum())), classes)
    warnings = (
        *dataset.warnings,
        *unequal_groups(dataset.groups, config.data.group),
        *numbered_columns(data, config),
    )
    dataset = replace(dataset, notices=(*dataset.notices, *left_out), warnings=warnings)
    raw, labels = _raw_rows(dataset), classes.codes(dataset.labels)
    require_columns(config, dataset.schema, raw)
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
        examples, test_hash, notices = _with_test_table(examples, test, dataset, classes, config)
        about_test = (f"The test table: {notice}" for notice in notices)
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
            sha256=_hash(raw, labels),
            layout_sha256=hashlib.sha256(np.concatenate(layout).astype("<i8").data).hexdigest(),
            test_sha256=test_hash,
            labels_sha256=None if raw.names else RowHash(()).add(raw, labels).hexdigest(),
        ),
        input=dataset.schema,
        classes=classes,
        label_values=label_values(classes, data, dataset.schema.label),
        counts=counts_by_role(problem),
        terms=problem.terms,
        preprocessing=problem.preprocessing,
        warnings=dataset.warnings,
        unlabelled=dataset.input_rows - len(dataset.rows),
    )
    remarks = _remarks(dataset, problem, provenance, config)
    return Prepared(config, problem, provenance, remarks, dataset.corrections, used)


def _raw_rows(dataset: Dataset) -> RawRows:
    return dataset.bits if isinstance(dataset, PackedDataset) else as_raw_rows(dataset.features)


def _hash(raw: RawRows, labels: IntArray) -> str:
    if isinstance(raw, BitRows):
        return bits_hash(raw, labels)
    return RowHash(raw.names).add(raw, labels).hexdigest()


def _with_test_table(
    examples: Examples, test: Data, dataset: Dataset, classes: AnyClasses, config: Config
) -> tuple[Examples, str, Sequence[str]]:
    """The test rows are numbered on from the end of the training table."""
    if isinstance(examples.raw, BitRows):
        table = read_test_bits(config, test, dataset.schema.label)
        raw, labels, notices = _raw_rows(table), classes.codes(table.labels), table.notices
        both: RawRows = with_test_bits(examples.raw, table.bits, config.protocol.columns_from_rows)
    else:
        batches = list(read_batches(test, dataset.schema, labelled=True, options=config.data))
        parts = [as_raw_rows(batch.features) for batch in batches]
        raw = parts[0].followed_by(*parts[1:])
        labels = np.concatenate([classes.codes(b.labels) for b in batches if b.labels is not None])
        both, notices = examples.raw.followed_by(raw), tuple(n for b in batches for n in b.notices)
        notices = (*notices, *(repeated_test_rows(examples.raw, raw) if len(raw) else ()))
    if not len(raw):
        raise InputError("the test table has no labelled rows. Give another, or none.")
    joined = replace(
        examples,
        raw=both,
        labels=np.concatenate([examples.labels, labels]),
        test=np.concatenate([examples.test, np.ones(len(raw), np.bool_)]),
        ids=np.concatenate([examples.ids, dataset.input_rows + np.arange(len(raw))]),
    )
    return joined, _hash(raw, labels), notices


def _use_of_rows(origin: Provenance, config: Config) -> str:
    line, test = f"{origin.known_rows:,} to learn from", origin.counts["test"].total
    checks = [
        *([f"{counted(n, 'random split')} in half"] if (n := origin.terms.halves) else []),
        *([f"{n}-fold cross-validation"] if (n := config.sweep.folds) else []),
    ]
    line += f", with {' and '.join(checks)}" if checks else ""
    line += f"; {test:,} set aside as test rows" if test else ""
    return f"Rows{', one of each group' if config.data.group else ''}: {line}"


def _remarks(dataset: Dataset, problem: Problem, origin: Provenance, config: Config) -> list[str]:
    source, label = dataset.summary()
    lines = [
        source,
        label + positive_remark(origin.classes),
        _use_of_rows(origin, config),
        *(
            f"note: {notice}"
            for notice in (*dataset.notices, *chosen_columns(config), *about_settings(config))
        ),
        *(f"warning: {warning}" for warning in dataset.warnings),
        *(f"warning: {each.description.proviso}" for each in config.outside.values()),
    ]
    if unseen := int((problem.labels == UNSEEN).sum()):
        lines.append(
            f"note: {counted(unseen, 'test row')} with a label that training never saw. Each "
            "counts as an error."
        )
    warnings = [*poorly_scaled(problem, config), *about_knowledge(config, problem.raw)]
    return [*lines, *(f"warning: {warning}" for warning in warnings)]
