"""One `[[points]]` entry of a card: a column's bands, its categories, or joined conditions."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictFloat,
    model_validator,
)

from scmlearn.basics.record import Record
from scmlearn.basics.wording import counted, written
from scmlearn.forms.conditions import Condition, exactly, just_under
from scmlearn.forms.tally import Item
from scmlearn.learners.points.settings import Order
from scmsweep.configuration.config import Title, Unit
from scmsweep.reading import Kind, Texts, as_category

MOST_POINTS = 10_000
Points = tuple[int, ...]  # one number, or with more than two classes one for each
Name = Annotated[str, Field(min_length=1), AfterValidator(str.strip)]
Cuts = Annotated[
    tuple[StrictFloat, ...],
    Field(max_length=1000),
    BeforeValidator(lambda cuts: cuts if isinstance(cuts, list | tuple) else [cuts]),
]
_TESTS = ("at_least", "over", "at_most", "under", "one_of", "none_of", "is_missing")
_JOINED = 'Write {} = [{{ column = "a", over = 1 }}, {{ column = "b", under = 2 }}] and points = 1'
_INSTEAD = {
    "under": "For 1 point under 90, write at_least = [90] and points = [1, 0]",
    "at_most": "For 1 point at 60 or less, write over = [60] and points = [1, 0]",
    "one_of": "Give each its points, as in categories = { icu = 1 }",
    "none_of": "Write categories = { icu = 0 } and otherwise = 1",
    **dict.fromkeys(["is_missing", "or_missing"], "For a missing value, write missing = 1"),
    **dict.fromkeys(["or", "either", "any_of"], _JOINED.format("any")),
    **dict.fromkeys(["and", "both", "all_of"], _JOINED.format("all")),
}


class Described(Record):
    """What people are told of a column. It changes no total."""

    title: Title = ""
    unit: Unit = ""
    range: tuple[StrictFloat, StrictFloat] | None = None
    order: Order = ()
    code_names: dict[str, Title] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_rising_range(self) -> Self:
        if self.range and self.range[0] > self.range[1]:
            raise ValueError("range must be [lowest, highest]")
        return self

    @property
    def said(self) -> dict[str, Any]:
        """The fields of an `About` that it gives."""
        fields = {key: getattr(self, key) for key in ("title", "unit", "range", "order")}
        fields["codes"] = {_code(text): name for text, name in self.code_names.items()}
        return {key: value for key, value in fields.items() if value}


class Question(Described):
    """One of a joined item's conditions."""

    column: Name
    at_least: StrictFloat | None = None
    over: StrictFloat | None = None
    at_most: StrictFloat | None = None
    under: StrictFloat | None = None
    one_of: Texts | None = None
    none_of: Texts | None = None
    is_missing: StrictBool | None = None  # of a number. The missing category is "".
    or_missing: StrictBool = False

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (asked := sum(getattr(self, test) is not None for test in _TESTS)) != 1:
            way = ". For both, write two conditions on the column" if asked else ""
            raise ValueError(f"each condition needs just one of {', '.join(_TESTS)}{way}")
        if self.or_missing and self.condition.test not in (">", "<="):
            raise ValueError('or_missing goes with a cut. Among categories, "" is the missing one')
        return self

    @property
    def condition(self) -> Condition:
        if self.is_missing is not None:
            return Condition(column=self.column, test="missing" if self.is_missing else "present")
        if (names := self.none_of if self.one_of is None else self.one_of) is not None:
            listed = _one_of(self.column, names)
            return listed.negated() if self.one_of is None else listed
        inclusive = (just_under(cut) for cut in (self.at_least, self.under) if cut is not None)
        (cut,) = [*inclusive, *(cut for cut in (self.over, self.at_most) if cut is not None)]
        is_upper = self.at_most is not None or self.under is not None
        return Condition(
            column=self.column, test="<=" if is_upper else ">", cut=cut, if_missing=self.or_missing
        )


