"""Read and check every data set, and plan a run for each of its splits and sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from scmlearn.data.bits import BitRows
from scmsweep.comparison.config import ComparisonConfig
from scmsweep.comparison.datasets import Dataset, blaming
from scmsweep.comparison.index import ListedRun
from scmsweep.comparison.methods import ALL_DATASETS
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import Source, read_once
from scmsweep.results.user_selectors import parse_selector
from scmsweep.sweeping.sweep import Sweep


@dataclass(frozen=True)
class PlannedRun:
    listed: ListedRun
    sweep: Sweep

    @property
    def known_rows(self) -> int:
        return self.sweep.manifest.known_rows


@dataclass
class Plan:
    runs: list[PlannedRun] = field(default_factory=list)
    notices: list[tuple[str, str]] = field(default_factory=list)  # a data set, and what is left out


def plan_runs(config: ComparisonConfig) -> Plan:
    """A mistake in a data set stops everything. A size or a goal that it cannot serve does not."""
    plan, names = Plan(), {ALL_DATASETS}
    for dataset in _each_file_read_once(config):
        with blaming(dataset.place):
            whole = _whole(config, dataset)
            name = dataset.name or whole.manifest.data_name
            if name in names:
                raise InputError(f'the name "{name}" is taken. Give it a `name` in [[datasets]].')
            if not whole.manifest.counts["test"].total:
                raise InputError("its test_fraction holds out no row. Raise it, or give test_rows.")
            _require_usable_selectors(config, whole)
            names.add(name)
        for size in config.train_rows or [None]:
            try:
                plan.runs += list(_repeats(config, dataset, name, whole, size))
            except InputError as error:
                at_size = f" at {size:,} rows" if size else ""
                plan.notices.append((name, f"left out{at_size}: {error}"))
    if not plan.runs:
        what = "supply a size of compare.train_rows" if config.train_rows else "be compared"
        raise InputError(f"no data set can {what}. {' is '.join(plan.notices[0])}")
    return plan


def _each_file_read_once(config: ComparisonConfig) -> Iterator[Dataset]:
    """The splits and labels of a wide table then share one reading, and one copy of its bits."""
    source: Source | None = None
    for dataset in config.datasets:
        if dataset.is_first_of_its_file:
            with blaming(dataset.place):
                data = Config.from_settings(config.run_settings(dataset, 0, None)).data
                source = dataset.source
                if source is None and data.path is not None and data.packed is not False:
                    source = read_once(data.path, data)
        yield replace(dataset, source=source)


def _whole(config: ComparisonConfig, dataset: Dataset) -> Sweep:
    """The first split, with all its rows. Without the goal, if only that is in the way."""
    try:
        return _sweep(config, dataset)
    except InputError:
        if not config.goal:
            raise
        return _sweep(replace(config, shared=config.shared | {"goal": {}}), dataset)


def _require_usable_selectors(config: ComparisonConfig, sweep: Sweep) -> None:
    classes = sweep.manifest.terms.classes
    for name, selector in config.selectors.items():
        parsed = parse_selector(selector)
        makes_score = sweep.manifest.terms.risk or config.goal.risk
        if parsed.needs_risk_score and not makes_score:
            raise InputError(
                f"the selector {name} needs a risk score. Use --risk, with two classes."
            )
        if classes > 2 and parsed.needs_two_classes:
            raise InputError(f"the selector {name} needs two classes, and there are {classes}.")


def _sweep(
    config: ComparisonConfig, dataset: Dataset, repeat: int = 0, size: int | None = None
) -> Sweep:
    return Sweep.from_settings(config.run_settings(dataset, repeat, size), dataset.source)


def _repeats(
    config: ComparisonConfig, dataset: Dataset, name: str, whole: Sweep, size: int | None
) -> Iterator[PlannedRun]:
    for repeat in range(config.repeats):
        is_whole = not repeat and not size and whole.config.goal == config.goal
        sweep = whole if is_whole else _sharing_rows(_sweep(config, dataset, repeat, size), whole)
        listed = ListedRun(
            dataset=name,
            repeat=repeat,
            tasks=len(sweep.manifest.tasks),
            train_rows=size,
            unused_rows=max(whole.manifest.known_rows - size, 0) if size else 0,
        )
        yield PlannedRun(listed, sweep)


def _sharing_rows(sweep: Sweep, first: Sweep) -> Sweep:
    """Repeats differ in the rows' roles, so one copy of the values serves them all."""
    problem, kept = sweep.prepared.problem, first.prepared.problem
    if isinstance(problem.raw, BitRows):
        return sweep  # its bits are those of the one reading
    if not np.array_equal(problem.raw.values, kept.raw.values, equal_nan=True):
        return sweep  # each repeat draws its own rows
    shared = replace(problem, raw=kept.raw)
    return replace(sweep, prepared=replace(sweep.prepared, problem=shared))
