"""What a model's settings, or else its training file, say of its columns."""

import re
from collections.abc import Iterable
from typing import Any

from scmlearn.basics.wording import written
from scmlearn.forms.legend import Legend
from scmlearn.learners.points import Points, PointsSettings
from scmsweep.configuration.config import DataConfig
from scmsweep.storage.provenance import Provenance

# Stata and SPSS have no field for a unit, so people end the title with it: "Weight (kg)". It is
# one or two words, and not a key such as "1=male" or a range such as "0-10".
_WORD = r"[^\s()\[\]=,;:]{1,15}"
_WITH_UNIT = re.compile(rf"(.*\S)\s+[(\[]((?![-\d.]+[\s)\]]){_WORD}(?: {_WORD})?)[)\]]")


def legend_of(training: Provenance, columns: Iterable[str]) -> Legend:
    data = DataConfig.model_validate(training.config["data"])
    points = PointsSettings.model_validate(training.config.get(Points.section, {}))
    schema, about = training.input, {}
    for name in columns:
        title, unit = " ".join(schema.titles.get(name, "").split()), ""
        if schema.features.get(name) == "numeric" and (parts := _WITH_UNIT.fullmatch(title)):
            title, unit = parts.groups()
        about[name] = points.about(
            name,
            title=data.titles.get(name, title),
            unit=data.units.get(name, unit),
            range=data.ranges.get(name),
            order=data.ordered.get(name, points.ordered.get(name, ())),
        )
    return Legend(about, [each for each in training.preprocessing.features if each.name in about])


def settings_for(legend: Legend) -> dict[str, Any]:
    """The settings from which `legend_of` gives this legend."""
    settings: dict[str, Any] = {}
    for name, about in legend.columns.items():
        said = {
            ("data", "titles"): about.title,
            ("data", "units"): about.unit,
            ("data", "ranges"): list(about.range or ()),
            ("data", "ordered"): list(about.order),
            (Points.section, "codes"): {written(code): text for code, text in about.codes.items()},
        }
        for (section, key), value in said.items():
            if value:
                settings.setdefault(section, {}).setdefault(key, {})[name] = value
    return settings
