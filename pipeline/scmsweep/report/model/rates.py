"""How often each class was seen in each leaf, under each rule, or in each band of the score."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scmlearn.basics.arrays import BoolArray, FloatArray, IntArray
from scmlearn.basics.wording import written
from scmlearn.data.rows import RawRows
from scmlearn.forms import Form
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import Tally
from scmlearn.forms.tree import Tree
from scmlearn.forms.weighted_sum import WeightedSum
from scmsweep.report.model.diagram import leaves

_BANDS_FOR_EACH_ANSWER, _FEWEST_ROWS_IN_A_BAND = 4, 15
_Group = tuple[str, BoolArray]  # its name, and which rows are in it


@dataclass(frozen=True)
class Answered:
    """Labelled rows, with what the model makes of them."""

    raw: RawRows
    labels: IntArray
    answers: IntArray
    scores: FloatArray | None
    weights: FloatArray  # by class: what one of its rows counts for in a share


@dataclass(frozen=True)
class Rate:
    words: str
    answer: int | None  # None if no row came here
    rows: int
    shares: list[float]  # by class


@dataclass(frozen=True)
class Rates:
    by: str  # what the rows are grouped by
    groups: list[Rate]


def observed_rates(form: Form | None, rows: Answered) -> Rates:
    by, groups = _grouped(form, rows)
    return Rates(by, [_rate(words.replace("-", "−"), inside, rows) for words, inside in groups])


def _rate(words: str, inside: BoolArray, rows: Answered) -> Rate:
    labels = rows.labels[inside]
    if not len(labels):
        return Rate(words, None, 0, [])
    weighted = np.bincount(labels[labels >= 0], minlength=len(rows.weights)) * rows.weights
    shares = weighted / (weighted.sum() + (labels < 0).sum())
    return Rate(words, int(rows.answers[inside][0]), len(labels), shares.tolist())


def _grouped(form: Form | None, rows: Answered) -> tuple[str, list[_Group]]:
    if isinstance(form, Tree) and form.columns:
        return "leaf", list(_by_leaf(form, rows.raw))
    if isinstance(form, Rules) and form.columns:
        return "rule", list(_by_rule(form, rows.raw))
    if isinstance(form, Tally) and form.columns:
        return "total", list(_by_total(form.totals(rows.raw), form.cutoff))
    if isinstance(form, WeightedSum) and form.columns:
        return "total", list(_by_sum(form, rows.raw))
    if rows.scores is not None and rows.scores.ndim == 1:
        return "score", list(_by_score(rows.scores, rows.answers))
    return "answer", [("", rows.answers == code) for code in np.unique(rows.answers)]


def _by_leaf(tree: Tree, raw: RawRows) -> Iterator[_Group]:
    for number, path in enumerate(leaves(tree.root), 1):
        yield f"Leaf {number}", np.all([condition.holds(raw) for condition in path], axis=0)


def _by_rule(rules: Rules, raw: RawRows) -> Iterator[_Group]:
    left = np.ones(len(raw), np.bool_)
    for number, condition in enumerate(rules.conditions, 1):
        holds = condition.holds(raw)
        yield f"Rule {number}{' first' if number > 1 else ''}", left & holds
        left = left & ~holds
    yield "No rule", left


def _by_total(totals: IntArray, cutoff: int) -> Iterator[_Group]:
    """The bands leave no gap, so that any total can be looked up."""
    sides = totals[totals <= cutoff], totals[totals > cutoff]
    tops = sorted({cutoff, *(int(top) for side in sides for top in _inner_tops(side))})
    yield f"{tops[0]} or less", totals <= tops[0]
    for low, high in pairwise(tops):
        words = f"{low + 1} to {high}" if low + 1 < high else str(high)
        yield words, (low < totals) & (totals <= high)
    yield f"{tops[-1] + 1} or more", totals > tops[-1]


def _by_sum(form: WeightedSum, raw: RawRows) -> Iterator[_Group]:
    """The bands meet at round numbers, and at the threshold."""
    totals, positive = form.totals(raw), form.predict(raw) == 1
    digits = -math.floor(math.log10(totals.std() / 4 or 1))
    inner = [*_inner_tops(totals[~positive]), *_inner_tops(totals[positive])]
    tops = sorted({form.threshold, *(round(top, digits) for top in inner)})
    for low, high in pairwise([-np.inf, *tops, np.inf]):
        # At the threshold the model's own rule for ties decides.
        over_low = positive if low == form.threshold else totals > low
        over_high = positive if high == form.threshold else totals > high
        words = f"{written(low)} to {written(high)}"
        if np.isinf([low, high]).any():
            words = f"up to {written(high)}" if low < high < np.inf else f"over {written(low)}"
        yield words, over_low & ~over_high


def _by_score(scores: FloatArray, answers: IntArray) -> Iterator[_Group]:
    for answer in np.unique(answers):
        side = answers == answer
        for low, high in pairwise([-np.inf, *_inner_tops(scores[side]), np.inf]):
            inside = side & (low < scores) & (scores <= high)
            ends = dict.fromkeys(f"{end:.5g}" for end in np.sort(scores[inside])[[0, -1]])
            yield " to ".join(ends), inside


def _inner_tops(scores: FloatArray | IntArray) -> list[float]:
    """Where to cut these scores into bands of about equal size, none of them empty."""
    bands = min(_BANDS_FOR_EACH_ANSWER, len(scores) // _FEWEST_ROWS_IN_A_BAND)
    if bands < 2:
        return []
    tops = np.unique(np.quantile(scores, np.arange(1, bands) / bands, method="lower"))
    return [float(top) for top in tops if top < scores.max()]
