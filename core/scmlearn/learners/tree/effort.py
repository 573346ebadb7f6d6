"""How hard the search works, and what that costs. It reads only the table's shape."""

from dataclasses import dataclass
from typing import Self

from scmlearn.data.sample import Shape

LOOKING_SECONDS = 0.15  # about the most that looking ahead may add to one search


@dataclass(frozen=True)
class Effort:
    quantiles: int  # of a numeric column
    tries: int  # first questions at each node
    seconds: float

    @classmethod
    def on(cls, shape: Shape, v: int, lookahead: int) -> Self:
        quantiles, depth = min(max(shape.m // 64, 32), 120), v.bit_length()
        scan = 2 * min(v, shape.m // 16 + 1) * quantiles * (shape.classes + 4)
        greedy = 1e-9 * shape.columns * (1.5 * shape.m * depth + scan)
        one_try = greedy * depth / 2
        tries = max(1, min(lookahead, shape.columns, int(LOOKING_SECONDS / one_try)))
        binning = shape.columns * (1e-4 + 6e-8 * shape.m) + 2e-7 * shape.rows
        return cls(quantiles, tries, 0.01 + binning + (tries * one_try if tries > 1 else greedy))
