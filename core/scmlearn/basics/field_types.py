"""Field types for learners' settings."""

import math
import numbers
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

Item = TypeVar("Item")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | numbers.Real) else value


def _distinct(values: tuple[Item, ...]) -> tuple[Item, ...]:
    if not values:
        raise ValueError("it needs at least one value")
    if len(set(values)) < len(values):
        raise ValueError("it lists a value twice")
    return values


def _modest(penalty: float) -> float:
    if 1e100 < penalty < math.inf:
        raise ValueError("it must be at most 1e100, or inf")
    return penalty


def _no_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


# The values of one grid axis. A single value may stand without brackets.
Axis = Annotated[
    tuple[Item, ...], Field(max_length=1000), BeforeValidator(_listed), AfterValidator(_distinct)
]
Count = Annotated[int, BeforeValidator(_no_flag)]
Number = Annotated[float, BeforeValidator(_no_flag)]
# JSON has no infinity, so it is written as text.
Penalty = Annotated[
    float,
    Field(gt=0, allow_inf_nan=True),
    AfterValidator(_modest),
    BeforeValidator(_no_flag),
    PlainSerializer(lambda p: "inf" if math.isinf(p) else p, when_used="json"),
]
