"""A comparison's checked settings: `[compare]`, and a run's settings for each data set."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.learners import LEARNERS
from scmlearn.search.selectors import ByBound
from scmsweep.comparison.baseline_tasks import BaselineTask
from scmsweep.comparison.baselines import BASELINES, DEFAULT_BASELINES
from scmsweep.comparison.datasets import Dataset, Sources, list_datasets
from scmsweep.comparison.methods import BEST
from scmsweep.comparison.remembered import Remembered
from scmsweep.configuration.checking import checked, unknown
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import Settings, merged, nested, over_remembered
from scmsweep.errors import InputError
from scmsweep.results.user_selectors import UserScore, parse_selector, selector_name
from scmsweep.storage.documents import digest
from scmsweep.storage.old_formats.settings import old_resolutions

Selector = str | UserScore
Estimators = Mapping[str, Any]  # the user's scikit-learn classifiers, by name


def _known_baseline(name: str) -> str:
    if name not in BASELINES:
        raise ValueError(unknown("baseline", name, BASELINES))
    return name


def _name_or_function(selector: object) -> object:
    if not (isinstance(selector, str) or callable(selector)):
        raise ValueError('it must be a selector\'s name, such as "bound"')
    return selector


class CompareConfig(Record):
    repeats: Count = Field(10, ge=1, le=1000)
    test_fraction: Number = Field(0.5, gt=0, lt=1)
    selectors: Axis[Annotated[Any, BeforeValidator(_name_or_function)]] | None = None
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
    baselines: tuple[BaselineTask, ...]
    datasets: list[Dataset]
    shared: Settings  # [sweep], [grid] and the learners' own tables
    seed: int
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
        shared = {key: value for key, value in settings.items() if key != "datasets"}
        defaults = Config.from_settings(shared)
        compare = checked(CompareConfig, shared.pop("compare", {}), "compare")
        shared.pop("data", None)
        return cls(
            repeats=compare.repeats,
            train_rows=compare.train_rows,
            selectors=_selectors(compare, defaults),
            baselines=(
                *map(BaselineTask.built_in, compare.baselines),
                *(_own_baseline(*each) for each in (estimators or {}).items()),
            ),
            datasets=list_datasets(
                settings, data, compare.test_fraction, compare.data_dir, remembered.data
            ),
            shared=shared,
            resolved={name: t for name, t in defaults.resolved().items() if name != "data"},
            seed=defaults.sweep.seed,
            identity=_identity(defaults.resolved(), compare),
        )

    def run_settings(self, dataset: Dataset, repeat: int, train_rows: int | None) -> Settings:
        split = nested({"sweep.seed": self.seed + repeat, "data.train_rows": train_rows})
        return merged(self.shared, {"data": dataset.table}, split)


def old_identities(settings: Mapping[str, Any]) -> list[str]:
    """The `identity` that each older format gave these settings, if it could express them."""
    shared = {key: value for key, value in settings.items() if key != "datasets"}
    older = old_resolutions(shared, Config.from_settings(shared))
    compare = checked(CompareConfig, shared.get("compare", {}), "compare")
    return [_identity(resolved, compare) for resolved in older]


def _identity(resolved: Settings, compare: CompareConfig) -> str:
    return digest([resolved, compare.test_fraction])[:8]


def _own_baseline(name: object, estimator: Any) -> BaselineTask:
    from sklearn.base import clone

    if not isinstance(name, str) or not 0 < len(name) <= 100 or "/" in name:
        raise InputError(f"a baseline's name is 1 to 100 characters with no /, and not {name!r}.")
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


def _selectors(compare: CompareConfig, run: Config) -> dict[str, Selector]:
    if compare.selectors is None:
        usual = {
            "goal": bool(run.goal),
            "certificate": run.sweep.halves,
            "bound": True,
            "cv": run.sweep.folds,
        }
        return {name: name for name, applies in usual.items() if applies}
    selectors: dict[str, Selector] = {}
    for selector in compare.selectors:
        parsed = parse_selector(selector)
        if parsed.needs_folds and not run.sweep.folds:
            raise InputError(f"the selector {selector} needs folds, and sweep.folds is 0.")
        if parsed.needs_goal and not run.goal:
            raise InputError(f"the selector {selector} needs a goal, such as --min-sensitivity.")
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
