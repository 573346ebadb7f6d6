"""comparison.json: what the latest command asked of a comparison's folder."""

import re
from typing import Any, Self

from pydantic import Field

from scmlearn.basics.record import Record
from scmsweep.comparison.keeping import set_results_aside
from scmsweep.comparison.results import INDEX
from scmsweep.storage.claims import claim, replace_marker
from scmsweep.storage.documents import digest, dump_document, load_record
from scmsweep.storage.folder import Folder


class ListedRun(Record):
    dataset: str
    repeat: int
    tasks: int  # without the baselines
    train_rows: int | None = None  # its size in a learning curve
    unused_rows: int = 0  # those that a larger size could train on

    def folder(self, comparison: Folder) -> Folder:
        name = re.sub(r"[^a-z0-9_-]+", "-", self.dataset.lower())[:60]
        # Names that differ only in case or punctuation must not share a folder.
        if name != self.dataset:
            name = f"{name.strip('-')}-{digest(self.dataset)[:8]}".lstrip("-")
        size = f"-{self.train_rows}-rows" if self.train_rows else ""
        return comparison.child(f"runs/{name}/{self.repeat}{size}")

    def __str__(self) -> str:
        size = f", {self.train_rows:,} rows" if self.train_rows else ""
        return f"{self.dataset}{size}, repeat {self.repeat}"


class Index(Record):
    selectors: tuple[str, ...]
    baselines: tuple[str, ...]  # the built-in ones
    estimators: dict[str, str] = Field(default_factory=dict)  # each key that is not the name
    settings: dict[str, Any] = Field(default_factory=dict)  # those that all the runs share
    runs: tuple[ListedRun, ...]
    earlier_runs: tuple[ListedRun, ...] = ()  # those that only earlier commands asked for

    @property
    def all_runs(self) -> tuple[ListedRun, ...]:
        return (*self.earlier_runs, *self.runs)

    @property
    def baseline_keys(self) -> dict[str, str]:
        """What each baseline's files are called, by its name."""
        return {name: name for name in self.baselines} | self.estimators

    @classmethod
    def read(cls, folder: Folder) -> Self:
        return load_record(cls, folder.read(INDEX) or b"", f"{INDEX} in {folder.shown}")

    def write(self, folder: Folder) -> None:
        """Results that answer an earlier question are set aside first. No run is ever removed."""
        claim(folder, INDEX, *self._encoded())
        stored = Index.read(folder)
        others = (run for run in stored.all_runs if run not in self.runs)
        wanted = self.model_copy(update={"earlier_runs": tuple(others)})
        if stored != wanted:
            set_results_aside(folder)
            replace_marker(folder, INDEX, *wanted._encoded())

    def _encoded(self) -> tuple[bytes, str]:
        content = dump_document(self)
        return content, digest(content.decode())[:12]
