"""A classifier together with its model file: made from a run, or loaded, and applied to batches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.rows import RawRows
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import Row
from scmlearn.search.table import ERROR_COLUMNS, parameter_columns
from scmsweep.errors import InputError
from scmsweep.models.model_file import Certificate, ModelFile, damaged, read_model_file
from scmsweep.models.verdict import verdict
from scmsweep.reading import Batch, ReadOptions, Source, read_batches
from scmsweep.reading.raw_rows import raw_rows
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance
from scmsweep.storage.run_store import RunStore
from scmsweep.text.phrases import quoted


@dataclass(frozen=True)
class Predictor:
    file: ModelFile
    classifier: Classifier

    @classmethod
    def decode(cls, store: RunStore, path: Sequence[Row]) -> Self:
        """From the table's rows for one path, up to the wanted cell."""
        row = path[-1]
        learner = store.config.learner(row["learner"])
        classifier = learner.decode(path, store.problem.sample())
        inputs = {name: row[name] for name in Certificate.model_fields if name != "bound"}
        parameters = {name: row[name] for name in parameter_columns(learner)}
        counts = [f"{part}_{count}" for part in ("train", "test") for count in ERROR_COLUMNS]
        file = ModelFile(
            learner=learner.name,
            cell=row["cell"],
            parameters={name: "inf" if v == math.inf else v for name, v in parameters.items()},
            certificate=Certificate(bound=row["certificate"], **inputs),
            errors={name: row[name] for name in counts},
            classifier=classifier.model_dump(mode="json", exclude_none=True),
            training=store.manifest.provenance,
        )
        return cls(file, classifier)

    @classmethod
    def load(cls, path: Location) -> Self:
        file, classifier, intact = read_model_file(path)
        if not intact:
            raise damaged(path, "it has changed since it was written, and fails its checksum.")
        predictor = cls(file, classifier)
        try:
            predictor._try_on_one_row()
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise damaged(path, f"its classifier does not fit its columns ({error}).") from error
        return predictor

    @property
    def training(self) -> Provenance:
        return self.file.training

    def lines(self) -> list[str]:
        return self.classifier.describe(self.training.preprocessing, self.training.class_names)

    def verdict(self) -> str:
        return verdict(self.file.certificate.bound, self.training)

    def read(
        self,
        data: Source,
        options: ReadOptions | None = None,
        *,
        keep: Sequence[str] = (),
        labelled: bool = False,
    ) -> Iterator[tuple[Batch, RawRows]]:
        batches = read_batches(
            data, self.training.input, options=options, keep=keep, labelled=labelled
        )
        for number, batch in enumerate(batches):
            notices = (*batch.notices, *(() if number else self._strange_categories(batch)))
            yield replace(batch, notices=notices), raw_rows(batch.features)

    def _strange_categories(self, batch: Batch) -> Iterator[str]:
        """Some new categories are normal. All new ones mean that the column is spelt otherwise."""
        for feature in self.training.preprocessing.features:
            if feature.type == "categorical" and feature.categories:
                values = set(batch.features[feature.name].unique())
                if len(values) > 1 and values.isdisjoint(feature.categories):
                    yield (
                        f"The model knows none of the values of {quoted(feature.name)}, such as "
                        f"{quoted(max(values))}. It knows {quoted(feature.categories[-1])}, say. "
                        "Check their case and spelling."
                    )

    def predict(self, raw: RawRows) -> IntArray:
        """Each row's class code."""
        return self.classifier.predict(raw, self.training.preprocessing)

    def probability(self, raw: RawRows) -> FloatArray:
        found = self.classifier.probability(raw, self.training.preprocessing)
        if found is None:
            raise InputError(
                f"{self.file.learner} gives labels but no probabilities. Select with --learner ivm."
            )
        return found

    def _try_on_one_row(self) -> None:
        preprocessing = self.training.preprocessing
        features = [(feature.name, feature.type) for feature in preprocessing.features]
        if features != list(self.training.input.features.items()):
            raise ValueError("the preprocessing lists other ones")
        kinds = tuple(preprocessing.categorical.tolist())
        self.predict(RawRows(tuple(preprocessing.names), kinds, np.zeros((1, len(kinds))), {}))
        self.lines()
        self.verdict()
