"""Settings that a run folder remembers, so that it resumes although the defaults have changed."""

from collections.abc import Mapping
from typing import Any

from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import Settings

# What format version 1 knew. Its default folders are named by a hash of just these.
_FIRST_LEARNERS = ["scm2", "scm1", "ivm", "stumps", "scorecard"]
_FIRST_KEYS = {
    "data": "label positive drop keep categorical numeric group format encoding separator decimal "
    "header sheet missing test_fraction test_rows scaling ranges categories reference_rows",
    "sweep": "learners folds delta seed",
    "grid": "kind metric p v l_star radius_steps radius_max max_centers",
    "ivm": "kernels v",
    "scorecard": "balance v beam",
}


def over_remembered(given: Mapping[str, Any], remembered: Mapping[str, Any]) -> Settings:
    """A key that the user did not give takes the remembered value."""
    settings = dict(given)
    for section, keys in remembered.items():
        if isinstance(own := given.get(section, {}), Mapping):
            settings[section] = {**keys, **own}
    return settings


def with_first_defaults(given: Mapping[str, Any]) -> Settings:
    return over_remembered(given, {"sweep": {"learners": _FIRST_LEARNERS, "halves": 0}})


def as_first_resolved(config: Config) -> Settings | None:
    """`config.resolved()` as format version 1 wrote it, or None if that could not express it."""
    resolved, first = config.resolved(), {}
    defaults = Config.from_settings(with_first_defaults({})).resolved()
    for section, values in resolved.items():
        known = _FIRST_KEYS.get(section, "").split()
        if any(v != defaults.get(section, {}).get(k) for k, v in values.items() if k not in known):
            return None
        if known:
            first[section] = {key: values[key] for key in known}
    return first
