"""The command that repeats one row of the results, from the data up."""

import json
import shlex
from collections.abc import Mapping
from typing import Any

from scmlearn.learners.protocol import AnyLearner
from scmsweep.comparison.baselines import BASELINES
from scmsweep.comparison.methods import BASELINE
from scmsweep.comparison.planning import PlannedRun
from scmsweep.comparison.selectors import Selector
from scmsweep.configuration.config import PATH_KEYS, Config
from scmsweep.configuration.outside import OUTSIDE, OutsideLearner

# These are always given, since their defaults depend on other settings or may change.
_ALWAYS_GIVEN = ("learners", "halves", "seed")


class Repeater:
    """Writes the commands of one run."""

    def __init__(self, run: PlannedRun, selectors: Mapping[str, Selector]) -> None:
        config = run.sweep.config
        self._selectors, self._dataset = selectors, run.listed.dataset
        self._out = f"comparisons/repeat-{run.sweep.manifest.run_id}"
        self._path = config.data.path
        self._learners = [_source(learner) for learner in config.learners]
        self._settings = _own_settings(config, run.known_rows) | {"compare.repeats": 1}

    def command(self, learner: str, selector: str) -> str:
        """A shell's line. If it needs a Python object, then a call with ... in that one's place."""
        baselines = [learner] if selector == BASELINE else []
        by = "bound" if baselines else self._selectors[selector]
        importable = None not in self._learners
        settings = self._settings | {
            "sweep.learners": self._learners if importable else None,
            "compare.selectors": [by] if isinstance(by, str) else None,
            "compare.baselines": [name for name in baselines if name in BASELINES],
        }
        objects = {
            "data": self._dataset if self._path is None else None,
            "selectors": None if isinstance(by, str) else selector,
            "baselines": next((name for name in baselines if name not in BASELINES), None),
        }
        settings = {key: value for key, value in settings.items() if value is not None}
        if importable and not any(objects.values()):
            sets = [word for key, v in settings.items() for word in ("--set", f"{key}={_toml(v)}")]
            words = ["compare", "--data", str(self._path), *sets, "--out", self._out]
            return shlex.join(["scmsweep", *words])
        arguments = {"data": repr(self._path)}
        arguments |= {key: f"{{{name!r}: ...}}" for key, name in objects.items() if name}
        if not importable:
            listed = (repr(each) if each else "..." for each in self._learners)
            arguments["learners"] = f"[{', '.join(listed)}]"
        arguments |= {"settings": repr(settings), "out": repr(self._out)}
        return f"scmsweep.compare({', '.join(f'{k}={v}' for k, v in arguments.items())})"


def _source(learner: AnyLearner) -> str | None:
    """How a command names it. None for a class of a script or a function, which has no address."""
    if not isinstance(learner, OutsideLearner):
        return learner.name
    module, _, name = learner.description.source.partition(":")
    return learner.description.source if module != "__main__" and name.isidentifier() else None


def _own_settings(config: Config, rows: int) -> dict[str, Any]:
    """The run's settings that are not the defaults, by their dotted keys."""
    resolved = config.resolved()
    always = {key: resolved["sweep"][key] for key in _ALWAYS_GIVEN}
    plain = Config.from_settings({"sweep": always, OUTSIDE: resolved.pop(OUTSIDE, {})})
    defaults = [plain.resolved(), plain.for_rows(rows).resolved()]
    files = config.data.model_dump(include=PATH_KEYS - {"path"})
    return {f"data.{key}": files[key] for key in sorted(files)} | {
        f"{section}.{key}": value
        for section, table in resolved.items()
        for key, value in table.items()
        if (section == "sweep" and key in _ALWAYS_GIVEN)
        or any(value != each[section].get(key) for each in defaults)
    }


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(v)}" for key, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
