"""The settings of tables of points, with what the user may know beforehand."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from scmlearn.basics.field_types import Axis, Count, Number
from scmlearn.basics.record import Record
from scmlearn.data.rows import RawRows

Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
MOST_LISTED = 100  # cuts, codes or ordered categories of one column


def _few(values: tuple[object, ...]) -> tuple[object, ...]:
    if len(values) > MOST_LISTED:
        raise ValueError(f"it lists {len(values)} values, and may list {MOST_LISTED}")
    return values


NumbersByColumn = dict[str, Annotated[Axis[Number], AfterValidator(_few)]]
Orders = dict[str, Annotated[Axis[str], AfterValidator(_few)]]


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
    cuts: NumbersByColumn = Field(default_factory=dict, description="a column's only allowed cuts")
    codes: NumbersByColumn = Field(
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

    def check(self, columns: RawRows, classes: int) -> None:
        """Raise ValueError if they do not suit these columns and this many classes."""
        is_text = dict(zip(columns.names, columns.categorical, strict=True))
        for key in ("ordered", "increasing", "decreasing", "include", "cuts", "codes"):
            for name in getattr(self, key):
                if fault := self._fault(key, name, is_text.get(name)):
                    table = "data" if key == "ordered" else "points"
                    raise ValueError(f'{table}.{key} names "{name}", {fault}')
        for key in ("increasing", "decreasing", "monotone", "least_share", "cuts", "codes"):
            if classes > 2 and getattr(self, key):
                raise ValueError(f"points.{key} needs two classes, and there are {classes}")

    def _fault(self, key: str, name: str, is_text: bool | None) -> str | None:
        if is_text is None:
            return "which is not a feature"
        if key == "ordered" and not is_text:
            return "which holds numbers, and those have their own order"
        if key in ("cuts", "codes") and is_text:
            return "which holds categories, not numbers"
        if key in ("increasing", "decreasing") and is_text and name not in self.ordered:
            return "whose categories have no order. Give them one in data.ordered"
        return None
