"""A learner's grid of parameters, and the blocks of it that tasks train."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scmlearn.basics.arrays import Column, IntArray, Words, spans

# For each axis that a block does not take whole: the first position, and the one after the last.
Cuts = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Block:
    """What one task trains, with a guess at its cost on one core and on all m rows.

    Attributes
    ----------
    cuts : mapping of str to (int, int)
        For each axis that it does not take whole: the first position, and the one after the last.
    seconds : float
    memory : int
        Bytes, beside the rows themselves and the table.
    """

    cuts: Cuts
    seconds: float
    memory: int


@dataclass(frozen=True)
class Grid:
    """Cells are numbered with the last axis, v, changing fastest. No block cuts that axis.

    Attributes
    ----------
    axes : mapping of str to tuple
        Each parameter's values.
    """

    axes: Mapping[str, tuple[Any, ...]]

    def __getitem__(self, axis: str) -> tuple[Any, ...]:
        return self.axes[axis]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(values) for values in self.axes.values())

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def cut(self, **lengths: int) -> Iterator[Cuts]:
        """Tile the grid with blocks of at most these lengths along the named axes."""
        pieces = [spans(len(self[axis]), length) for axis, length in lengths.items()]
        for piece in itertools.product(*pieces):
            yield {axis: (s.start, s.stop) for axis, s in zip(lengths, piece, strict=True)}

    def halve(self, cuts: Cuts, *axes: str) -> list[Cuts]:
        """Cut a block in two, along the first of these axes that it has two values of."""
        for axis in axes:
            start, stop = cuts.get(axis, (0, len(self[axis])))
            if (middle := (start + stop) // 2) > start:
                return [{**cuts, axis: (start, middle)}, {**cuts, axis: (middle, stop)}]
        return [cuts]

    def within(self, cuts: Cuts) -> "Grid":
        return Grid({a: values[slice(*cuts.get(a, (None,)))] for a, values in self.axes.items()})

    def cells(self, cuts: Cuts) -> IntArray:
        """The block's cell numbers, in its own grid order."""
        positions = [np.arange(*cuts.get(axis, (len(self[axis]),))) for axis in self.axes]
        return np.asarray(np.ravel_multi_index(np.ix_(*positions), self.shape)).ravel()

    def ends(self, cuts: Cuts) -> tuple[int, int]:
        """The block's lowest and highest cell numbers."""
        starts, stops = np.transpose([cuts.get(a, (0, len(self[a]))) for a in self.axes])
        first, last = (np.ravel_multi_index(tuple(at), self.shape) for at in (starts, stops - 1))
        return int(first), int(last)

    def along(self, axis: str) -> IntArray:
        """Each cell's position on one axis."""
        positions = np.indices(self.shape, np.int32, sparse=True)[list(self.axes).index(axis)]
        return np.broadcast_to(positions, self.shape).ravel()

    def columns(self) -> dict[str, Column]:
        """Each cell's parameters."""
        return {
            axis: Words(self.along(axis), values)
            if isinstance(values[0], str)
            else np.array(values)[self.along(axis)]
            for axis, values in self.axes.items()
        }
