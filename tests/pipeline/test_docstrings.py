"""`help()` lists every parameter and attribute of what `scmsweep` makes public."""

import dataclasses
import inspect

import pytest

import scmsweep
from tests.core.test_docstrings import listed

PUBLIC = {name: getattr(scmsweep, name) for name in scmsweep.__all__}
CLASSES = [c for c in PUBLIC.values() if inspect.isclass(c) and not issubclass(c, Exception)]


def members(cls):
    return {name: member for name, member in vars(cls).items() if not name.startswith("_")}


@pytest.mark.parametrize(
    "function",
    [
        each
        for each in (*PUBLIC.values(), *(m for cls in CLASSES for m in members(cls).values()))
        if inspect.isfunction(each)
    ],
    ids=lambda function: function.__qualname__,
)
def test_each_parameter_is_listed(function):
    assert function.__doc__
    if parameters := set(inspect.signature(function).parameters) - {"self"}:
        assert set(listed(function, "Parameters")) == parameters


@pytest.mark.parametrize("cls", CLASSES)
def test_each_attribute_is_listed(cls):
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    names = {field.name for field in fields if not field.name.startswith("_")}
    names |= {name for name, member in members(cls).items() if not callable(member)}
    assert set(listed(cls, "Attributes")) == names
