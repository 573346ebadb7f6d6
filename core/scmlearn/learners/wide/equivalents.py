"""The other columns that split a classifier's training rows just as one of its own does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows
from scmlearn.data.rows import RawRows
from scmlearn.forms import Form
from scmlearn.forms.rules import Rules
from scmlearn.packing import pack, read_only

MOST_LISTED = 100  # for each column
_MOST_SAID = 3


class Equivalents(Record):
    """Of one column that a classifier asks about. At most MOST_LISTED of `count` are listed."""

    column: str
    count: int
    same: tuple[str, ...] = ()  # equal to it in every training row
    opposite: tuple[str, ...] = ()  # 1 just where it is 0

    def __str__(self) -> str:
        names = [*self.same, *(f"not {name}" for name in self.opposite)]
        more = ", …" if self.count > _MOST_SAID else ""
        return (
            f"{counted(self.count, 'other column')} split{'s' * (self.count == 1)} the training "
            f"rows as {self.column} does: {', '.join(names[:_MOST_SAID])}{more}"
        )


@dataclass(frozen=True)
class Alike:
    """All the equivalents of one column, by number."""

    rows: BitRows
    column: str
    others: IntArray
    opposite: IntArray  # those of them that are

    @classmethod
    def of(cls, rows: BitRows, column: str) -> "Alike":
        from scmlearn.kernels.bits.alike import mark_alike

        signs, mask = np.zeros(rows.width, np.int8), rows.mask(np.ones(len(rows), np.bool_))
        number = rows.columns.index(column)
        mark_alike(read_only(rows.words), mask, int(rows.places[0]), number, signs)
        signs[number] = 0
        return cls(rows, column, np.flatnonzero(signs), np.flatnonzero(signs < 0))

    def named(self, numbers: IntArray) -> Iterator[tuple[str, bool]]:
        """Each column's name, and whether it is opposite."""
        opposite = np.isin(numbers, self.opposite).tolist()
        return zip(map(self.rows.columns.__getitem__, numbers), opposite, strict=True)

    def listed(self) -> Equivalents:
        """The lowest hashes are a fair sample, whatever the columns' order."""
        order = np.argsort(self.rows.columns.hashes[self.others])
        some = sorted(self.named(self.others[order[:MOST_LISTED]]))
        same, opposite = (tuple(n for n, flipped in some if flipped == side) for side in (0, 1))
        return Equivalents(column=self.column, count=len(self.others), same=same, opposite=opposite)


def alike_columns(form: Form, training: RawRows) -> list[Alike]:
    """For each column that the form asks about, if every column of the rows is 0 or 1."""
    if isinstance(form, Rules):
        columns = list(dict.fromkeys(condition.column for condition in form.conditions))
    else:
        columns = [] if form.rows_held else sorted(form.columns)
    rows = training if isinstance(training, BitRows) else pack(training.values, training.names)
    return [] if rows is None else [Alike.of(rows, column) for column in columns]
