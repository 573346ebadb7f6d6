"""An outside learner as the rest of the package sees it, with its code or without."""

import pickle
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import cloudpickle
import numpy as np
from pydantic import ConfigDict

from scmlearn.basics.arrays import Words, row_of
from scmlearn.basics.record import Record
from scmlearn.data.preprocessing import Scaling
from scmlearn.data.sample import Part
from scmlearn.learners import (
    Block,
    Grid,
    HalfSearch,
    Learner,
    Needs,
    Proposal,
    RawRows,
    Sample,
    Shape,
    Trained,
)
from scmlearn.learners.protocol import AnyLearner
from scmsweep.configuration.outside.description import COLUMN_TYPES, Description
from scmsweep.configuration.outside.recorded import Recorded
from scmsweep.errors import InputError


class _UncheckedSettings(Record):
    model_config = ConfigDict(extra="allow")


class OutsideLearner(Learner[Record, Recorded]):
    description: ClassVar[Description]
    code: ClassVar[type[AnyLearner] | None]  # None if the user has not named it
    classifier_type = Recorded

    @classmethod
    def why_absent(cls) -> str:
        return (
            f"{cls.name} is a learner from outside scmsweep ({cls.description.source}), and its "
            "code is run only if you name it with --learners"
        )

    @cached_property
    def own(self) -> AnyLearner:
        if self.code is None:
            raise InputError(f"{self.why_absent()}.")
        return self.code(self.settings)

    def needs(self) -> Needs:
        return self.description.needs

    def check(self, columns: RawRows, scaling: Scaling, classes: int) -> None:
        if self.code is not None:
            self.own.check(columns, scaling, classes)

    def grid(self, shape: Shape) -> Grid:
        """Without the code, only its axes are known."""
        return self.own.grid(shape) if self.code else Grid(dict.fromkeys(self.description.axes, ()))

    def shown(self, cell: dict[str, Any], sample: Sample) -> dict[str, Any]:
        return self.own.shown(cell, sample)

    def blocks(self, shape: Shape) -> list[Block]:
        return self.own.blocks(shape)

    def halved(self, block: Block, shape: Shape) -> list[Block]:
        return self.own.halved(block, shape)

    def train(self, sample: Sample, block: Grid) -> Trained:
        trained = self.own.train(sample, block)
        columns = {name: each for name, each in trained.columns.items() if name != "classifier"}
        if not sample.count()[Part.VALID].any():  # a fold's classifiers never become models
            texts, codes = np.unique(self._recorded(trained, sample, block), return_inverse=True)
            columns["classifier"] = Words(codes, tuple(texts.tolist()))
        return replace(trained, columns=columns)

    def _recorded(self, trained: Trained, sample: Sample, block: Grid) -> list[str]:
        table, steps = {**block.columns(), "size": trained.size, **trained.columns}, len(block["v"])
        rows = [row_of(table, cell) for cell in range(block.size)]
        paths = (rows[cell - cell % steps : cell + 1] for cell in range(block.size))
        classifiers = (self.own.decode(path, sample) for path in paths)
        return [Recorded.of(each, sample.preprocessing).model_dump_json() for each in classifiers]

    def rebuild(self, claimed: Recorded, sample: Sample) -> tuple[Recorded, float]:
        message = self.own.classifier_type.model_validate(claimed.message)
        rebuilt, nats = self.own.rebuild(message, sample)
        return Recorded.of(rebuilt, sample.preprocessing), nats

    def search(self, version: int | None = None) -> HalfSearch[Any]:
        return _RecordingSearch(self, self.own.search(version))

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to a worker with its code."""
        settings = self.settings.model_dump(exclude_unset=True)
        return _arrived, (self.description.model_dump_json(), _packed(self.code), settings)


class _RecordingSearch(HalfSearch[OutsideLearner]):
    has_own_kernels = False

    def __init__(self, learner: OutsideLearner, own: HalfSearch[Any]) -> None:
        super().__init__(learner)
        self._own = own

    def __call__(self, sample: Sample) -> list[Proposal]:
        return [
            replace(each, classifier=Recorded.of(each.classifier, sample.preprocessing))
            for each in self._own(sample)
        ]

    def blocks(self, shape: Shape) -> list[Block]:
        return self._own.blocks(shape)


def adapter(description: Description, code: type[Any] | None) -> type[OutsideLearner]:
    columns = {name: COLUMN_TYPES[kind] for name, kind in description.columns.items()}
    searches: Sequence[object] = [_RecordingSearch] * description.search_version
    attributes = {
        **{name: getattr(description, name) for name in ("name", "section", "version", "traits")},
        "description": description,
        "code": code,
        "settings_type": _UncheckedSettings if code is None else code.settings_type,
        "columns": columns | {"classifier": str},
        "searches": searches,
    }
    return type(OutsideLearner.__name__, (OutsideLearner,), attributes)


@cache
def _packed(code: type) -> bytes:
    """A module that is not installed is sent by value, since the workers may not have its file."""
    module = sys.modules.get(code.__module__.partition(".")[0])
    file = getattr(sys.modules.get(code.__module__), "__file__", None)
    if module is None or file is None or "site-packages" in Path(file).parts:
        return bytes(cloudpickle.dumps(code))
    cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(code))
    finally:
        cloudpickle.unregister_pickle_by_value(module)


@cache
def _unpacked(description: str, code: bytes) -> type[OutsideLearner]:
    return adapter(Description.model_validate_json(description), pickle.loads(code))


def _arrived(description: str, code: bytes, settings: dict[str, Any]) -> OutsideLearner:
    kind: Any = _unpacked(description, code)
    learner: OutsideLearner = kind(kind.settings_type.model_validate(settings))
    return learner
