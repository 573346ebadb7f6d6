"""A comparison's data sets, each with its own `[data]` table."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from scmsweep.configuration.checking import checked
from scmsweep.configuration.config import PATH_KEYS, DataConfig
from scmsweep.configuration.settings import Settings, merged
from scmsweep.errors import InputError
from scmsweep.reading import Source, as_data

Sources = Source | Sequence[Source] | Mapping[str, Source]
_SPLIT_KEYS = ("test", "test_fraction", "test_rows")


class DatasetConfig(DataConfig):
    name: str | None = Field(None, min_length=1, max_length=100)


@dataclass(frozen=True)
class Dataset:
    name: str | None  # by default, its file's
    place: str  # for messages
    table: Settings  # its [data], with the defaults and a split
    source: Source | None  # stands in for its path
    labels: tuple[str, ...] = ()  # all those of its file, if several are compared

    @property
    def is_first_of_its_file(self) -> bool:
        return not self.labels or self.table["label"] == self.labels[0]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say which data set a mistake is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def list_datasets(
    settings: Mapping[str, Any],
    data: Sources | None,
    test_fraction: float,
    data_dir: Path | None,
    remembered: Mapping[str, Settings],
) -> list[Dataset]:
    """`data` stands in for the settings' data sets. `remembered` has [data] tables by name."""
    tables = _tables(settings, data)
    if data_dir is not None:
        tables = [_moved(table, data_dir.expanduser()) for table in tables]
    if "test_fraction" in settings.get("compare", {}):
        remembered = {name: _without(table, _SPLIT_KEYS) for name, table in remembered.items()}
    below = settings.get("data", {})
    return [
        replace(_dataset(number, own, below, test_fraction, remembered), labels=labels)
        for number, table in enumerate(tables, 1)
        for own, labels in _for_each_label(table, below, alone=len(tables) == 1)
    ]


def without_several_labels(settings: Mapping[str, Any]) -> Settings:
    """The settings as one run could have them."""
    data = settings.get("data")
    if isinstance(data, Mapping) and isinstance(data.get("label"), list | tuple):
        return {**settings, "data": _without(data, ["label"])}
    return dict(settings)


def _for_each_label(
    table: Mapping[str, Any], below: Settings, alone: bool
) -> Iterator[tuple[Mapping[str, Any], tuple[str, ...]]]:
    """Each of several labels makes a data set, in which the others are no features."""
    whole = {**below, **table}
    if not isinstance(whole.get("label"), list | tuple):
        yield table, ()
        return
    if not whole["label"] or not all(isinstance(label, str) for label in whole["label"]):
        raise InputError("a list of labels must hold the names of one or more columns.")
    labels = tuple(dict.fromkeys(whole["label"]))
    dropped = whole.get("drop", [])
    dropped = [*dropped] if isinstance(dropped, list | tuple) else [dropped]
    file = table.get("name") or (None if alone else file_name(whole) or "table")
    for label in labels:
        others = [] if whole.get("labels") else [each for each in labels if each != label]
        name = f"{file}: {label}" if file else label
        yield {**table, "name": name, "label": label, "drop": [*dropped, *others]}, labels


def _moved(table: Mapping[str, Any], folder: Path) -> Settings:
    """The table, with each of its files found by name in the folder or below it."""
    if not folder.is_dir():
        raise InputError(f"--data-dir: {folder} is not a folder.")
    moved = dict(table)
    for key in PATH_KEYS:
        if isinstance(path := table.get(key), str) and not path.startswith("builtin:"):
            found = sorted(folder.rglob(glob.escape(Path(path).name)))
            if len(found) != 1:
                seen = f"both {found[0]} and {found[1]}" if found else "none"
                raise InputError(f"{folder} must hold one {Path(path).name}, and has {seen}.")
            moved[key] = str(found[0])
    return moved


def _tables(settings: Mapping[str, Any], data: Sources | None) -> Sequence[Mapping[str, Any]]:
    tables = settings.get("datasets", [{}])
    if isinstance(data, Mapping):
        tables = [{"name": name, "path": as_data(source)} for name, source in data.items()]
    elif data is not None:
        several = isinstance(data, Sequence) and not isinstance(data, str)
        tables = [{"path": as_data(each)} for each in (data if several else [data])]  # type: ignore[union-attr]
    if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
        raise InputError("datasets must be a list of tables. Start each one with [[datasets]].")
    if not tables:
        raise InputError("there is no data set. Give one with [[datasets]] or --data FILE.")
    return tables


def _dataset(
    number: int,
    given: Mapping[str, Any],
    below: Settings,
    fraction: float,
    remembered: Mapping[str, Settings],
) -> Dataset:
    own, frame = dict(given), None
    if isinstance(own.get("path"), pd.DataFrame):
        frame, below = own.pop("path"), _without(below, ["path"])
    own |= {key: os.fspath(own[key]) for key in PATH_KEYS if isinstance(own.get(key), os.PathLike)}
    place = f'data set "{own["name"]}"' if own.get("name") else f"data set {number}"
    with blaming(place):
        name = checked(DatasetConfig, own, "datasets").name
        if given and frame is None and not (own.get("path") or below.get("path")):
            raise InputError("datasets.path is missing.")
    # A data set's own split replaces the default one, whichever keys the two use.
    if any(map(own.get, _SPLIT_KEYS)):
        below = _without(below, _SPLIT_KEYS)
    table = merged(below, _without(own, ["name"]))
    known = remembered.get(name or file_name(table), {})
    table = (_without(known, _SPLIT_KEYS) if any(map(table.get, _SPLIT_KEYS)) else known) | table
    if not any(map(table.get, _SPLIT_KEYS)) and table.get("split", "random") == "random":
        table["test_fraction"] = fraction
    return Dataset(name, place, table, frame)


def file_name(table: Settings) -> str:
    """What a data set is called unless it has a name, or its file's name needs tidying."""
    path = table.get("path")
    path = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    return Path(path.removeprefix("builtin:")).name.partition(".")[0]


def _without(table: Mapping[str, Any], keys: Sequence[str]) -> Settings:
    return {key: value for key, value in table.items() if key not in keys}
