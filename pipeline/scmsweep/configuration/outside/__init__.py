"""Learners from outside the package.

A run stores a `Description` of each, and its classifiers with their forms. So a folder opens, and a
model predicts, without the learner's code. Only training, and training again to verify, need it.

Code enters as a class in `sweep.learners`, which no stored file can hold. `with_classes` imports
the classes that the user has named, and must be called before any remembered setting is added.
"""

from collections.abc import Mapping
from typing import Any

from scmlearn.learners import LEARNERS
from scmsweep.configuration.checking import checked
from scmsweep.configuration.outside.adapter import OutsideLearner, adapter
from scmsweep.configuration.outside.description import Description, described
from scmsweep.configuration.settings import Settings, merged
from scmsweep.configuration.user_code import imported
from scmsweep.errors import InputError

__all__ = ["OUTSIDE", "Description", "OutsideLearner", "adapted", "provisos", "with_classes"]

OUTSIDE = "outside"  # the table of settings that holds the descriptions, by name


def with_classes(given: Mapping[str, Any]) -> Settings:
    """The user's settings, with each module:Class of `sweep.learners` imported."""
    listed = _listed(given)
    classes = [imported("learner", x) if isinstance(x, str) and ":" in x else x for x in listed]
    for named, found in zip(listed, classes, strict=True):
        if found is not named and not isinstance(found, type):
            raise InputError(f"the learner {named} must be a class.")
    return dict(given) if classes == listed else merged(given, {"sweep": {"learners": classes}})


def adapted(settings: Mapping[str, Any]) -> tuple[Settings, dict[str, type[OutsideLearner]]]:
    """The settings with names in place of classes, and the outside learners by name."""
    stored, listed = settings.get(OUTSIDE, {}), _listed(settings)
    if not isinstance(stored, Mapping):
        raise InputError(f"{OUTSIDE} must be a table of keys.")
    descriptions = (checked(Description, each, OUTSIDE) for each in stored.values())
    learners = {each.name: adapter(each, None) for each in descriptions}
    names = []
    for each in listed:
        if isinstance(each, type):
            description = described(each, settings)
            learners[description.name] = adapter(description, each)
        names.append(description.name if isinstance(each, type) else each)
    plain = {name: table for name, table in settings.items() if name != OUTSIDE}
    return (plain if names == listed else merged(plain, {"sweep": {"learners": names}})), learners


def provisos(stored: Mapping[str, Any], learner: str) -> list[str]:
    """What the certificates of this learner of a stored run rest on. Nothing, if it is ours."""
    if learner in LEARNERS:
        return []
    outside = stored.get(OUTSIDE)
    description = outside.get(learner) if isinstance(outside, Mapping) else None
    return [] if description is None else [checked(Description, description, OUTSIDE).proviso]


def _listed(settings: Mapping[str, Any]) -> list[Any]:
    sweep = settings.get("sweep")
    learners = sweep.get("learners", ()) if isinstance(sweep, Mapping) else ()
    return list(learners) if isinstance(learners, list | tuple) else [learners]
