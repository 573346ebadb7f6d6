"""One run's checked configuration."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Annotated, Any, Literal, Self, cast

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    model_validator,
)

from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.certificates.goals import Aim, Goal
from scmlearn.claims import CLAIMS
from scmlearn.data.preprocessing import Declarations, Scaling
from scmlearn.learners import LEARNERS
from scmlearn.learners.points import Points
from scmlearn.learners.points.settings import Orders, PointsSettings
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.ranking import RISK_LEARNER, RISK_SEARCH, RISK_SEARCHES
from scmlearn.learners.wide import PACKED_LEARNERS
from scmlearn.search.problem import DEFAULT_HALVES, Protocol
from scmsweep.configuration.checking import checked, unknown
from scmsweep.configuration.outside import OUTSIDE, OutsideLearner, adapted, with_classes
from scmsweep.configuration.settings import Settings, merged
from scmsweep.configuration.versions import Versions
from scmsweep.errors import InputError
from scmsweep.reading import ReadOptions, builtin

QUICK_LEARNERS = ("scorecard", "points", "tree")
# By the least number of rows. With many rows, one half is much like another.
QUICK_HALVES = {10_000: 2, 5000: 4, 0: DEFAULT_HALVES}
PATH_KEYS = {"path", "test", "labels"}
Kinds = Mapping[str, type[AnyLearner]]  # the classes of learners, by name
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
Unit = Annotated[str, StringConstraints(strip_whitespace=True, max_length=30)]


def _two_ends(value: object) -> object:
    if not isinstance(value, Sized) or len(value) != 2:
        raise ValueError("it must be [lowest, highest]")
    return value


class DataConfig(ReadOptions):
    model_config = ConfigDict(allow_inf_nan=False)

    path: str | None = Field(None, description="the table, relative to the sweep file")
    test: str | None = Field(None, description="a second table, of test rows")
    test_fraction: Number = Field(
        0.0, ge=0, lt=1, description="the share of rows held out; a certificate needs none"
    )
    test_rows: Count | None = Field(None, ge=0, description="the number held out, instead")
    train_rows: Count | None = Field(
        None, ge=1, description="use only this many of the other rows, drawn at random"
    )
    split: Literal["random", "suite", "risk-suite"] = Field(
        "random", description='"suite" and "risk-suite" draw the rows as those benchmarks do'
    )
    scaling: Scaling = Field(
        "reference", description='"reference", "declared", "none", or "train" (not certified)'
    )
    ranges: dict[str, Annotated[tuple[Number, Number], BeforeValidator(_two_ends)]] = Field(
        default_factory=dict, description="declared [lowest, highest] values of numeric columns"
    )
    ordered: Orders = Field(
        default_factory=dict, description="a column's categories, from the lowest to the highest"
    )
    titles: dict[str, Title] = Field(
        default_factory=dict, description="a column's name for people, in the printed model"
    )
    units: dict[str, Unit] = Field(default_factory=dict, description="a column's unit, as mg/dL")
    reference_rows: Count | None = Field(
        None, ge=1, description="rows set aside to fit the preprocessing; about 5% by default"
    )
    packed: StrictBool | None = Field(
        None, description="hold features of 0 and 1 as bits; by default, if there are many"
    )

    @model_validator(mode="after")
    def _one_source_of_test_rows(self) -> Self:
        if sum(map(bool, (self.test, self.test_fraction, self.test_rows))) > 1:
            raise ValueError("give only one of test, test_fraction and test_rows")
        return self


class SweepConfig(Record):
    learners: Axis[str] = Field(
        default_factory=lambda: tuple(LEARNERS), description="they share delta"
    )
    folds: Count = Field(5, ge=0, le=1000, description="for cross-validation; 0 gives bounds only")
    halves: Count | None = Field(
        None,
        ge=0,
        le=1000,
        description="random halves to train on, each certified on the other rows; by default 8, "
        'or 0 without folds or under "train" scaling',
    )
    delta: Number = Field(
        0.05, ge=1e-100, lt=1, description="the chance that some certificate of the run is false"
    )
    seed: Count = Field(0, ge=0, lt=2**63, description="draws the test rows, folds and the rest")
    quick: StrictBool = Field(
        False, description="train only on halves, by default with points, scorecard and tree"
    )

    @model_validator(mode="after")
    def _not_one_fold(self) -> Self:
        if self.folds == 1:
            raise ValueError("folds must be 2 or more, or 0 for no cross-validation")
        if self.quick and (self.halves == 0 or (self.folds and "folds" in self.model_fields_set)):
            raise ValueError(
                "a quick run trains only on halves, so folds must be 0 and halves must not. If the "
                "folder holds a full sweep, give another with --out"
            )
        return self


def section_types(kinds: Kinds = LEARNERS) -> dict[str, type[Record]]:
    return {learner.section: learner.settings_type for learner in kinds.values()}


@dataclass(frozen=True)
class Config:
    data: DataConfig
    sweep: SweepConfig
    sections: Mapping[str, Record]  # those of the run's learners
    goal: Goal
    versions: Versions
    halves_by_default: bool
    kinds: Kinds  # ours, and those from outside the package
    unheeded: tuple[str, ...] = ()  # what is asked of points, if that is not among the learners

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        if "datasets" in settings:
            raise InputError("[[datasets]] lists several data sets. Use `scmsweep compare`.")
        settings, outside = adapted(settings)
        kinds: Kinds = {**LEARNERS, **outside}
        types = section_types(kinds) | section_types()
        known = ["data", "sweep", "goal", *types, "versions", "compare"]
        tables: dict[str, type[BaseModel]] = {
            "data": DataConfig,
            "sweep": SweepConfig,
            "goal": Goal,
            **types,
        }
        for name in settings:
            if name not in known:
                for table, keys in tables.items():
                    if name in keys.model_fields:
                        raise InputError(f'the key "{name}" needs its table: {table}.{name}.')
                raise InputError(unknown("table of settings", name, known))
        _require_own_tables(settings)
        data = checked(DataConfig, _with_builtin_defaults(settings.get("data", {})), "data")
        sweep = checked(SweepConfig, settings.get("sweep", {}), "sweep")
        if strangers := [name for name in sweep.learners if name not in kinds]:
            raise InputError(f"sweep.learners: {unknown('learner', strangers[0], kinds)}")
        sections = {n: checked(t, settings.get(n, {}), n) for n, t in types.items()}
        points = cast(PointsSettings, sections[Points.section])
        points = points.model_copy(update={"ordered": points.ordered | data.ordered})
        sections[Points.section] = points
        used = [kinds[name].section for name in sweep.learners]
        goal = checked(Goal, settings.get("goal", {}), "goal")
        own = {name: sections[name] for name in used}
        versions = checked(Versions, settings.get("versions", {}), "versions")
        data = data.as_of(versions.reader).knowing(points.codes)
        unheeded = () if Points.section in own else points.given
        config = cls(data, sweep, own, goal, versions, sweep.halves is None, kinds, unheeded)
        return config.with_data()

    def with_data(self, **found: bool) -> Self:
        """The same settings, with keys of [data] that the table has decided."""
        data, sweep = self.data.model_copy(update=found), self.sweep
        if sweep.quick:
            sweep = sweep.model_copy(update={"folds": 0})
        if self.halves_by_default:
            wanted = (
                sweep.quick or data.columns_from_rows or (sweep.folds and data.scaling != "train")
            )
            sweep = sweep.model_copy(update={"halves": DEFAULT_HALVES if wanted else 0})
        return replace(self, data=data, sweep=sweep)

    def for_rows(self, rows: int) -> "Config":
        """With the defaults for so many rows. Without halves a run stays as the papers have it."""
        if self.sweep.quick:
            return self._quick_for(rows)
        thinner = {
            learner.section: settings
            for learner in self.learners
            if self.sweep.halves and (settings := learner.settings_for(rows)) != learner.settings
        }
        return replace(self, sections={**self.sections, **thinner})

    def _quick_for(self, rows: int) -> "Config":
        """A packed table has been left with the few learners that can take it."""
        config, sweep = self, self.sweep
        if self.halves_by_default:
            halves = next(count for least, count in QUICK_HALVES.items() if rows >= least)
            config = replace(self, sweep=sweep.model_copy(update={"halves": halves}))
        return config if "learners" in sweep.model_fields_set else config.keeping(QUICK_LEARNERS)

    def with_code(self, named: Sequence[str]) -> "Config":
        """The same settings, with the code of those outside learners that the user names."""
        tables = {name: section.model_dump() for name, section in self.sections.items()}
        _, outside = adapted(with_classes(tables | {"sweep": {"learners": list(named)}}))
        own = {
            kind.section: checked(kind.settings_type, tables.get(kind.section, {}), kind.section)
            for kind in outside.values()
        }
        return replace(self, kinds={**self.kinds, **outside}, sections={**self.sections, **own})

    def keeping(self, learners: Sequence[str]) -> "Config":
        """The same settings for fewer learners."""
        used = {self.kinds[name].section for name in learners}
        sweep = self.sweep.model_copy(update={"learners": tuple(learners)})
        return replace(
            self, sweep=sweep, sections={n: s for n, s in self.sections.items() if n in used}
        )

    def learner(self, name: str) -> AnyLearner:
        if name not in self.sweep.learners:
            raise InputError(unknown("learner in this run called", name, self.sweep.learners))
        learner = self.kinds[name]
        learner = PACKED_LEARNERS.get(name, learner) if self.data.packed else learner
        return learner(self.sections[learner.section])

    @property
    def learners(self) -> list[AnyLearner]:
        return [self.learner(name) for name in self.sweep.learners]

    @property
    def points(self) -> PointsSettings:
        """The defaults, if that learner is not among the run's."""
        return cast(PointsSettings, self.sections.get(Points.section) or PointsSettings())

    @property
    def outside(self) -> dict[str, OutsideLearner]:
        """Those of its learners that come from outside the package."""
        return {each.name: each for each in self.learners if isinstance(each, OutsideLearner)}

    @property
    def protocol(self) -> Protocol:
        data, sweep, searches = self.data, self.sweep, self._searches
        declarations = Declarations(data.scaling, data.ranges, data.categories)
        return Protocol(
            declarations,
            data.reference_rows,
            sweep.folds,
            sweep.delta,
            sweep.seed,
            sweep.halves or 0,
            self.goal,
            bool(data.columns_from_rows),
            searches | {name: searches[self._search_name(name)] for name in sweep.learners},
            self.versions.claims,
            adds_risk_score=any(CLAIMS[kind].aim is Aim.RISK for kind in self.versions.claims),
        )

    def _search_name(self, learner: str) -> str:
        return f"packed-{learner}" if self.data.packed and learner in PACKED_LEARNERS else learner

    @property
    def _searches(self) -> dict[str, int]:
        """The versions of its learners' searches, on packed tables too."""
        names = self.sweep.learners
        kinds = {name: self.kinds[name] for name in names} | {
            f"packed-{name}": PACKED_LEARNERS[name] for name in names if name in PACKED_LEARNERS
        }
        newest = {name: kind.search_version for name, kind in kinds.items()}
        newest |= {RISK_SEARCH: len(RISK_SEARCHES)} if RISK_LEARNER in names else {}
        return {name: self.versions.searches.get(name, last) for name, last in newest.items()}

    def resolved(self) -> Settings:
        """Every setting, as JSON. Paths are left out: the data's fingerprint stands for them."""
        outside = {n: each.description.model_dump(mode="json") for n, each in self.outside.items()}
        return {
            "data": self.data.model_dump(mode="json", exclude=PATH_KEYS),
            "sweep": self.sweep.model_dump(mode="json"),
            "goal": self.goal.model_dump(mode="json"),
            **{name: section.model_dump(mode="json") for name, section in self.sections.items()},
            "versions": self.versions.model_dump(mode="json") | {"searches": self._searches},
            **({OUTSIDE: outside} if outside else {}),
        }


def _require_own_tables(settings: Mapping[str, Any]) -> None:
    """[data] and [points] both speak of columns, and so are easily mixed up."""
    keys = {"data": DataConfig.model_fields, Points.section: PointsSettings.model_fields}
    for table, other in permutations(keys):
        given = settings.get(table)
        for key in given if isinstance(given, Mapping) else ():
            if key not in keys[table] and key in keys[other]:
                raise InputError(f'there is no key "{table}.{key}". Did you mean "{other}.{key}"?')


def _with_builtin_defaults(data: object) -> object:
    if not isinstance(data, Mapping) or data.get("path") != builtin.PATH:
        return data
    defaults: Settings = {} if "label" in data else {"label": builtin.LABEL}
    if data.get("label", builtin.LABEL) == builtin.LABEL:
        defaults["positive"] = builtin.POSITIVE
    if not {"test", "test_rows"} & set(data):
        defaults["test_fraction"] = 0.25
    return merged(defaults, data)
