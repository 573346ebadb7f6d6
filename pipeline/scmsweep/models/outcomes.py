"""Apply a model to a labelled table, and keep what an evaluation needs of each row."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers
from scmlearn.data.sample import UNSEEN
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.sketch import Hashes, row_hashes
from scmsweep.reading import ReadOptions, RowHash, Schema, Source, is_position, name_key
from scmsweep.text.phrases import listed_names


@dataclass(frozen=True)
class Outcomes:
    answers: Answers  # its labels are class codes, or UNSEEN
    groups: IntArray | None  # if training had groups, and this table gives every row's
    is_training_table: bool
    has_training_rows: bool
    notices: list[str]


def read_outcomes(model: Predictor, data: Source, options: ReadOptions | None) -> Outcomes:
    """The other features and the group help to judge the rows, but the table may lack them."""
    features = tuple(model.training.input.features)
    *fuller, least = dict.fromkeys(
        (columns, group)
        for group in (_group_column(model), None)
        for columns in (features, model.columns)
    )
    for columns, group in fuller:
        with suppress(InputError):
            return _read(model, data, options, columns, group)
    try:
        return _read(model, data, options, *least)
    except InputError as error:
        hint = labels_hint(model.training.input, options.labels if options else None)
        raise InputError(f"{error}{hint}") from None


def labels_hint(schema: Schema, labels: str | None) -> str:
    wanted = schema.features_in_rows and labels is None
    return " If the labels are in a second file, give it with --labels." if wanted else ""


def _group_column(model: Predictor) -> str | None:
    """By name, since a new table may have its columns in another order."""
    group, columns = model.training.wording.group, model.training.input.columns
    if group is None or group in columns or not is_position(group):
        return group
    key = name_key(group)
    return columns[int({"first": 1, "last": 0}.get(key, key)) - 1]


def _read(
    model: Predictor,
    data: Source,
    options: ReadOptions | None,
    columns: Sequence[str],
    group: str | None,
) -> Outcomes:
    training, seen = model.training, model.file.seen
    sketches = [s for s in (seen.sketches if seen else ()) if set(s.columns) <= set(columns)]
    hashes: list[list[Hashes]] = [[] for _ in sketches]
    truth, said, scores, groups, notices = [], [], [], [], list[str]()
    # A model of a packed table reads few of its columns, and knows it again by its labels.
    by_labels = training.fingerprint.labels_sha256
    hashed = () if by_labels else tuple(columns)
    whole, strange = RowHash(hashed), set[str]()
    keep = [] if group is None else [group]
    for batch, raw in model.read(data, options, keep=keep, labelled=True, columns=columns):
        assert batch.labels is not None
        truth.append(training.classes.codes(batch.labels))
        said.append(model.predict(raw))
        if (score := model.fitted.score(raw)) is not None:
            scores.append(score)
        groups += [batch.kept[name].str.strip() for name in keep]
        strange.update(batch.labels[truth[-1] == UNSEEN].unique())
        whole.add(raw.only(hashed), truth[-1])
        for sketch, parts in zip(sketches, hashes, strict=True):
            parts.append(row_hashes(raw, sketch.columns))
        notices += batch.notices
    labels = np.concatenate(truth)
    if strange:
        notices.append(
            f"{counted(int((labels == UNSEEN).sum()), 'row')} with a label that training never "
            f"saw: {listed_names(sorted(strange))}. Each counts as an error."
        )
    is_training_table = whole.hexdigest() == (by_labels or training.fingerprint.sha256)
    if by_labels and not is_training_table:
        notices.append(
            "A model of a packed table cannot tell whether it was trained on some of these cases. "
            "The test-set bound holds only if it was not."
        )
    sketched = [(sketch, np.concatenate(p)) for sketch, p in zip(sketches, hashes, strict=True)]
    if group is None and any(sketch.finds_copies(rows) for sketch, rows in sketched[:1]):
        notices.append(
            "These rows repeat each other far more than training's did. If they were copied or "
            "oversampled, they are not independent and the test-set bound is too good."
        )
    return Outcomes(
        answers=Answers(labels, np.concatenate(said), np.concatenate(scores) if scores else None),
        groups=_codes(pd.concat(groups)) if groups else None,
        is_training_table=is_training_table,
        has_training_rows=len(labels) > 0
        and any(sketch.recognises(rows, labels) for sketch, rows in sketched),
        notices=notices,
    )


def _codes(groups: "pd.Series[str]") -> IntArray | None:
    return None if (groups == "").any() else np.asarray(pd.factorize(groups)[0])
