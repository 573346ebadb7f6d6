"""A comparison's checked settings: `[compare]`, and a run's settings for each data set."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field

from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.search.selectors import ByBound
from scmsweep.comparison.baselines import BASELINES
from scmsweep.configuration.checking import checked, unknown
from scmsweep.configuration.config import PATH_KEYS, Config, DataConfig
from scmsweep.configuration.settings import Settings, merged
from scmsweep.errors import InputError
from scmsweep.reading import Source
from scmsweep.results.user_selectors import UserScore, parse_selector, selector_name
from scmsweep.storage.documents import digest

Selector = str | UserScore
Sources = Source | Sequence[Source] | Mapping[str, Source]
_SPLIT_KEYS = ("test", "test_fraction", "test_rows")


def _known_baseline(name: str) -> str:
    if name not in BASELINES:
        raise ValueError(unknown("baseline", name, BASELINES).rstrip("."))
    return name


def _name_or_function(selector: object) -> object:
    if not (isinstance(selector, str) or callable(selector)):
        raise ValueError('it must be a selector\'s name, such as "bound"')
    return selector


class CompareConfig(Record):
    repeats: Count = Field(10, ge=1, le=1000)
    test_fraction: Number = Field(0.5, gt=0, lt=1)
    selectors: Axis[Annotated[Any, BeforeValidator(_name_or_function)]] = ("bound", "cv")
    baselines: Annotated[
        tuple[Annotated[str, AfterValidator(_known_baseline)], ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
        AfterValidator(lambda names: tuple(dict.fromkeys(names))),
    ] = tuple(BASELINES)


class DatasetConfig(DataConfig):
    name: str | None = Field(None, min_length=1, max_length=100)


@dataclass(frozen=True)
class Dataset:
    name: str | None  # by default, its file's
    place: str  # for messages
    table: Settings  # its [data], with the defaults and a split
    frame: pd.DataFrame | None


@dataclass(frozen=True)
class ComparisonConfig:
    repeats: int
    selectors: dict[str, Selector]
    baselines: tuple[str, ...]
    datasets: list[Dataset]
    shared: Settings  # [sweep], [grid] and the learners' own tables
    seed: int
    identity: str  # a hash that stays when data sets, repeats, selectors or baselines are added

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], data: Sources | None = None) -> Self:
        """`data` stands in for the settings' data sets."""
        shared = {key: value for key, value in settings.items() if key != "datasets"}
        defaults = Config.from_settings(shared)
        compare = checked(CompareConfig, shared.pop("compare", {}), "compare")
        below = shared.pop("data", {})
        return cls(
            repeats=compare.repeats,
            selectors=_selectors(compare, defaults),
            baselines=compare.baselines,
            datasets=[
                _dataset(number, table, below, compare.test_fraction)
                for number, table in enumerate(_tables(settings, data), 1)
            ],
            shared=shared,
            seed=defaults.sweep.seed,
            identity=digest([defaults.resolved(), compare.test_fraction])[:8],
        )

    def run_settings(self, dataset: Dataset, repeat: int) -> Settings:
        return merged(self.shared, {"data": dataset.table, "sweep": {"seed": self.seed + repeat}})


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say which data set a mistake is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _selectors(compare: CompareConfig, run: Config) -> dict[str, Selector]:
    if not run.sweep.folds and "selectors" not in compare.model_fields_set:
        return {"bound": "bound"}
    selectors: dict[str, Selector] = {}
    for selector in compare.selectors:
        parsed = parse_selector(selector)
        if parsed.needs_folds and not run.sweep.folds:
            raise InputError(f"the selector {selector} needs folds, and sweep.folds is 0.")
        held = {None, *(name for learner in run.learners for name in learner.bound_names)}
        if isinstance(parsed, ByBound) and parsed.bound not in held:
            raise InputError(
                f"the selector {selector} needs the bound {parsed.bound}, which does not hold for "
                f"{', '.join(run.sweep.learners)}."
            )
        if (name := selector_name(selector)) in selectors:
            raise InputError(f"two selectors are called {name}. Give each function its own name.")
        selectors[name] = selector
    return selectors


def _tables(settings: Mapping[str, Any], data: Sources | None) -> Sequence[Mapping[str, Any]]:
    tables = settings.get("datasets", [{}])
    if isinstance(data, Mapping):
        tables = [{"name": name, "path": source} for name, source in data.items()]
    elif data is not None:
        several = isinstance(data, Sequence) and not isinstance(data, str)
        tables = [{"path": source} for source in (data if several else [data])]  # type: ignore[union-attr]
    if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
        raise InputError("datasets must be a list of tables. Start each one with [[datasets]].")
    if not tables:
        raise InputError("there is no data set. Give one with [[datasets]] or --data FILE.")
    return tables


def _dataset(number: int, given: Mapping[str, Any], below: Settings, fraction: float) -> Dataset:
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
    if not any(map(table.get, _SPLIT_KEYS)):
        table["test_fraction"] = fraction
    return Dataset(name, place, table, frame)


def _without(table: Mapping[str, Any], keys: Sequence[str]) -> Settings:
    return {key: value for key, value in table.items() if key not in keys}
