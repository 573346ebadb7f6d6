"""The files of a draft. It has no run.json, so no command that selects can open it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from scmlearn.basics.record import Record
from scmsweep.errors import IncompleteRunError
from scmsweep.reading import Source
from scmsweep.storage import sealing
from scmsweep.storage.documents import digest, load_record
from scmsweep.storage.folder import Folder
from scmsweep.storage.provenance import Provenance
from scmsweep.storage.run_store import DRAFT
from scmsweep.storage.stored_rows import HALVES

CARD, MODEL, CERTIFIED = "card.toml", "model.json", "certified"
TRAINING = "data/training.parquet"
HELD_OUT = "data/_held_out"  # readers of a folder of Parquet files pass over such a name


class DraftRecord(Record):
    """draft.json, in which nothing depends on what a held-out row holds."""

    training: Provenance  # of the training part
    held_out_rows: int
    card: dict[str, Any]  # as it was drafted

    @property
    def identity(self) -> str:
        return digest([self.training.config, self.training.fingerprint.sha256])[:12]

    @property
    def seed(self) -> int:
        return int(self.training.config["sweep"]["seed"])


@dataclass(frozen=True)
class DraftFolder:
    folder: Folder
    record: DraftRecord

    @classmethod
    def at(cls, path: object) -> Self | None:
        """None unless this is the path of a draft."""
        if not isinstance(path, str | os.PathLike):
            return None
        is_folder = "://" in os.fspath(path) or Path(path).expanduser().is_dir()
        return cls.of(Folder(path)) if is_folder else None

    @classmethod
    def of(cls, folder: Folder) -> Self | None:
        if (content := folder.read(DRAFT)) is None:
            return None
        return cls(folder, load_record(DraftRecord, content, f"{DRAFT} in {folder.shown}"))

    @property
    def is_whole(self) -> bool:
        return None not in (self.folder.read(CARD), *map(self.table, (TRAINING, HELD_OUT, HALVES)))

    def state(self) -> str:
        subject = f"{self.folder.shown} is a draft"
        if self.folder.read(MODEL):
            return f"{subject}, whose held-out rows have certified {MODEL} there."
        if any(not name.startswith(".") for name in self.folder.list(CERTIFIED)):
            return f"{subject}. Certifying the card in {CERTIFIED}/ was cut short: run that again."
        if not self.is_whole:
            return f"{subject} that is not whole. Run the same command again to resume."
        return f"{subject}, whose {self.record.held_out_rows:,} held-out rows are still unread."

    def read(self, name: str) -> bytes:
        if (content := self.folder.read(name)) is None:
            raise self._lacks(name)
        return content

    def table(self, name: str) -> pa.Table | None:
        """None if it is missing or damaged."""
        content = self.folder.read(name)
        intact = content and sealing.is_sealed(content, f"{self.record.identity}/{name}")
        return sealing.read_table(content) if content and intact else None

    def frame(self, name: str) -> pd.DataFrame:
        if (table := self.table(name)) is None:
            raise self._lacks(name)
        frame: pd.DataFrame = table.to_pandas()
        return frame

    def write_table(self, name: str, table: pa.Table) -> None:
        self.folder.write(name, sealing.seal(table, f"{self.record.identity}/{name}"))

    def training_part(self) -> Source:
        """By its path if it is on a disk, so that messages can name it."""
        frame = self.frame(TRAINING)
        return frame if "://" in self.folder.shown else self.folder.child(TRAINING).shown

    def _lacks(self, name: str) -> IncompleteRunError:
        return IncompleteRunError(
            f"{name} in {self.folder.shown} is missing or damaged. Run the same `scmsweep run "
            "--draft` command again to restore it."
        )
