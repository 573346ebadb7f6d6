"""Evaluate a model on labelled rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers
from scmlearn.claims.findings import Verdict
from scmlearn.data.sample import UNSEEN
from scmlearn.measures.intervals import highest_rate
from scmsweep.errors import InputError
from scmsweep.models.cards.certifying import was_made_from
from scmsweep.models.cards.reading import card_in
from scmsweep.models.drafts.folder import DraftFolder
from scmsweep.models.model_file import FromCard
from scmsweep.models.predictor import Predictor
from scmsweep.models.validation import rivals
from scmsweep.models.validation.evaluation_words import evaluation_lines
from scmsweep.models.validation.metrics import Metrics, metrics_of
from scmsweep.models.validation.outcomes import Outcomes, read_outcomes
from scmsweep.models.validation.rivals import Against, Rival
from scmsweep.models.validation.slices import Slice, Weakest, slices_of, watched_metrics, weakest_of
from scmsweep.models.validation.verdicts import ClaimVerdict, TierFigures, tiers_of, verdicts_of
from scmsweep.reading import Data, ReadOptions
from scmsweep.text.phrases import quoted


@dataclass(frozen=True)
class Request:
    """What is wanted beside the figures of all the rows."""

    slices: Sequence[str] = ()
    against: tuple[str, Predictor] | None = None  # with a name for it
    against_column: str | None = None  # after a minus sign, if it falls as the risk rises


@dataclass(frozen=True)
class Errors:
    rows: int
    errors: int
    error_rate: float

    @classmethod
    def of(cls, truth: IntArray, said: IntArray) -> "Errors":
        errors = int((truth != said).sum())
        return cls(len(truth), errors, errors / len(truth))


@dataclass(frozen=True)
class TwoClassFigures:
    """They are all null with more than two classes."""

    true_positives: int | None = None
    false_positives: int | None = None
    true_negatives: int | None = None
    false_negatives: int | None = None
    sensitivity: float | None = None  # null also where the table has no row of that class
    specificity: float | None = None
    mean_cost: float | None = None  # if the run's goal is a cost


@dataclass(frozen=True, kw_only=True)
class Evaluation(TwoClassFigures, Errors):
    """The fields are the keys of `evaluate --json`.

    Where the promise is about one row of each group, so is every figure but `all_rows`.
    """

    majority_errors: int
    classes: tuple[str, ...]
    confusion: list[list[int]]  # [class, prediction]
    unseen_labels: int  # rows of no class in training, which are errors and not in `confusion`
    group: str | None  # the column, if one row of each group was taken
    all_rows: Errors
    delta: float
    test_bound: float | None  # Laviolette et al., Eq. 1; None if the rows do not allow one
    certificate: float | None
    promise: str
    claims: list[ClaimVerdict]
    metrics: Metrics
    tiers: list[TierFigures]
    against: Against | None
    differences: Metrics | None
    slices: list[Slice]
    weakest: list[Weakest]
    notices: list[str]
    _model: Predictor
    _answers: Answers
    _obstacles: list[str]  # why these rows cannot bear out the promise

    def table(self) -> pd.DataFrame:
        """A row for each metric: first of all the rows, with no `column`, and then by slice."""
        parts = [(None, None, self.rows, self.metrics)]
        sliced = ((each.column, each.value, each.rows, each.metrics) for each in self.slices)
        return pd.DataFrame(
            {"column": column, "slice": value, "rows": rows, "metric": name, **vars(estimate)}
            for column, value, rows, metrics in (*parts, *sliced)
            for name, estimate in metrics.items()
        )

    def lines(self) -> list[str]:
        return evaluation_lines(self)


def evaluate(
    model: Predictor, data: Data, options: ReadOptions | None = None, request: Request | None = None
) -> Evaluation:
    options, request = options or ReadOptions(), request or Request()
    signed, rival = request.against_column, None
    if signed is not None and request.against is not None:
        raise InputError("give --against or --against-column, and not both.")
    if signed is not None and len(model.training.classes.names) > 2:
        raise InputError("--against-column needs a model of two classes. Use --against MODEL.")
    others = {} if signed is None else {signed.removeprefix("-"): "--against-column"}
    draft = DraftFolder.at(data)
    data = data if draft is None else draft.training_part()
    found = read_outcomes(model, data, options, request.slices, others)
    if draft is not None:
        found = replace(found, is_draft=True, has_training_rows=True)
    elif isinstance(origin := model.file.origin, FromCard):
        made_from = was_made_from(card_in(origin), data, options)
        found = replace(found, has_training_rows=found.has_training_rows or made_from)
    if signed is not None:
        column, classes = found.others[signed.removeprefix("-")], model.training.classes.names
        rival = rivals.of_column(signed, column, classes, found.answers.labels)
    if request.against is not None:
        rival = rivals.of_model(*request.against, model, found.answers.labels, data, options)
    return evaluation_of(model, found, rival)


def evaluation_of(model: Predictor, found: Outcomes, rival: Rival | None = None) -> Evaluation:
    """It reads nothing."""
    training, promise, classes = model.training, model.file.promise, model.training.classes.names
    answers, slicings = found.answers, found.slicings
    if not len(answers.labels):
        raise InputError("the table has no labelled rows to evaluate on.")
    if (rows := found.counted) is not None:
        answers, slicings = answers.take(rows), [each.take(rows) for each in slicings]
        rival = rival.take(rows) if rival else None
    counts, confusion = Errors.of(answers.labels, answers.said), _confusion(answers, len(classes))
    figures = _two_class_figures(confusion, model) if len(classes) == 2 else TwoClassFigures()
    obstacles, withheld = list(_reasons_for_no_bound(model, found)), _withheld(model, found)
    claims, metrics = verdicts_of(promise, answers, withheld), metrics_of(answers, len(classes))
    by_column = [slices_of(each, answers, promise, withheld) for each in slicings]
    against = rivals.compared(answers, rival, len(classes)) if rival else None
    notices = [*found.notices, *obstacles, *filter(None, (each.notice for each in slicings))]
    notices += against._notices if against else []
    if model.file.seen is None and promise.claims and not found.is_training_table:
        notices.append(
            "This model file has no record of its training rows, so it cannot tell whether some "
            "are among these. Save the model again from its run to add one."
        )
    if any(each.verdict == "broken" for each in claims):
        notices.append(
            "These rows break the model's promise, so they probably come from another "
            "source than the training rows, or are coded differently."
        )
    watched, delta = watched_metrics(model.form, promise), training.terms.delta
    return Evaluation(
        **vars(counts),
        **vars(figures),
        majority_errors=int((answers.labels != _majority(model, confusion)).sum()),
        classes=classes,
        confusion=confusion.tolist(),
        unseen_labels=counts.rows - int(confusion.sum()),
        group=found.group,
        all_rows=Errors.of(found.answers.labels, found.answers.said),
        delta=delta,
        test_bound=None if obstacles else highest_rate(counts.rows, counts.errors, delta),
        certificate=model.file.certificate,
        promise=str(promise),
        claims=claims,
        metrics=metrics,
        tiers=tiers_of(model.form, promise.claims, answers),
        against=against,
        differences=against._differences if against else None,
        slices=[each for slices in by_column for each in slices],
        weakest=[each for slices in by_column for each in weakest_of(slices, watched, metrics)],
        notices=notices,
        _model=model,
        _answers=answers,
        _obstacles=obstacles,
    )


def _confusion(answers: Answers, classes: int) -> IntArray:
    cells = (classes * answers.labels + answers.said)[answers.labels != UNSEEN]
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def _majority(model: Predictor, confusion: IntArray) -> int:
    """Training's commonest class. A card has met no rows, so these stand in."""
    own = int(confusion.sum(axis=1).argmax())
    return own if model.is_uncertified_card else model.training.majority


