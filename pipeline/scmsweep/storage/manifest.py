"""run.json: what a run is, and so whether a folder may be resumed."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Self

from scmsweep import __version__
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import changed_settings
from scmsweep.storage.documents import digest, load_record
from scmsweep.storage.provenance import Provenance
from scmsweep.storage.tasks import Task

_PACKAGES = ("numba", "numpy", "pandas", "pyarrow", "ray", "scipy")


class Manifest(Provenance):
    run_id: str  # a hash of all that decides the table; every shard's name holds it
    data_name: str
    packages: dict[str, str]
    learner_versions: dict[str, int]
    # Stored rather than derived, so that a version which cuts tasks otherwise can still resume.
    tasks: tuple[Task, ...]

    @classmethod
    def describing(
        cls, provenance: Provenance, config: Config, tasks: tuple[Task, ...], data_name: str
    ) -> Self:
        versions = {learner.name: learner.version for learner in config.learners}
        identity = [provenance.config, provenance.fingerprint.model_dump(), versions]
        return cls(
            **dict(provenance),
            run_id=digest([identity, [(task.name, task.cuts) for task in tasks]])[:12],
            data_name=data_name,
            packages={"scmsweep": __version__, **{name: version(name) for name in _PACKAGES}},
            learner_versions=versions,
            tasks=tasks,
        )

    @classmethod
    def from_json(cls, content: bytes, place: str) -> Self:
        return load_record(cls, content, place)

    @property
    def provenance(self) -> Provenance:
        return Provenance(**{name: getattr(self, name) for name in Provenance.model_fields})

    def changes(self, wanted: "Manifest") -> Iterator[str]:
        """How another run differs from this one, in words."""
        # Reading the stored settings again gives keys that were added since their defaults.
        before, after = Config.from_settings(self.config).resolved(), wanted.config
        settings = changed_settings(before, after)
        yield from settings
        old, new = self.fingerprint, wanted.fingerprint
        if old.test_sha256 != new.test_sha256:
            yield "the test file has changed"
        if not settings and (old.sha256, old.layout_sha256) != (new.sha256, new.layout_sha256):
            yield f"the data file has changed (it had {old.rows:,} rows and has {new.rows:,})"
        elif not settings and self.classes != wanted.classes:
            yield "the data file's labels have changed"
        elif not settings and self._preparation() != wanted._preparation():
            yield "this installation prepares the rows differently"
        for name, number in wanted.learner_versions.items():
            if self.learner_versions.get(name, number) != number:
                old_number = self.learner_versions[name]
                yield f"the learner {name} was at version {old_number} and is now at {number}"

    def _preparation(self) -> object:
        return self.model_dump(mode="json", include={"preprocessing", "terms"})
