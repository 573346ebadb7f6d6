"""The best question about one column, for the rows of one leaf.

The rows are counted by bin and class. A question lines up the bins that hold rows, and parts the
line in two, so one pass with running counts prices all of a line's questions. Numbers have two
lines, with the missing bin last or first. Categories have one for each class, in the order of that
class's share, as in CART. Costs are whole numbers, so ties are exact.
"""

from typing import NamedTuple

from scmlearn.basics.arrays import Array, BoolArray, IntArray
from scmlearn.kernels import helper

NO_QUESTION = 2**62  # the cost where a column cannot part the rows
MOST_LINES = 8  # of a categorical column: only the leaf's commonest classes get one


class Table(NamedTuple):
    """The training rows, and the price of everything that a tree can do with them."""

    bins: Array  # [column, row]
    labels: IntArray
    classes: int
    widest: int
    widths: IntArray  # [column]: its bins. The last is for missing numbers, or other categories.
    categorical: BoolArray
    question_costs: IntArray  # [column]
    category_costs: IntArray  # [column]: of each category that a question lists
    # A leaf costs n_log_n[its rows] − Σ n_log_n[its rows in a class] + error_cost · its errors.
    n_log_n: IntArray
    error_cost: int


class Scratch(NamedTuple):
    """Classes are numbered here by their rank in the leaf, from the commonest."""

    ranks: IntArray  # [class]
    ranked: IntArray  # [place among the leaf's rows]: the rank of that row's class
    totals: IntArray  # [rank]
    running: IntArray  # [rank]
    counts: IntArray  # [rank, bin]
    sizes: IntArray  # [bin]
    line: IntArray  # [place]: a bin
    keys: IntArray  # [place]


@helper
def rank_classes(table: Table, rows: IntArray, counts: IntArray, work: Scratch) -> int:
    """Fill the leaf's counts[class] and the scratch's ranks. Return how many classes it has."""
    for row in rows:
        counts[table.labels[row]] += 1
    present = 0
    for label in range(table.classes):
        if counts[label]:
            rank = 0
            for other in range(table.classes):
                rank += counts[other] + (other < label) > counts[label]
            work.ranks[label], work.totals[rank] = rank, counts[label]
            present += 1
    for i in range(len(rows)):
        work.ranked[i] = work.ranks[table.labels[rows[i]]]
    return present


@helper
def leaf_cost(table: Table, rows: int, present: int, work: Scratch) -> int:
    cost = table.n_log_n[rows] + table.error_cost * (rows - work.totals[0])
    for rank in range(present):
        cost -= table.n_log_n[work.totals[rank]]
    return int(cost)


@helper
def best_question(
    table: Table, column: int, rows: IntArray, present: int, work: Scratch, bar: int, yes: BoolArray
) -> int:
    """The lowest cost of a question and its two leaves. If it is below `bar`, fill yes[bin]."""
    width, categorical = table.widths[column], table.categorical[column]
    _count(table.bins[column], rows, width, present, work)
    if categorical:
        lines = 1 if present == 2 else min(present, MOST_LINES)
    else:
        lines = 2 if work.sizes[width - 1] else 1
    best = NO_QUESTION
    for way in range(lines):
        line = work.line[: _line_up(width, categorical, way, len(rows), work)]
        first, spare = 0, -1  # the rows before the parting, and the last bin's place
        for place in range(len(line)):
            if line[place] == width - 1:
                spare = place
        for rank in range(present):
            work.running[rank] = 0
        for place in range(len(line) - 1):
            first += work.sizes[line[place]]
            cost = _moved(table, line[place], first, len(rows), present, work)
            cost += table.question_costs[column]
            if categorical:
                # The shorter side is listed, or the one with fewer rows. Others cannot be listed.
                longer = 2 * place + 2 - len(line) or 2 * first - len(rows)
                lists_first = spare > place if spare >= 0 else longer <= 0
                listed = place + 1 if lists_first else len(line) - place - 1
                cost += listed * table.category_costs[column]
                if cost < min(best, bar):
                    _answer_by_list(line, place, lists_first, yes)
            elif place == spare:
                continue  # the first line has asked whether the number is missing
            elif cost < min(best, bar):
                # A missing number goes with most of the rows, unless the leaf has seen some.
                missing = spare > 0 if spare >= 0 else 2 * first < len(rows)
                _answer_by_cut(line[place], line[place + 1], width, missing, yes)
            best = min(best, cost)
    return best


@helper
def _count(bins: Array, rows: IntArray, width: int, present: int, work: Scratch) -> None:
    counts, ranked, sizes = work.counts, work.ranked, work.sizes
    for rank in range(present):
        for each in range(width):
            counts[rank, each] = 0
    for i in range(len(rows)):
        counts[ranked[i], bins[rows[i]]] += 1
    for rank in range(present):
        for each in range(width):
            sizes[each] = counts[rank, each] + (sizes[each] if rank else 0)


@helper
def _line_up(width: int, categorical: bool, way: int, rows: int, work: Scratch) -> int:
    """Put the bins that hold rows in order, and return their number. Ties keep the bins' order."""
    if not categorical:
        length = way  # the second line starts with the missing bin
        work.line[0] = width - 1
        for each in range(width - way):
            work.line[length] = each
            length += work.sizes[each] > 0
        return length
    length = 0
    for each in range(width):
        if not work.sizes[each]:
            continue
        # One row like the whole leaf is added, which draws rare categories to the middle.
        share = (work.counts[way, each] << 30) + (work.totals[way] << 30) // rows
        key, place = share // (work.sizes[each] + 1), length
        while place and work.keys[place - 1] > key:
            work.keys[place], work.line[place] = work.keys[place - 1], work.line[place - 1]
            place -= 1
        work.keys[place], work.line[place] = key, each
        length += 1
    return length


@helper
def _moved(table: Table, moved: int, first: int, rows: int, present: int, work: Scratch) -> int:
    """Move a bin to the first leaf, which then has `first` rows. Return both leaves' cost."""
    cost = table.n_log_n[first] + table.n_log_n[rows - first]
    most_first, most_second = 0, 0
    for rank in range(present):
        work.running[rank] += work.counts[rank, moved]
        one, other = work.running[rank], work.totals[rank] - work.running[rank]
        cost -= table.n_log_n[one] + table.n_log_n[other]
        most_first, most_second = max(most_first, one), max(most_second, other)
    return int(cost + table.error_cost * (rows - most_first - most_second))


@helper
def _answer_by_cut(low: int, high: int, width: int, missing: bool, yes: BoolArray) -> None:
    """Cut midway between two bins, or above every number if the higher is the missing one."""
    cut = width - 2 if high == width - 1 else (low + high - 1) // 2
    for each in range(len(yes)):
        yes[each] = cut < each < width
    yes[width - 1] = missing


@helper
def _answer_by_list(line: IntArray, last: int, lists_first: bool, yes: BoolArray) -> None:
    for each in range(len(yes)):
        yes[each] = False
    for place in range(len(line)):
        yes[line[place]] = (place <= last) == lists_first
