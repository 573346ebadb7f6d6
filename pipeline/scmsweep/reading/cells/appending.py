"""Join a column's chunks as they come, so that one chunk's memory can serve the next.

Joining them at the end would touch twice the memory, and fresh memory is slow to get.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

from scmlearn.basics.arrays import Array
from scmsweep.reading.cells.text import byte_offsets, joined
from scmsweep.reading.table import TEXT, Cells

_MOST_AT_FIRST = 2**26  # entries that are set aside on the strength of a first chunk


class GatheredCells:
    """`rows` is about how many are to come, or 0 if that is not known."""

    def __init__(self, rows: int) -> None:
        self._expected = rows
        self._offsets, self._bytes = _Growing(np.int64), _Growing(np.uint8)
        self._parts: list[Cells] = []  # those that are left to the end

    def add(self, cells: Cells) -> None:
        growth = self._expected / max(len(cells), 1)
        is_plain = cells.type == TEXT and not cells.null_count
        if self._parts or not is_plain or (growth < 2 and not self._offsets.size):
            self._parts.append(cells)
            return
        bounds, content = byte_offsets(cells), np.frombuffer(cells.buffers()[2] or b"", np.uint8)
        moved = bounds + (self._bytes.size - bounds[0])
        self._offsets.extend(moved[1:] if self._offsets.size else moved, growth)
        self._bytes.extend(content[bounds[0] : bounds[-1]], growth)

    def whole(self) -> Cells:
        """The parts are let go, so that a table is never held twice."""
        parts, self._parts = self._parts, []
        if self._offsets.size:
            buffers = [None, self._offsets.buffer(), self._bytes.buffer()]
            parts.insert(0, pa.Array.from_buffers(TEXT, self._offsets.size - 1, buffers))
        return parts[0] if self._offsets.size and len(parts) == 1 else joined(parts)


class _Growing:
    """An array with room to spare, which costs nothing until it is written."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._room, self.size = np.empty(0, dtype), 0

    def extend(self, more: Array, growth: float) -> None:
        end = self.size + len(more)
        if end > len(self._room):
            guess = min(int(1.1 * growth * len(more)), _MOST_AT_FIRST)
            room = np.empty(max(guess, 2 * end), self._room.dtype)
            room[: self.size] = self._room[: self.size]
            self._room = room
        self._room[self.size : end] = more
        self.size = end

    def buffer(self) -> pa.Buffer:
        return pa.py_buffer(self._room[: self.size])
