"""comparison.json: what the latest command asked of a comparison's folder."""

import re
from typing import Any, Self

from pydantic import Field

from scmlearn.basics.record import Record
from scmsweep.comparison.exports import EXPORTS
from scmsweep.comparison.results import INDEX, RESULTS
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
    estimators: dict[str, str] = Field(default_factory=dict)  # the user's: name, then key
    settings: dict[str, Any] = Field(default_factory=dict)  # those that all the runs share
    runs: tuple[ListedRun, ...]

    @property
    def baseline_keys(self) -> dict[str, str]:
        """What each baseline's files are called, by its name."""
        return {name: name for name in self.baselines} | self.estimators

    @classmethod
    def read(cls, folder: Folder) -> Self:
        return load_record(cls, folder.read(INDEX) or b"", f"{INDEX} in {folder.shown}")

    def write(self, folder: Folder) -> None:
        """Results that answer an earlier question go first. No run is ever removed."""
        content = dump_document(self)
        identity = digest(content.decode())[:12]
        claim(folder, INDEX, content, identity)
        if Index.read(folder) != self:
            forget_results(folder)
            replace_marker(folder, INDEX, content, identity)


def forget_results(folder: Folder) -> None:
    for name in (RESULTS, *EXPORTS):
        folder.delete(name)
