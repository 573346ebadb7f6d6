"""Apply a model to labelled rows, and keep what an evaluation needs of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import UNSEEN
from scmlearn.fitted import Fitted
from scmlearn.forms import RiskCard
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.sketch import Hashes, row_hashes
from scmsweep.models.validation.slicing import Slicing
from scmsweep.models.validation.tables import NewTable, read_fully
from scmsweep.reading import Aside, Data, ReadOptions, RowHash, Schema
from scmsweep.text.phrases import listed_names

# Features that the model does not use help to recognise training rows, but are slow to read. They
# are read for so many rows, or so many times training's if that is more.
_CLOSELY_READ_ROWS, _CLOSELY_READ_TIMES = 50_000, 10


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
    if isinstance(card := fitted.form, RiskCard) and card.curve and fitted.codes == (0, 1):
        totals = card.totals(rows)  # once, and not three times
        said = (totals > card.cutoff).astype(np.int64)
        return Answers(labels, said, totals.astype(np.float64), card.curve.at(totals))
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
    whole, strange, parts, rows = RowHash(hashed), set[str](), list[Answers](), 0
    closely_read = max(_CLOSELY_READ_ROWS, _CLOSELY_READ_TIMES * training.fingerprint.rows)

    def has_training_rows() -> bool:
        labels = np.concatenate([part.labels for part in parts])
        sketched = zip(sketches, map(np.concatenate, hashes), strict=True)
        return rows > 0 and any(sketch.recognises(each, labels) for sketch, each in sketched)

    for batch, raw in table.batches(labelled=True):
        if rows > closely_read and table.columns != model.columns:
            found = _read(table.afresh(model.columns))
            return replace(found, has_training_rows=found.has_training_rows or has_training_rows())
        assert batch.labels is not None
        truth = training.classes.codes(batch.labels)
        parts.append(answers_of(model.fitted, raw, truth))
        strange.update(batch.labels[truth == UNSEEN].unique())
        if (rows := rows + len(raw)) <= training.fingerprint.rows:
            whole.add(raw.only(hashed), truth)
        for sketch, own in zip(sketches, hashes, strict=True):
            own.append(row_hashes(raw, sketch.columns))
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
    if table.group is None and sketches and sketches[0].finds_copies(np.concatenate(hashes[0])):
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
        has_training_rows=has_training_rows(),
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
