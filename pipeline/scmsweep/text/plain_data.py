"""A result as the lists, dicts and numbers that JSON has."""

import dataclasses
import math
from typing import Any


def plain_data(value: object) -> Any:
    """A dataclass becomes its public fields, and ∞ becomes "inf"."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.name[0] != "_"]
        return {name: plain_data(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain_data, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
