"""What a comparison's folder remembers, so that it resumes although the defaults have changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from scmsweep.comparison.index import Index
from scmsweep.comparison.methods import is_own_selector
from scmsweep.comparison.results import is_comparison
from scmsweep.configuration.settings import Settings
from scmsweep.storage.folder import Folder
from scmsweep.storage.old_formats.settings import FIRST
from scmsweep.storage.run_store import MANIFEST, RunStore


@dataclass(frozen=True)
class Remembered:
    """Values for the keys that the user does not give."""

    shared: Settings = field(default_factory=dict)  # [sweep], [grid] and the learners' tables
    compare: Settings = field(default_factory=dict)
    data: dict[str, Settings] = field(default_factory=dict)  # each data set's [data], by its name

    @classmethod
    def by(cls, folder: Folder) -> Self:
        if not is_comparison(folder):
            return cls()
        index = Index.read(folder)
        configs = {
            run.dataset: RunStore.open(run.folder(folder)).manifest.config
            for run in index.all_runs
            if run.repeat == 0 and run.folder(folder).read(MANIFEST) is not None
        }
        # Format version 1 kept the settings only in its runs.
        shared = index.settings or next(iter(configs.values()), FIRST.defaults)
        sizes = {run.train_rows for run in index.runs if run.train_rows}
        curved = {run.dataset for run in index.all_runs if run.train_rows}
        return cls(
            shared=_without(shared, "data"),
            compare=_question(index) | {"train_rows": sorted(sizes)},
            data={
                name: _without(config["data"], "train_rows") if name in curved else config["data"]
                for name, config in configs.items()
            },
        )

    def of_the_sweep(self) -> Self:
        """Only the sweep's settings, and whether each table was packed: none used to be."""
        packed = {name: {"packed": data.get("packed")} for name, data in self.data.items()}
        return replace(self, compare={}, data=packed)


def _question(index: Index) -> Settings:
    """The user's functions and estimators are not in the folder, which never names code to run."""
    question = {"repeats": 1 + max(run.repeat for run in index.runs), "baselines": index.baselines}
    selectors = [name for name in index.selectors if not is_own_selector(name)]
    return question | ({"selectors": selectors} if selectors else {})


def _without(table: Mapping[str, Any], key: str) -> Settings:
    return {name: value for name, value in table.items() if name != key}