class Entry(Described):
    """Points are typed by `items`, since their shape follows from the card's classes."""

    column: Name | None = None
    at_least: Cuts = ()
    over: Cuts = ()
    all: tuple[Question, ...] = ()
    any: tuple[Question, ...] = Field((), max_length=20)
    points: Any = None
    categories: dict[str, Any] | None = None
    otherwise: Any = None
    missing: Any = None
    codes: dict[str, Any] = Field(default_factory=dict)  # their points, in place of their bands'

    @model_validator(mode="before")
    @classmethod
    def _is_not_a_condition(cls, given: object) -> object:
        """A condition's keys are easily taken for an entry's."""
        for key in given if isinstance(given, dict) else ():
            if way := _INSTEAD.get(key):
                raise ValueError(f"{key} is not a key of an entry. {way}")
        return given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = self.model_fields_set
        if self.all or self.any:
            kind = "all" if self.all else "any"
            needed, allowed = {kind, "points"}, set[str]()
        elif self.categories is not None:
            kind, needed = "categories", {"column", "categories"}
            allowed = {"title", "unit", "order", "otherwise", "missing"}
        else:
            kind, needed = "bands of a number", {"column", "points"}
            allowed = {
                "title",
                "unit",
                "range",
                "code_names",
                "at_least",
                "over",
                "missing",
                "codes",
            }
        if absent := sorted(needed - given):
            raise ValueError(f"{absent[0]} is missing")
        if extra := sorted(given - needed - allowed):
            raise ValueError(f"{extra[0]} does not go with {kind}")
        for key in ("at_least", "over"):
            for low, high in pairwise(getattr(self, key)):
                if low >= high:
                    raise ValueError(f"{key} must rise, and {written(high)} follows {written(low)}")
        return self

    @property
    def kinds(self) -> list[tuple[str, Kind]]:
        """Each column that it asks about, and how that must be read."""
        if self.column is not None:
            return [(self.column, "numeric" if self.categories is None else "categorical")]
        return [
            (each.column, "categorical" if each.condition.test in ("in", "not in") else "numeric")
            for each in self.all or self.any
        ]

    def descriptions(self) -> list[tuple[str, dict[str, Any]]]:
        """Each column, and the fields of its `About`. Raise ValueError at a mistake."""
        if self.column is None:
            return [(each.column, each.said) for each in self.all or self.any]
        codes = dict.fromkeys(map(_code, self.codes), "") | self.said.get("codes", {})
        return [(self.column, self.said | ({"codes": codes} if codes else {}))]

    def items(self, width: int) -> list[Item]:
        """`width` numbers make up a line's points. Raise ValueError at a mistake."""
        if self.column is None:
            points = points_of(self.points, width, "points")
            found = [Item(conditions=each, points=points) for each in self._ways_to_hold()]
        elif self.categories is None:
            found = list(self._band_items(self.column, width))
        else:
            found = list(self._category_items(self.column, self.categories, width))
        return [item for item in found if any(item.points)]

    def _ways_to_hold(self) -> list[tuple[Condition, ...]]:
        """No row meets two of them: of `any`, a condition counts only if the earlier ones fail."""
        asked = [each.condition for each in self.all or self.any]
        if self.all:
            return [tuple(asked)]
        return [(*map(Condition.negated, asked[:place]), each) for place, each in enumerate(asked)]

    def _band_items(self, column: str, width: int) -> Iterator[Item]:
        """A step for each cut, outwards from a band that scores nothing if there is one."""
        cuts = sorted({*map(just_under, self.at_least), *self.over})
        if not isinstance(self.points, list) or len(self.points) != len(cuts) + 1:
            raise ValueError(
                f"points must be a list of {len(cuts) + 1}, one for each band from the lowest up, "
                f"since at_least and over give {counted(len(cuts), 'cut')}. It is {self.points!r}. "
                "For 1 point over 7, say, write over = [7] and points = [0, 1]"
            )
        bands = [points_of(each, width, "points") for each in self.points]
        missing = points_of(self.missing, width, "missing")
        base = next((place for place, band in enumerate(bands) if not any(band)), 0)
        # A missing value takes the steps to a band with its points, or else has an item to itself.
        joins = missing in bands and not any(bands[base])
        twin = bands.index(missing) if joins else base
        yield _item(Condition(column=column, test="present"), bands[base])
        for place, cut in enumerate(cuts):
            rises = place >= base
            inner, outer = (place, place + 1) if rises else (place + 1, place)
            step = Condition(
                column=column,
                test=">" if rises else "<=",
                cut=cut,
                if_missing=twin >= outer if rises else twin <= outer,
            )
            yield _item(step, _less(bands[outer], bands[inner]))
        if not joins:
            yield _item(Condition(column=column, test="missing"), missing)
        for text, given in self.codes.items():
            own, code = points_of(given, width, f"codes.{text}"), _code(text)
            in_band = bands[bisect_left(cuts, code)]
            yield Item(conditions=exactly(column, code), points=_less(own, in_band))

    def _category_items(self, column: str, given: dict[str, Any], width: int) -> Iterator[Item]:
        named = {
            as_category(name): points_of(points, width, f"categories.{name}")
            for name, points in given.items()
        }
        if len(named) < len(given) or ("" in named and self.missing is not None):
            raise ValueError("two of its categories are spellings of the same one")
        if self.missing is not None:
            named[""] = points_of(self.missing, width, "missing")
        for points in dict.fromkeys(named.values()):
            yield _item(_one_of(column, [name for name in named if named[name] == points]), points)
        others = _one_of(column, list(named)).negated()
        yield _item(others, points_of(self.otherwise, width, "otherwise"))


def points_of(given: object, width: int, key: str) -> Points:
    """None stands for no points. Raise ValueError unless it is `width` whole numbers."""
    if given is None:
        return (0,) * width
    numbers: list[Any] = given if width > 1 and isinstance(given, list) else [given]
    if len(numbers) != width:
        raise ValueError(f"{key} has {given!r} where each of the {width} classes needs a number")
    for number in numbers:
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise ValueError(f"{key} has {number!r} where a whole number belongs")
        if number % 1 or abs(number) > MOST_POINTS:
            raise ValueError(
                f"{key} has {number!r}, and points are whole numbers of at most {MOST_POINTS:,}. "
                "Scale all the points and cut-offs alike"
            )
    return tuple(map(int, numbers))


def _code(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(code := float(text)):
            return code
    raise ValueError(f'the code "{text}" must be a number')


def _one_of(column: str, names: Sequence[str]) -> Condition:
    return Condition(column=column, test="in", categories=tuple(sorted(map(as_category, names))))


def _less(points: Points, other: Points) -> Points:
    return tuple(np.subtract(points, other).tolist())


def _item(condition: Condition, points: Points) -> Item:
    return Item(conditions=(condition,), points=points)
