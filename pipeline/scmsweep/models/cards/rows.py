"""A labelled table as a card reads it, which is just as `predict` does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.data.draws import Role, one_per_group
from scmlearn.data.rows import RawRows
from scmlearn.splits import Half, Parts
from scmsweep.errors import InputError
from scmsweep.reading import (
    AnyClasses,
    Aside,
    Data,
    ReadOptions,
    RowHash,
    Schema,
    as_raw_rows,
    read_batches,
)
from scmsweep.text.phrases import quoted

DRAFT_SPLIT = Half(draw=0)


@dataclass(frozen=True)
class Rows:
    raw: RawRows
    labels: IntArray
    groups: IntArray | None = None
    notices: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: IntArray) -> "Rows":
        """The groups are not kept."""
        return replace(self, raw=self.raw.take(rows), labels=self.labels[rows], groups=None)

    def independent(self, seed: int) -> "Rows":
        """One random row of each group."""
        return self if self.groups is None else self.take(one_per_group(self.groups, seed))

    def sha256(self, columns: Sequence[str]) -> str:
        return RowHash(tuple(columns)).add(self.raw.only(columns), self.labels).hexdigest()


@dataclass(frozen=True)
class Reader:
    schema: Schema
    classes: AnyClasses
    group: str | None
    options: ReadOptions

    def rows_of(self, data: Data) -> Rows:
        aside = {} if self.group is None else {self.group: "the card's group"}
        batches = list(
            read_batches(data, self.schema, labelled=True, aside=aside, options=self.options)
        )
        first, *others = (as_raw_rows(batch.features) for batch in batches)
        labels = [self.classes.codes(each.labels) for each in batches if each.labels is not None]
        groups = None
        if self.group is not None:
            groups = _group_codes(Aside.joined([batch.aside[self.group] for batch in batches]))
        notices = [notice for batch in batches for notice in batch.notices]
        return Rows(first.followed_by(*others), np.concatenate(labels), groups, notices)


def _group_codes(column: Aside) -> IntArray:
    categories = column.categories()
    if "" in categories.categories:
        raise InputError(
            f"{column.table.origin.name}: the group column {quoted(column.column.name)} has rows "
            "with no value. Fill in the group, or remove those rows."
        )
    return categories.codes.astype(np.int64)


def draft_parts(rows: int, groups: IntArray | None, seed: int) -> Parts:
    """A draft's two parts, as places among the labelled rows. No value or label has a say."""
    used = np.arange(rows) if groups is None else one_per_group(groups, seed)
    roles = np.full(len(used), Role.TRAIN)
    parts = DRAFT_SPLIT.parts(roles, np.zeros(len(used), np.int64), seed)
    return Parts(used[parts.training], used[parts.held_out])
