"""`help()` lists every parameter and attribute of what `scmlearn` makes public."""

import inspect
import re

import pytest

import scmlearn
from scmlearn import bounds

ESTIMATORS = [getattr(scmlearn, name) for name in scmlearn.__all__ if name != "bounds"]


def listed(thing, section):
    """The names in a section of the docstring, each with the rest of its line."""
    text = re.search(rf"^{section}\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(thing), re.S | re.M)[1]
    return dict(re.findall(r"^(\w+) : (.+)\n    \S", text, re.M))


@pytest.mark.parametrize("thing", [*ESTIMATORS, *(getattr(bounds, n) for n in bounds.__all__)])
def test_each_parameter_is_listed_with_its_default(thing):
    found, parameters = listed(thing, "Parameters"), inspect.signature(thing).parameters
    assert set(found) == set(parameters)
    for name, parameter in parameters.items():
        if isinstance(parameter.default, str | float | int | None):
            assert found[name].replace('"', "").endswith(f"default={parameter.default}")


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_each_fitted_attribute_is_listed(estimator):
    fitted = estimator(v=1, halves=0).fit([[i] for i in range(80)], [0] * 40 + [1] * 40)
    found = {name for name in dir(fitted) if re.fullmatch(r"[a-z]\w*_", name)}
    assert set(listed(estimator, "Attributes")) == found | {"feature_names_in_"}
