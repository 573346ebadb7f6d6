"""How hard the search works, and what that costs. It reads only the table's shape and the settings.

Work is counted in steps, each of which puts one row in one column's bin or takes as long.
"""

from dataclasses import dataclass, replace
from typing import Self

from scmlearn.data.sample import Shape
from scmlearn.learners.grid import Block

COMMITTEE, MEMBER_QUESTIONS = 32, 24  # the trees that label made-up rows, and the size of each
SHARE_OF_COLUMNS = 0.35  # that a member may ask about at a node
MOST_COPIES, MOST_MADE_UP_ROWS = 16, 8000
MOST_STEPS = 10**8  # for looking ahead, and again for the committee: a large table gets less
SECONDS_A_STEP = 1.5e-9


@dataclass(frozen=True)
class Effort:
    quantiles: int  # of a numeric column
    tries: int  # first questions at each node
    steps: int
    copies: int = 0  # made-up rows for each real one
    repeats: int = 1  # how often each real row counts beside those

    @classmethod
    def on(cls, shape: Shape, v: int, lookahead: int) -> Self:
        return cls._on_rows(shape, shape.m, v, lookahead)

    @classmethod
    def on_half(cls, shape: Shape, v: int, lookahead: int) -> Self:
        copies = min(MOST_COPIES, MOST_MADE_UP_ROWS // shape.m)
        members = COMMITTEE * SHARE_OF_COLUMNS * _greedy_steps(shape, shape.m, MEMBER_QUESTIONS)
        making_and_voting = 25 * shape.columns + COMMITTEE * (shape.classes + 10)
        extra = int(members) + copies * shape.m * making_and_voting
        if not copies or extra > MOST_STEPS:
            return cls.on(shape, v, lookahead)
        repeats = max(copies // 3, 1)
        effort = cls._on_rows(shape, shape.m * (copies + repeats), v, lookahead)
        return replace(effort, steps=effort.steps + extra, copies=copies, repeats=repeats)

    @classmethod
    def _on_rows(cls, shape: Shape, rows: int, v: int, lookahead: int) -> Self:
        greedy = _greedy_steps(shape, rows, v)
        one_try = greedy * (v.bit_length() + 1) // 2
        tries = max(1, min(lookahead, shape.columns, MOST_STEPS // one_try))
        return cls(_quantiles(shape), tries, tries * one_try if tries > 1 else greedy)

    def block(self, shape: Shape) -> Block:
        binning, placing = shape.columns * (1e-4 + 6e-8 * shape.m), 1.2e-6 * shape.rows
        seconds = 0.025 + binning + placing + SECONDS_A_STEP * self.steps
        return Block({}, seconds, memory=9 * shape.m * shape.columns + 300 * shape.rows)


def _quantiles(shape: Shape) -> int:
    return min(max(shape.m // 64, 32), 120)


def _greedy_steps(shape: Shape, rows: int, v: int) -> int:
    nodes = 2 * min(v, rows // 16 + 1)
    scans = nodes * _quantiles(shape) * 2 * (shape.classes + 2)
    return (shape.columns + 4) * rows * v.bit_length() + shape.columns * scans
