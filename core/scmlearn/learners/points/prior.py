"""The prior on a table of points: its items, then their points, then its cut-off or starts.

Each part is a distribution given those before it, so their product sums to at most 1. Reversing
every sign gives the opposite answers at the same cost, so neither of two classes is favoured.
"""

import math
from collections.abc import Callable, Sequence

from scmlearn.certificates.priors import LOG_2
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.learners.points.table import MOST_POINTS

COUNT_DECAY = 0.8  # each further item multiplies the mass by this
LENGTH_MASS = {1: 0.8, 2: 0.15, 3: 0.05}  # by an item's number of conditions
UNNEGATED = (">", "missing", "in")

ConditionNats = Callable[[Condition], float]


def table_nats(tally: Tally | ClassTallies, classes: int, condition_nats: ConditionNats) -> float:
    """Infinite if the prior gives the table no mass. The order of items makes no difference."""
    width = 1 if classes == 2 else classes
    shaped = isinstance(tally, Tally) if classes == 2 else len(getattr(tally, "start", ())) == width
    if not shaped:
        return math.inf
    if isinstance(tally, Tally):
        if any(len(item.conditions) == 1 and item.points[0] < 0 for item in tally.items):
            return math.inf
        tally = turned(tally, lambda item: item.conditions[0].test not in UNNEGATED)
    joined = [item.conditions for item in tally.items]
    return items_nats(joined, condition_nats) + points_nats(tally)


def turned(tally: Tally, wanted: Callable[[Item], bool]) -> Tally:
    """The same answers, with the wanted lone conditions negated and their points reversed.

    Two classes' tables are shown with lone conditions that score above 0, and priced unnegated.
    """
    items, cutoff = list(tally.items), tally.cutoff
    for place, item in enumerate(items):
        if len(item.conditions) == 1 and wanted(item):
            negated, (points,) = item.conditions[0].negated(), item.points
            items[place], cutoff = Item(conditions=(negated,), points=(-points,)), cutoff - points
    return Tally(items=tuple(items), cutoff=cutoff)


def items_nats(items: Sequence[Sequence[Condition]], condition_nats: ConditionNats) -> float:
    """A list of s different items is one of s! that name the same set."""
    if len({frozenset(item) for item in items}) < len(items):
        return math.inf
    count_nats = -math.log((1 - COUNT_DECAY) * COUNT_DECAY ** len(items))
    named = sum(_item_nats(item, condition_nats) for item in items)
    return count_nats + named - math.lgamma(len(items) + 1)


def _item_nats(item: Sequence[Condition], condition_nats: ConditionNats) -> float:
    if len(item) not in LENGTH_MASS or len(set(item)) < len(item):
        return math.inf
    nats = sum(map(condition_nats, item)) - math.log(LENGTH_MASS[len(item)])
    if len(item) == 1:
        return nats if item[0].test in UNNEGATED else math.inf
    return nats + len(item) * LOG_2 - math.lgamma(len(item) + 1)


def points_nats(tally: Tally | ClassTallies) -> float:
    """Name the largest size t of any points, with mass 1 / (t (t + 1)), and then each number."""
    points = [number for item in tally.items for number in item.points]
    top = max(map(abs, points), default=1)
    if top > MOST_POINTS or not all(any(item.points) for item in tally.items):
        return math.inf
    nats = math.log(top * (top + 1)) if points else 0.0
    if isinstance(tally, Tally):
        cutoffs = allowed_cutoffs(tally.items)
        nats += len(points) * math.log(2 * top) + math.log(len(cutoffs))
        return nats if tally.cutoff in cutoffs else math.inf
    reach = greatest_start(tally.items)
    # Half the mass goes to 0, since most items say nothing about most classes.
    nats += sum(math.log(4 * top) if number else LOG_2 for number in points)
    nats += len(tally.start) * math.log(2 * reach + 1)
    return nats if max(map(abs, tally.start)) <= reach else math.inf


def allowed_cutoffs(items: Sequence[Item]) -> range:
    """From the one that every total passes to the one that none does."""
    points = [item.points[0] for item in items]
    return range(sum(min(p, 0) for p in points) - 1, sum(max(p, 0) for p in points) + 1)


def greatest_start(items: Sequence[Item]) -> int:
    return 1 + sum(max(map(abs, item.points)) for item in items)
