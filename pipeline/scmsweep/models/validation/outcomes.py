"""Apply a model to labelled rows, and keep what an evaluation needs of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import UNSEEN
from scmlearn.fitted import Fitted
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.sketch import Hashes, row_hashes
from scmsweep.models.validation.slicing import Slicing
from scmsweep.models.validation.tables import NewTable, read_fully
from scmsweep.reading import Aside, Data, ReadOptions, RowHash, Schema
from scmsweep.text.phrases import listed_names


@dataclass(frozen=True)
class Outcomes:
    answers: Answers  # its labels are class codes, or UNSEEN
    slicings: Sequence[Slicing] = ()
    group: str | None = None  # the column, if it gives every row's group
    counted: IntArray | None = None  # one row of each group, where not all the rows count
    is_training_table: bool = False
    has_training_rows: bool = False
    is_draft: bool = False  # whether they are a draft's training part
    others: Mapping[str, Aside] = field(default_factory=dict)
    notices: Sequence[str] = ()


def answers_of(fitted: Fitted, rows: RawRows, labels: IntArray) -> Answers:
    """With more than two classes there is no one score to rank by."""
    if fitted.classes > 2:
        return Answers(labels, fitted.predict(rows), None)
    return Answers(labels, fitted.predict(rows), fitted.score(rows), fitted.probability(rows))


def read_outcomes(
    model: Predictor,
    data: Data,
    options: ReadOptions | None = None,
    slices: Sequence[str] = (),
    others: Mapping[str, str] | None = None,
) -> Outcomes:
    """`others` are more columns to hand over, each with the option that named it."""
    features = tuple(model.training.input.features)
    try:
        return read_fully(_read, model, data, options, slices, helpful=features, others=others)
    except InputError as error:
        hint = labels_hint(model.training.input, options.labels if options else None)
        raise InputError(f"{error}{hint}") from None


def labels_hint(schema: Schema, labels: str | None) -> str:
    wanted = schema.features_in_rows and labels is None
    return " If the labels are in a second file, give it with --labels." if wanted else ""


def _read(table: NewTable) -> Outcomes:
    model, notices = table.model, table.notices
    training, seen = model.training, model.file.seen
    sketches = [s for s in (seen.sketches if seen else ()) if set(s.columns) <= set(table.columns)]
    hashes: list[list[Hashes]] = [[] for _ in sketches]
    # A model of a packed table reads few of its columns, and knows it again by its labels.
    by_labels = training.fingerprint.labels_sha256
    hashed = () if by_labels else tuple(table.columns)
    whole, strange, parts, rows = RowHash(hashed), set[str](), [], 0
    for batch, raw in table.batches(labelled=True):
        assert batch.labels is not None
        truth = training.classes.codes(batch.labels)
        parts.append(answers_of(model.fitted, raw, truth))
        strange.update(batch.labels[truth == UNSEEN].unique())
        if (rows := rows + len(raw)) <= training.fingerprint.rows:
            whole.add(raw.only(hashed), truth)
        for sketch, found in zip(sketches, hashes, strict=True):
            found.append(row_hashes(raw, sketch.columns))
    answers = _joined(parts)
    labels = answers.labels
    if strange:
        notices.append(
            f"{counted(int((labels == UNSEEN).sum()), 'row')} with a label that training never "
            f"saw: {listed_names(sorted(strange))}. Each counts as an error."
        )
    is_training_table = rows == training.fingerprint.rows and whole.hexdigest() == (
        by_labels or training.fingerprint.sha256
    )
    if by_labels and not is_training_table:
        notices.append(
            "A model of a packed table cannot tell whether it was trained on some of these cases. "
            "The test-set bound holds only if it was not."
        )
    sketched = [(sketch, np.concatenate(p)) for sketch, p in zip(sketches, hashes, strict=True)]
    if table.group is None and any(sketch.finds_copies(each) for sketch, each in sketched[:1]):
        notices.append(
            "These rows repeat each other far more than training's did. If they were copied or "
            "oversampled, they are not independent, and the test-set bound and the intervals are "
            "too good."
        )
    chosen = table.one_per_group()
    return Outcomes(
        answers=answers,
        slicings=table.slicings(),
        group=None if chosen is None else table.options.group or training.wording.group,
        counted=chosen,
        is_training_table=is_training_table,
        has_training_rows=rows > 0 and any(s.recognises(each, labels) for s, each in sketched),
        others={name: table.column(name) for name in table.others},
        notices=notices,
    )


def _joined(parts: Sequence[Answers]) -> Answers:
    def whole(arrays: Sequence[FloatArray | None]) -> FloatArray | None:
        present = [each for each in arrays if each is not None]
        return np.concatenate(present) if present else None

    return Answers(
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.said for part in parts]),
        whole([part.scores for part in parts]),
        whole([part.risks for part in parts]),
    )
