"""comparison.json: what the latest command asked of a comparison's folder."""

import re
from typing import Self

from scmlearn.basics.record import Record
from scmsweep.comparison.exports import EXPORTS
from scmsweep.comparison.results import INDEX, RESULTS
from scmsweep.storage.claims import claim
from scmsweep.storage.documents import digest, dump_document, load_record
from scmsweep.storage.folder import Folder


class ListedRun(Record):
    dataset: str
    repeat: int
    tasks: int  # without the baselines

    def folder(self, comparison: Folder) -> Folder:
        name = re.sub(r"[^a-z0-9_-]+", "-", self.dataset.lower())[:60]
        # Names that differ only in case or punctuation must not share a folder.
        if name != self.dataset:
            name = f"{name.strip('-')}-{digest(self.dataset)[:8]}".lstrip("-")
        return comparison.child(f"runs/{name}/{self.repeat}")

    def __str__(self) -> str:
        return f"{self.dataset}, repeat {self.repeat}"


class Index(Record):
    selectors: tuple[str, ...]
    baselines: tuple[str, ...]
    runs: tuple[ListedRun, ...]

    @classmethod
    def read(cls, folder: Folder) -> Self:
        return load_record(cls, folder.read(INDEX) or b"", f"{INDEX} in {folder.shown}")

    def write(self, folder: Folder) -> None:
        """Results that answer an earlier question go first. No run is ever removed."""
        content = dump_document(self)
        claim(folder, INDEX, content, digest(content.decode())[:12])
        if Index.read(folder) != self:
            for name in (RESULTS, *EXPORTS):
                folder.delete(name)
            folder.write(INDEX, content)
