"""The files of one run. Only drivers write here, and each name can only ever hold one content."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import pyarrow as pa

from scmlearn.search.problem import Problem
from scmsweep.configuration.config import Config
from scmsweep.errors import IncompleteRunError, InputError
from scmsweep.storage import sealing, stored_bits, stored_rows
from scmsweep.storage.claims import claim
from scmsweep.storage.documents import dump_document
from scmsweep.storage.folder import Folder
from scmsweep.storage.manifest import Manifest
from scmsweep.storage.shards import Shard
from scmsweep.storage.tasks import Task

MANIFEST, SHARDS, HALVES, FAILURES = "run.json", "classifiers", "halves", "failures"
DRAFT = "draft.json"  # which a draft's folder has in place of the manifest
_READERS = 4  # an object store answers each read slowly, but many at once
_DICTIONARY_BYTES = 2**15  # a column with more distinct values is much quicker to write plainly


@dataclass(frozen=True)
class Inventory:
    done: dict[str, float]  # when each finished task's shard was written, by the task's name
    damaged: list[Task]
    missing: list[Task]

    @property
    def unfinished(self) -> list[Task]:
        return [*self.damaged, *self.missing]


class RunStore:
    def __init__(self, folder: Folder, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest

    @classmethod
    def open(cls, folder: Folder) -> Self:
        content = folder.read(MANIFEST)
        if content is None and folder.read(DRAFT):
            raise InputError(
                f"{folder.shown} is a draft, which has one card and nothing to select from. Edit "
                "its card.toml, try that with `scmsweep evaluate CARD DRAFT`, and end with "
                "`scmsweep certify CARD DRAFT`. To resume it, run with --draft."
            )
        if content is None:
            raise InputError(
                f"{folder.shown} is not a run folder: it has no {MANIFEST}. Give one that "
                "`scmsweep run` wrote, such as runs/NAME, or a comparison's DIR/runs/DATASET/0."
            )
        return cls(folder, Manifest.from_json(content, f"{MANIFEST} in {folder.shown}"))

    @classmethod
    def open_or_create(cls, folder: Folder, wanted: Manifest, problem: Problem) -> Self:
        claim(folder, MANIFEST, dump_document(wanted), wanted.run_id)
        store = cls.open(folder)
        store.require_same_run(wanted)
        for name, table in stored_rows.role_tables(problem).items():
            if (stored := store._read_sealed(name)) is None:
                store._write_rows(name, table)
            elif not stored_rows.same_rows(stored, table):
                raise store._another_run(["this installation splits the rows differently"])
        for name, table in stored_rows.value_tables(problem.raw):
            if store._read_sealed(name) is None:
                store._write_rows(name, table)
        store.problem = problem  # reading the rows back would hold them twice
        if wanted.input.packed_columns:
            folder.remove_abandoned(stored_bits.FOLDER)
        for inside in ("", "data", SHARDS, HALVES):
            folder.remove_abandoned(inside)
        return store

    def require_same_run(self, wanted: Manifest) -> None:
        if changes := list(self.manifest.changes(wanted)):
            raise self._another_run(changes)

    @cached_property
    def config(self) -> Config:
        return Config.from_settings(self.manifest.config)

    @cached_property
    def problem(self) -> Problem:
        return stored_rows.from_tables(self._data_table, self.manifest, self.config.protocol)

    def shard_name(self, task: Task) -> str:
        inside = SHARDS if task.half is None else HALVES
        return f"{inside}/{task.name}-{self.manifest.run_id}.parquet"

    def seal_name(self, name: str) -> str:
        return f"{self.manifest.run_id}/{name}"

    def shard(self, task: Task) -> Shard | None:
        """None if it is missing or damaged."""
        content = self._read_sealed(self.shard_name(task))
        return None if content is None else Shard(content)

    def write_shard(self, task: Task, content: bytes) -> None:
        self.folder.write(self.shard_name(task), content)

    def inventory(self) -> Inventory:
        present = {
            f"{inside}/{name}": entry
            for inside in (SHARDS, HALVES)
            for name, entry in self.folder.list(inside).items()
        }
        written = [task for task in self.manifest.tasks if self.shard_name(task) in present]
        with ThreadPoolExecutor(_READERS) as readers:
            intact = list(readers.map(lambda task: self.shard(task) is not None, written))
        done = {t.name: present[self.shard_name(t)].modified for t in compress(written, intact)}
        return Inventory(
            done=done,
            damaged=[task for task in written if task.name not in done],
            missing=[task for task in self.manifest.tasks if self.shard_name(task) not in present],
        )

    def write_failure(self, task: Task, error: str) -> None:
        self.folder.write(f"{FAILURES}/{task.name}.txt", error.encode(errors="replace"))

    def failures(self) -> dict[str, str]:
        """The last error of each task that has failed since the run was last started."""
        return {
            name.removesuffix(".txt"): content.decode(errors="replace")
            for name in self.folder.list(FAILURES)
            if name.endswith(".txt") and (content := self.folder.read(f"{FAILURES}/{name}"))
        }

    def forget_failures(self) -> None:
        for name in self.failures():
            self.folder.delete(f"{FAILURES}/{name}.txt")

    def _another_run(self, changes: list[str]) -> InputError:
        return InputError(
            f"{self.folder.shown} holds another run: {'; '.join(changes)}. Its certificates are "
            "charged for its own grid and data, so it cannot be changed or widened. Use a new "
            "folder with --out."
        )

    def _write_rows(self, name: str, table: pa.Table) -> None:
        limit = {"dictionary_pagesize_limit": _DICTIONARY_BYTES}
        self.folder.write(name, sealing.seal(table, self.seal_name(name), None, **limit))

    def _read_sealed(self, name: str) -> bytes | None:
        content = self.folder.read(name)
        return content if content and sealing.is_sealed(content, self.seal_name(name)) else None

    def _data_table(self, name: str) -> pa.Table:
        content = self._read_sealed(name)
        if content is None:
            raise IncompleteRunError(
                f"{name} in {self.folder.shown} is missing or damaged. Run the same `scmsweep run` "
                "command again to restore it."
            )
        return sealing.read_table(content)
