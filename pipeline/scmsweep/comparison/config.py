"""A comparison's checked settings: `[compare]`, and a run's settings for each data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from scmlearn.basics.field_types import Count, Number
from scmlearn.basics.record import Record
from scmlearn.certificates.goals import Goal
from scmlearn.learners import LEARNERS
from scmsweep.comparison.baseline_tasks import BaselineTask
from scmsweep.comparison.baselines import BASELINES, DEFAULT_BASELINES
from scmsweep.comparison.datasets import Dataset, Sources, list_datasets, without_several_labels
from scmsweep.comparison.methods import BEST, require_usable_name
from scmsweep.comparison.remembered import Remembered
from scmsweep.comparison.selectors import Selector, listed_selectors, usable_selectors
from scmsweep.configuration.checking import checked, unknown
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import Settings, merged, nested, over_remembered
from scmsweep.errors import InputError
from scmsweep.storage.documents import digest
from scmsweep.storage.old_formats.settings import old_resolutions

Estimators = Mapping[str, Any]  # the user's scikit-learn classifiers, by name


def _known_baseline(name: str) -> str:
    if name not in BASELINES:
        raise ValueError(unknown("baseline", name, BASELINES))
    return name


class CompareConfig(Record):
    repeats: Count = Field(10, ge=1, le=1000)
    test_fraction: Number = Field(0.5, gt=0, lt=1)
    selectors: Annotated[Any, AfterValidator(listed_selectors)] = None
    baselines: Annotated[
        tuple[Annotated[str, AfterValidator(_known_baseline)], ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
        AfterValidator(lambda names: tuple(dict.fromkeys(names))),
    ] = DEFAULT_BASELINES
    train_rows: Annotated[
        tuple[Annotated[Count, Field(ge=1)], ...],
        Field(max_length=100),
        BeforeValidator(lambda sizes: [sizes] if isinstance(sizes, int) else sizes),
        AfterValidator(lambda sizes: tuple(sorted(set(sizes)))),
    ] = ()
    data_dir: Path | None = None


@dataclass(frozen=True)
class ComparisonConfig:
    repeats: int
    train_rows: tuple[int, ...]
    selectors: dict[str, Selector]
    selectors_by_default: bool
    baselines: tuple[BaselineTask, ...]
    datasets: list[Dataset]
    shared: Settings  # [sweep], [grid] and the learners' own tables
    seed: int
    goal: Goal
    resolved: Settings  # the same, with every default
    identity: str  # a hash that stays when data sets, splits, selectors or baselines are added

    @classmethod
    def from_settings(
        cls,
        settings: Mapping[str, Any],
        data: Sources | None = None,
        estimators: Estimators | None = None,
        remembered: Remembered | None = None,
    ) -> Self:
        """`data` stands in for the settings' data sets."""
        remembered = remembered or Remembered()
        settings = over_remembered(settings, remembered.shared | {"compare": remembered.compare})
        shared = _shared(settings)
        defaults = Config.from_settings(shared)
        compare = checked(CompareConfig, shared.pop("compare", {}), "compare")
        shared.pop("data", None)
        baselines = [
            *map(BaselineTask.built_in, compare.baselines),
            *(_own_baseline(*each) for each in (estimators or {}).items()),
        ]
        return cls(
            repeats=compare.repeats,
            train_rows=compare.train_rows,
            selectors=usable_selectors(compare.selectors, defaults),
            selectors_by_default=compare.selectors is None,
            baselines=tuple(each.for_goal() if defaults.goal else each for each in baselines),
            datasets=list_datasets(
                settings, data, compare.test_fraction, compare.data_dir, remembered.data
            ),
            shared=shared,
            resolved={name: t for name, t in defaults.resolved().items() if name != "data"},
            seed=defaults.sweep.seed,
            goal=defaults.goal,
            identity=_identity(defaults.resolved(), compare),
        )

    def settled_by(self, runs: Sequence[Config]) -> Self:
        """A table can give its runs halves that the shared settings alone would not have."""
        if not self.selectors_by_default:
            return self
        fullest = max(runs, key=lambda run: run.sweep.halves or 0)
        return replace(self, selectors=usable_selectors(None, fullest))

    def run_settings(self, dataset: Dataset, repeat: int, train_rows: int | None) -> Settings:
        split = nested({"sweep.seed": self.seed + repeat, "data.train_rows": train_rows})
        return merged(self.shared, {"data": dataset.table}, split)


def old_identities(settings: Mapping[str, Any]) -> list[str]:
    """The `identity` that each older format gave these settings, if it could express them."""
    shared = _shared(settings)
    older = old_resolutions(shared, Config.from_settings(shared))
    compare = checked(CompareConfig, shared.get("compare", {}), "compare")
    return [_identity(resolved, compare) for resolved in older]


def _shared(settings: Mapping[str, Any]) -> Settings:
    return without_several_labels({k: v for k, v in settings.items() if k != "datasets"})


def _identity(resolved: Settings, compare: CompareConfig) -> str:
    return digest([resolved, compare.test_fraction])[:8]


def _own_baseline(name: str, estimator: Any) -> BaselineTask:
    from sklearn.base import clone

    require_usable_name("baseline", name)
    if name in (*BASELINES, *LEARNERS, BEST):
        raise InputError(f'the name "{name}" is taken. Call your baseline something else.')
    if isinstance(estimator, type) or not all(
        hasattr(estimator, method) for method in ("get_params", "fit", "predict")
    ):
        raise InputError(
            f'the baseline "{name}" must be a scikit-learn classifier, such as GaussianNB().'
        )
    try:
        return BaselineTask.of_user(name, clone(estimator))
    except (AttributeError, RuntimeError, TypeError) as error:
        raise InputError(f'scikit-learn cannot clone the baseline "{name}": {error}') from error
