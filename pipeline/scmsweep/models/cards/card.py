"""What a card says, and the form, the classes and the way of reading that this amounts to."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, StrictFloat, StrictInt, model_validator

from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import CategoricalFeature, NumericFeature, Preprocessing
from scmlearn.fitted import Fitted
from scmlearn.forms import ClassTallies, RiskCard
from scmlearn.forms.legend import About, Legend
from scmlearn.forms.risk_card import MOST_CUTOFFS
from scmlearn.forms.tally import Item
from scmsweep.configuration.checking import checked
from scmsweep.configuration.settings import merged
from scmsweep.models.cards.entries import Entry, Name, points_of
from scmsweep.models.cards.originals import Originals
from scmsweep.reading import (
    AnyClasses,
    Classes,
    Kind,
    ManyClasses,
    Schema,
    Text,
    Texts,
    class_key,
    class_order,
    is_missing,
    name_key,
)
from scmsweep.storage.documents import digest

DEFAULT_DELTA = 0.05
TODAYS_READER = {"corrected": True, "edition": 3}
Total = Annotated[StrictInt, Field(ge=-(10**9), le=10**9)]
_FOR_TWO = ("positive", "negative", "cutoff", "tiers", "cutoffs")
_FOR_MORE = ("classes", "other_classes", "start")


class Card(Record):
    """Its fields are the keys of the TOML file, which docs/editing-cards.md describes."""

    label: Name
    positive: Texts = ()
    negative: Text | None = None
    cutoff: Total | None = None  # a total of this or more is positive
    tiers: tuple[Total, ...] = Field((), max_length=100)
    cutoffs: tuple[Total, ...] = ()
    classes: Texts = ()
    other_classes: Texts = ()  # which it never gives
    start: Any = None
    group: Name | None = None
    delta: StrictFloat = Field(DEFAULT_DELTA, ge=1e-100, lt=1)
    points: tuple[Entry, ...] = Field(max_length=2000)
    reading: dict[str, Any] = Field(default_factory=dict)  # fields of a `Schema`
    original: Originals = Originals()

    @model_validator(mode="after")
    def _has_two_classes_or_more(self) -> Self:
        foreign = _FOR_TWO if self.classes else _FOR_MORE
        if extra := [key for key in foreign if key in self.model_fields_set]:
            raise ValueError(
                f"{extra[0]} is for a card {'of two' if self.classes else 'with'} classes"
            )
        names = [*self.classes, *self.other_classes, *self.positive, *filter(None, [self.negative])]
        if len(set(map(class_key, names))) < len(names) or not all(map(str.strip, names)):
            raise ValueError("each class needs a name of its own")
        if self.classes:
            if len(self.classes) < 2 or len(names) < 3:
                raise ValueError("classes is for three or more. For two, give positive and cutoff")
            points_of(self.start, self.width, "start")
        elif not self.positive or self.cutoff is None:
            raise ValueError(f"{'cutoff' if self.positive else 'positive'} is missing")
        for key in ("tiers", "cutoffs"):
            for low, high in pairwise(getattr(self, key)):
                if low >= high:
                    raise ValueError(f"{key} must rise, and {high} follows {low}")
        if len({self.cutoff, *self.cutoffs}) > MOST_CUTOFFS:
            raise ValueError(f"cutoffs may have at most {MOST_CUTOFFS}, counting the cutoff in use")
        return self

    @property
    def width(self) -> int:
        """How many numbers make up a line's points."""
        return len(self.classes) or 1

    @property
    def document(self) -> dict[str, Any]:
        """As its file has it."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def sha256(self) -> str:
        """Of what it says. Comments and layout have no part in it."""
        return digest(self.document)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return dict(pair for entry in self.points for pair in entry.kinds)

    @cached_property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for entry in self.points for item in entry.items(self.width))

    @cached_property
    def own_classes(self) -> AnyClasses:
        if self.classes:
            names = sorted([*self.classes, *self.other_classes], key=class_order)
            return ManyClasses(names=tuple(names))
        pooled = self.positive if len(self.positive) > 1 else ()
        rest = f"neither {' nor '.join(pooled)}" if pooled else f"not {self.positive[0]}"
        return Classes(
            positive=" or ".join(self.positive),
            negative=self.negative or rest,
            reason="given",
            against_rest=not self.negative,
            pooled=pooled,
        )

    @cached_property
    def fitted(self) -> Fitted:
        names = self.own_classes.names
        if self.cutoff is None:
            tallies = ClassTallies(items=self.items, start=points_of(self.start, self.width, ""))
            return Fitted(tallies, tuple(map(names.index, self.classes)), len(names))
        cutoffs = tuple(sorted({self.cutoff, *self.cutoffs}))
        form = RiskCard(items=self.items, cutoff=self.cutoff - 1, tiers=self.tiers, cutoffs=cutoffs)
        return Fitted(form, (0, 1), 2)

    @cached_property
    def input(self) -> Schema:
        """Raise InputError if [reading] is wrong. What the card names is never taken as missing."""
        order = {name: place for place, name in enumerate(self._declared.columns)}
        own = {
            "features": dict(sorted(self.kinds.items(), key=lambda pair: order.get(pair[0], 0))),
            "literal_categories": self._declared.literal_categories
            | {
                name: literal
                for name in self.kinds
                if (literal := _spelt_as_missing(self._categories(name)))
            },
            "literal_labels": self._declared.literal_labels
            or _spelt_as_missing(self.own_classes.names),
        }
        return self._declared.model_copy(update=own)

    @cached_property
    def preprocessing(self) -> Preprocessing:
        """A card scales and fills nothing. This lists its columns, and the categories it names."""
        features = (
            NumericFeature(name=name, low=0, span=1, fill=0)
            if kind == "numeric"
            else CategoricalFeature(name=name, categories=self._categories(name))
            for name, kind in self.input.features.items()
        )
        return Preprocessing(features=tuple(features))

    @cached_property
    def legend(self) -> Legend:
        said: dict[str, dict[str, Any]] = {}
        for name, fields in (pair for entry in self.points for pair in entry.descriptions()):
            said.setdefault(name, {}).update(fields)
        return Legend({name: About(**fields) for name, fields in said.items()})

    def reading_also(self, reading: dict[str, Any]) -> Self:
        """The same card with these fields of [reading] too. Lists of missing values are joined."""
        own, fields = self._declared, merged(self.reading, reading)
        if own.missing:
            fields["missing"] = list(dict.fromkeys([*own.missing, *fields["missing"]]))
        for name, codes in own.missing_by_column.items():
            by_column = fields["missing_by_column"]
            by_column[name] = list(dict.fromkeys([*codes, *by_column[name]]))
        return self.model_validate(self.document | {"reading": fields})

    def conflicts(self) -> Iterator[tuple[int, str]]:
        """Each entry, by its place, that asks about a column as it may not, and why."""
        first: dict[str, Kind] = {}
        for place, entry in enumerate(self.points):
            for name, kind in entry.kinds:
                if name_key(name) in map(name_key, filter(None, [self.label, self.group])):
                    yield place, f'"{name}" is the label or the group, so it cannot score'
                if first.setdefault(name, kind) != kind:
                    yield place, f'"{name}" is taken both as numbers and as categories'

    @cached_property
    def _declared(self) -> Schema:
        own = {"label": self.label, "features": {}}
        return checked(Schema, TODAYS_READER | _for_schema(self.reading) | own, "reading")

    def _categories(self, column: str) -> tuple[str, ...]:
        asked = (each for item in self.items for each in item.conditions if each.column == column)
        return tuple(sorted({name for each in asked for name in each.categories}))


def _spelt_as_missing(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if name and is_missing(name, ()))


def _for_schema(reading: dict[str, Any]) -> dict[str, Any]:
    """A person writes the code for missing -999 as a number, where a `Schema` has its text."""

    def spelt(codes: object) -> object:
        if isinstance(codes, dict):
            return {name: spelt(each) for name, each in codes.items()}
        return list(map(str, codes)) if isinstance(codes, list) else codes

    return reading | {
        key: spelt(reading[key]) for key in {"missing", "missing_by_column"} & set(reading)
    }


def with_open_ends(value: Any) -> Any:
    """TOML has no null, so a range's open end is ±inf there. This is the way back."""
    if isinstance(value, dict):
        return {key: with_open_ends(each) for key, each in value.items()}
    if isinstance(value, list):
        return [None if each in (math.inf, -math.inf) else each for each in value]
    return value
