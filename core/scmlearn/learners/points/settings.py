"""The settings of tables of points, with what the user may know beforehand."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    TypeAdapter,
    WrapValidator,
    model_validator,
)

from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.basics.wording import nearest_name
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import just_under
from scmlearn.forms.legend import About

Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
MOST_LISTED = 100  # cuts, codes or ordered categories of one column
_KNOWLEDGE = (
    "increasing",
    "decreasing",
    "include",
    "monotone",
    "least_share",
    "cuts",
    "codes",
    "ordered",
)


def _setting(key: str) -> str:
    return f"{'data' if key == 'ordered' else 'points'}.{key}"


def _few(values: tuple[object, ...]) -> tuple[object, ...]:
    if len(values) > MOST_LISTED:
        raise ValueError(f"it lists {len(values)} values, and may list {MOST_LISTED}")
    return values


Numbers = Annotated[Axis[Annotated[Number, Field(allow_inf_nan=False)]], AfterValidator(_few)]


def _as_cuts(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    if set(value) - {"at_least", "over"}:
        raise ValueError("it must be a list, or a table with at_least = [...] or over = [...]")
    cuts = TypeAdapter(dict[str, Numbers]).validate_python(value)
    return sorted([*cuts.get("over", ()), *map(just_under, cuts.get("at_least", ()))])


def _list_or_names(value: object, _: object) -> object:
    """Try just the form that was given, so that an error does not list both."""
    if not isinstance(value, Mapping):
        return TypeAdapter(Numbers).validate_python(value)
    if not all(isinstance(name, str) for name in value.values()):
        raise ValueError('it must be a list, or a table of names such as { "-8" = "no record" }')
    return dict(zip(TypeAdapter(Numbers).validate_python(list(value)), value.values(), strict=True))


def _as_category(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _as_several(order: object) -> object:
    """One category has no order, so a lone text is a list that lacks its brackets."""
    return [name.strip() for name in order.split(",")] if isinstance(order, str) else order


Cuts = dict[str, Annotated[Numbers, BeforeValidator(_as_cuts)]]
Codes = dict[str, Annotated[tuple[float, ...] | dict[float, str], WrapValidator(_list_or_names)]]
Category = Annotated[str, BeforeValidator(_as_category)]
Order = Annotated[Axis[Category], BeforeValidator(_as_several), AfterValidator(_few)]
Orders = dict[str, Order]


class PointsSettings(Record):
    v: Count = Field(20, ge=1, le=100, description="every size from 1 to v conditions")
    joined: Count = Field(3, ge=1, le=3, description="the most conditions that one item may join")
    increasing: Names = Field((), description="columns whose points may only rise")
    decreasing: Names = Field((), description="columns whose points may only fall")
    include: Names = Field((), description="columns that must appear")
    monotone: StrictBool = Field(False, description="each column's points only rise or only fall")
    least_share: Number = Field(
        0.0, ge=0, le=0.5, description="the least share of the training rows in a band"
    )
    cuts: Cuts = Field(default_factory=dict, description="a column's only allowed cuts")
    codes: Codes = Field(
        default_factory=dict, description="a column's numbers that are no measurements, such as -8"
    )
    ordered: Orders = Field(default_factory=dict, description="as data.ordered, which is added")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if both := sorted(set(self.increasing) & set(self.decreasing)):
            raise ValueError(f'"{both[0]}" is both increasing and decreasing')
        if len(set(self.include)) > self.v:
            raise ValueError(f"include names {len(set(self.include))} columns, and v is {self.v}")
        return self

    @property
    def directions(self) -> dict[str, int]:
        return dict.fromkeys(self.increasing, 1) | dict.fromkeys(self.decreasing, -1)

    @property
    def shapes_bands(self) -> bool:
        """Whether a setting is in use that only the search in `learners.ranking` obeys."""
        return bool(self.monotone or self.least_share or self.cuts or self.codes or self.ordered)

    @property
    def given(self) -> tuple[str, ...]:
        """The settings in use that state what the user knows."""
        return tuple(_setting(key) for key in _KNOWLEDGE if getattr(self, key))

    def about(self, column: str, **more: Any) -> About:
        """What they say of a column, for the printed card."""
        codes = self.codes.get(column, ())
        named = codes if isinstance(codes, dict) else dict.fromkeys(codes, "")
        return About(**{"order": self.ordered.get(column, ()), "codes": named} | more)

    def check(self, columns: RawRows, classes: int) -> None:
        """Raise ValueError if they do not suit these columns and this many classes."""
        is_text = dict(zip(columns.names, columns.categorical, strict=True))
        for key in ("ordered", "increasing", "decreasing", "include", "cuts", "codes"):
            for name in getattr(self, key):
                if fault := self._fault(key, name, is_text.get(name)):
                    like = "" if name in is_text else nearest_name(name, is_text)
                    raise ValueError(f'{_setting(key)} names "{name}", {fault}{like}')
        for key in _KNOWLEDGE:
            if classes > 2 and key != "include" and getattr(self, key):
                raise ValueError(f"{_setting(key)} needs two classes, and there are {classes}")

    def _fault(self, key: str, name: str, is_text: bool | None) -> str | None:
        if is_text is None:
            return "which is not a feature"
        if key == "ordered" and not is_text:
            return "which holds numbers. If they stand for categories, name it in data.categorical"
        if key in ("cuts", "codes") and is_text:
            return "which holds categories, not numbers"
        if key in ("increasing", "decreasing") and is_text and name not in self.ordered:
            return "whose categories have no order. Give them one in data.ordered"
        return None
