"""The settings that old formats knew, and what they did where a key has been added since."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from scmsweep.configuration.config import PATH_KEYS, Config
from scmsweep.configuration.settings import Settings, merged, over_remembered

OLD_PACKED_LEARNERS = ("stumps", "tree")
_SEARCHES = (
    "scm2 scm1 ivm stumps scorecard points tree risk packed-stumps packed-points packed-tree"
)
_SECOND_DEFAULTS: Settings = {
    "versions": {
        "searches": dict.fromkeys(_SEARCHES.split(), 1),
        "claims": ["error", "least rate", "cost"],
        "test_rows": 1,
        "reader": 2,
    },
}
_FIRST_DEFAULTS = merged(
    _SECOND_DEFAULTS,
    {"sweep": {"learners": ["scm2", "scm1", "ivm", "stumps", "scorecard"], "halves": 0}},
)
_FIRST_KEYS = {
    "data": "label positive drop keep categorical numeric group format encoding separator decimal "
    "header sheet missing test_fraction test_rows scaling ranges categories reference_rows",
    "sweep": "learners folds delta seed",
    "grid": "kind metric p v l_star radius_steps radius_max max_centers",
    "ivm": "kernels v",
    "scorecard": "balance v beam",
}
_SECOND_KEYS = _FIRST_KEYS | {
    "data": f"{_FIRST_KEYS['data']} features_in_rows columns_from_rows train_rows split packed",
    "sweep": f"{_FIRST_KEYS['sweep']} halves",
    "goal": "min_sensitivity min_specificity false_negative_cost",
    "points": "v joined increasing decreasing include",
    "tree": "v lookahead",
}


@dataclass(frozen=True)
class OldFormat:
    keys: Mapping[str, str]  # by table of settings
    defaults: Settings

    def with_defaults(self, given: Mapping[str, Any]) -> Settings:
        return over_remembered(given, self.defaults)

    def can_express(self, given: Mapping[str, Any]) -> bool:
        """Whether every key that has been added since is at what this format did without it."""
        usual = Config.from_settings(self.defaults).resolved()
        return all(
            key in (*self.keys.get(section, "").split(), *PATH_KEYS)
            or value == usual.get(section, {}).get(key)
            for section, values in given.items()
            if section not in ("compare", "datasets")
            for key, value in values.items()
        )

    def resolved(self, config: Config) -> Settings:
        """`config.resolved()` as this format wrote it. Default folders are named by its hash."""
        return {
            section: {key: values[key] for key in self.keys[section].split()}
            for section, values in config.resolved().items()
            if section in self.keys
        }


FIRST, SECOND = OldFormat(_FIRST_KEYS, _FIRST_DEFAULTS), OldFormat(_SECOND_KEYS, _SECOND_DEFAULTS)
OLD_FORMATS = {1: FIRST, 2: SECOND}


def old_resolutions(given: Mapping[str, Any], config: Config) -> Iterator[Settings]:
    """What each old format would have resolved these settings to. `config` is today's result."""
    if FIRST.can_express(given):
        as_given = {**given, "data": config.data.model_dump(exclude_unset=True)}
        yield FIRST.resolved(Config.from_settings(FIRST.with_defaults(as_given)))
    if SECOND.can_express(given):
        yield SECOND.resolved(config)
        if config.data.packed:  # it packed fewer tables, and for fewer learners
            able = [name for name in config.sweep.learners if name in OLD_PACKED_LEARNERS]
            yield SECOND.resolved(config.keeping(able))
            as_given = {**given, "data": config.data.model_dump(exclude_unset=True)}
            yield SECOND.resolved(Config.from_settings(as_given).with_data(packed=False))
