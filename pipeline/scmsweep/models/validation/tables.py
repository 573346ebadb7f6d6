"""Read a new table with the columns that help to judge it, where it has them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from scmlearn.basics.arrays import IntArray
from scmlearn.data.draws import one_per_group
from scmlearn.data.rows import RawRows
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.validation import slicing
from scmsweep.reading import Aside, Batch, Data, ReadOptions, is_position, name_key

Result = TypeVar("Result")


@dataclass
class NewTable:
    """One attempt at reading. It gathers the groups, the slices' columns and the notices."""

    model: Predictor
    data: Data
    options: ReadOptions
    columns: Sequence[str]  # the features to read
    group: str | None
    slices: Sequence[str]
    others: Mapping[str, str]  # more columns, each with the option that named it
    notices: list[str] = field(default_factory=list)
    _aside: dict[str, list[Aside]] = field(default_factory=lambda: defaultdict(list))
    _features: list[RawRows] = field(default_factory=list)

    def batches(self, labelled: bool) -> Iterator[tuple[Batch, RawRows]]:
        """A feature is sliced as the model reads it, with its own codes for missing."""
        features = [name for name in self.slices if name in self.model.training.input.features]
        aside = {name: "--slice" for name in self.slices if name not in features} | {**self.others}
        if self.group is not None:
            aside[self.group] = "data.group"
        for batch, raw in self.model.read(
            self.data,
            self.options.model_copy(update={"group": None, "categorical": ()}),
            aside=aside,
            labelled=labelled,
            columns=list(dict.fromkeys([*self.columns, *features])),
            note_shifts=labelled,
        ):
            for name, cells in batch.aside.items():
                self._aside[name].append(cells)
            if features:
                self._features.append(raw.only(features))
            self.notices += batch.notices
            yield batch, raw

    def afresh(self, columns: Sequence[str]) -> "NewTable":
        """Another attempt, with these features."""
        return replace(self, columns=columns, notices=[], _aside=defaultdict(list), _features=[])

    def column(self, name: str) -> Aside:
        return Aside.joined(self._aside[name])

    def one_per_group(self) -> IntArray | None:
        """A random row of each group, if the table gives every row's."""
        if self.group is None:
            return None
        if (groups := self.column(self.group).identities()) is not None:
            return one_per_group(groups, self.model.training.config["sweep"]["seed"])
        if self.options.group is not None:
            raise InputError("data.group names a column with an empty cell. Fill each row's group.")
        return None

    def slicings(self) -> list[slicing.Slicing]:
        by_value = set(map(name_key, self.options.categorical))
        rows = self._features[0].followed_by(*self._features[1:]) if self._features else None
        return [
            slicing.of_feature(rows, name, name_key(name) in by_value)
            if rows is not None and name in rows.names
            else slicing.of_aside(self.column(name), name_key(name) in by_value)
            for name in self.slices
        ]


def read_fully(
    read: Callable[[NewTable], Result],
    model: Predictor,
    data: Data,
    options: ReadOptions | None,
    slices: Sequence[str],
    *,
    helpful: Sequence[str] = (),
    others: Mapping[str, str] | None = None,
) -> Result:
    """Try with the `helpful` features and training's groups, and then without.

    A group that the user names must be there.
    """
    options, features = options or ReadOptions(), model.training.input.features
    spelt = {name_key(name): name for name in features}
    names = [name if name in features else spelt.get(name_key(name), name) for name in slices]
    groups = (_group_column(model), None) if options.group is None else (options.group,)
    *fuller, least = (
        NewTable(model, data, options, columns, group, list(dict.fromkeys(names)), others or {})
        for group in dict.fromkeys(groups)
        for columns in dict.fromkeys([tuple(helpful) or model.columns, model.columns])
    )
    for table in fuller:
        with suppress(InputError):
            return read(table)
    return read(least)


def _group_column(model: Predictor) -> str | None:
    """By name, since a new table may have its columns in another order."""
    group, columns = model.training.wording.group, model.training.input.columns
    if group is None or group in columns or not is_position(group):
        return group
    key = name_key(group)
    return columns[int({"first": 1, "last": 0}.get(key, key)) - 1]
