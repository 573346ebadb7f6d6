"""A commented sweep file, written from the settings' own defaults and descriptions."""

import json

from pydantic import BaseModel

from scmlearn.certificates.goals import Goal
from scmsweep.configuration.config import DataConfig, SweepConfig, section_types
from scmsweep.reading import builtin

_HEADING = f"""\
# A sweep file: run it with `scmsweep run FILE`. Each "# key = value" shows a default.
# Settle it before you look at results: each further try spends delta again.

[data]
# Your table, relative to this file, and its label column.
path = "{builtin.PATH}"
label = "{builtin.LABEL}"
"""


def sweep_template() -> str:
    sections: dict[str, type[BaseModel]] = {"sweep": SweepConfig, "goal": Goal, **section_types()}
    return "\n".join(
        [
            _HEADING + _keys(DataConfig, skip=("path", "label")),
            *(f"[{name}]\n{_keys(section)}" for name, section in sections.items()),
        ]
    )


def _keys(section: type[BaseModel], skip: tuple[str, ...] = ()) -> str:
    text = ""
    for name, default in section().model_dump(mode="json", exclude=set(skip)).items():
        value = "…" if default is None else json.dumps(default).replace('"inf"', "inf")
        about = (section.model_fields[name].description or "").rstrip(".")
        text += f"## {about}\n# {name} = {value}\n"
    return text
