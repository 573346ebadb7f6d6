"""Another model, or a score in the table, beside the one that is evaluated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.validation.metrics import Metrics, differences, metrics_of
from scmsweep.models.validation.outcomes import read_outcomes
from scmsweep.reading import Aside, Data, ReadOptions, class_key
from scmsweep.text.phrases import listed_names, quoted

_NO_AND_YES = (("no", "yes"), ("n", "y"), ("false", "true"), ("negative", "positive"))


@dataclass(frozen=True)
class Rival:
    name: str
    answers: Answers  # on the same rows. A score of NaN leaves its row out of the comparison.
    decides: bool = True  # whether its `said` means anything
    is_column: bool = False
    notices: Sequence[str] = ()

    def take(self, rows: IntArray) -> "Rival":
        return replace(self, answers=self.answers.take(rows))


@dataclass(frozen=True)
class Against:
    """The rival's figures, and the model's on the same `rows`."""

    name: str
    rows: int
    metrics: Metrics
    own_metrics: Metrics
    _differences: Metrics
    _rival: Rival
    _notices: list[str]


def of_column(name: str, column: Aside, classes: Sequence[str], labels: IntArray) -> Rival:
    """A higher score is more likely positive, or less so after a minus sign in `name`.

    Scores that are all 0 or 1 are also decisions.
    """
    scores = column.numbers() if column.is_numeric else _decisions(column, classes)
    decides = bool(np.isin(scores[~np.isnan(scores)], (0, 1)).all())
    if name.startswith("-"):
        scores = 1 - scores if decides else -scores
    return Rival(name, Answers(labels, (scores == 1).astype(np.int64), scores), decides, True)


def _decisions(column: Aside, classes: Sequence[str]) -> FloatArray:
    """1 for the positive class or for yes, 0 for the other, and NaN for missing."""
    cells = column.categories()
    words = [str(word) for word in cells.categories]
    keys = list(map(class_key, words))
    for negative, positive in (classes, *_NO_AND_YES):
        meaning = {class_key(negative): 0.0, class_key(positive): 1.0, "": np.nan}
        if set(keys) <= set(meaning):
            return np.take([meaning[key] for key in keys], cells.codes)
    if not all(isinstance(key, str) for key in keys):
        return column.numbers()  # which names the cell that is no number
    raise InputError(
        f"--against-column names {quoted(column.column.name)}, which holds "
        f"{listed_names([word for word in words if word])}. It needs numbers that rise with the "
        f"risk, or decisions: yes and no, true and false, or the model's classes."
    )


def of_model(
    name: str,
    other: Predictor,
    model: Predictor,
    labels: IntArray,
    data: Data,
    options: ReadOptions,
) -> Rival:
    try:
        found = read_outcomes(other, data, options)
    except InputError as error:
        raise InputError(f"for --against, {error}") from None
    ours, theirs = (each.training.classes.names for each in (model, other))
    alike = len(ours) == len(theirs) == 2 or [*map(class_key, ours)] == [*map(class_key, theirs)]
    if not (alike and np.array_equal(found.answers.labels, labels)):
        raise InputError(
            f"--against needs a model of the same label and classes, with the same one positive. "
            f"This model has {quoted(model.training.input.label)} with {listed_names(ours)}, and "
            f"the other has {quoted(other.training.input.label)} with {listed_names(theirs)}."
        )
    trained = found.is_training_table or found.has_training_rows
    notice = f"{quoted(name)} was trained on many of these rows, so its figures look too good."
    return Rival(name, found.answers, notices=[notice] if trained else [])


def compared(answers: Answers, rival: Rival, classes: int) -> Against:
    notices, name = list(rival.notices), quoted(rival.name)
    if rival.is_column and (gaps := np.isnan(rival.answers.totals)).any():
        if gaps.all():
            raise InputError(f"--against-column names {name}, which is missing in every row.")
        answers, rival = answers.take(np.flatnonzero(~gaps)), rival.take(np.flatnonzero(~gaps))
        notices.append(
            f"{name} is missing in {counted(int(gaps.sum()), 'row')}, which the comparison with it "
            "leaves out on both sides."
        )

    def comparable(metrics: Metrics) -> Metrics:
        return {key: each for key, each in metrics.items() if rival.decides or key == "auc"}

    theirs = comparable(metrics_of(rival.answers, classes))
    if rival.is_column and "auc" in theirs and (area := theirs["auc"].value) < 0.5:
        opposite = rival.name[1:] if rival.name.startswith("-") else f"-{rival.name}"
        notices.append(
            f"{name} has an AUC of {area:.3f}, so it falls as the risk rises. To turn it round, "
            f"use --against-column={quoted(opposite)}."
        )
    if not rival.decides and answers.scores is None:
        notices.append(f"This model gives no score, so it has no AUC to compare with {name}'s.")
    return Against(
        name=rival.name,
        rows=len(answers.labels),
        metrics=theirs,
        own_metrics=comparable(metrics_of(answers, classes)),
        _differences=comparable(differences(answers, rival.answers, classes)),
        _rival=rival,
        _notices=notices,
    )