def _withheld(model: Predictor, found: Outcomes) -> list[Verdict]:
    """Rows that were trained on flatter a model, so they can only tell against it."""
    if _lacks_groups(model, found):
        return ["kept", "broken"]
    return ["kept"] if found.is_training_table or found.has_training_rows else []


def _two_class_figures(confusion: IntArray, model: Predictor) -> TwoClassFigures:
    (cleared, alarms), (missed, found) = confusion.tolist()
    goal = model.training.terms.goal
    cost = None if goal is None else goal.false_negative_cost
    return TwoClassFigures(
        true_positives=found,
        false_positives=alarms,
        true_negatives=cleared,
        false_negatives=missed,
        sensitivity=found / (found + missed) if found + missed else None,
        specificity=cleared / (cleared + alarms) if cleared + alarms else None,
        mean_cost=None if cost is None else (alarms + cost * missed) / int(confusion.sum()),
    )


def _lacks_groups(model: Predictor, found: Outcomes) -> bool:
    return model.training.wording.group is not None and found.group is None


def _reasons_for_no_bound(model: Predictor, found: Outcomes) -> Iterator[str]:
    if found.is_draft:
        yield (
            "These rows are the draft's training part. A card that was made or tuned on them looks "
            "too good here, so they give no bound."
        )
    elif isinstance(model.file.origin, FromCard) and (
        found.is_training_table or found.has_training_rows
    ):
        yield (
            "Many of these rows had a part in making or certifying the card, so they give no "
            "bound. Try a draft's card only on the draft's folder: held-out rows that have been "
            "looked at can certify nothing."
        )
    elif model.is_uncertified_card:
        yield (
            "A card gets no bound from evaluate. If you edit it after seeing these figures, "
            "certify it on other rows."
        )
    elif found.is_training_table:
        yield (
            "This is the table that the model was trained on, so it gives no bound, and its "
            "figures look too good."
        )
    elif found.has_training_rows:
        rows = counted(len(found.answers.labels), "row")
        yield (
            f"The model was trained on many of these {rows}, so its "
            "figures look too good and give no bound. Evaluate on rows that training never saw."
        )
    if _lacks_groups(model, found):
        yield (
            "The promise is about one row from each group, and this table does not give each row's "
            f"{quoted(model.training.wording.group or '')}. So these figures count all rows, "
            "cannot be compared with the promise, and give no bound. Their intervals are too "
            "narrow."
        )
