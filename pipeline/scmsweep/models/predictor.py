"""A classifier together with its model file: made from a run, or loaded, and applied to batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.rows import RawRows
from scmlearn.learners.classifier import Classifier
from scmlearn.search.fitted import Fitted
from scmsweep.errors import InputError
from scmsweep.models.model_file import ModelFile, damaged, read_model_file
from scmsweep.reading import Batch, ReadOptions, Source, read_batches
from scmsweep.reading.raw_rows import raw_rows
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance
from scmsweep.text.phrases import quoted


@dataclass(frozen=True)
class Predictor:
    file: ModelFile
    fitted: Fitted

    @classmethod
    def load(cls, path: Location) -> Self:
        file, fitted, intact = read_model_file(path)
        if not intact:
            raise damaged(path, "it has changed since it was written, and fails its checksum.")
        predictor = cls(file, fitted)
        try:
            predictor._try_on_one_row()
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise damaged(path, f"its classifier does not fit its columns ({error}).") from error
        return predictor

    @property
    def classifier(self) -> Classifier:
        return self.fitted.classifier

    @property
    def training(self) -> Provenance:
        return self.file.training

    def lines(self) -> list[str]:
        alike = (str(each) for each in self.file.equivalent if each.count)
        return [*self.fitted.describe(self.training.class_names), *alike]

    def verdict(self) -> str:
        return self.file.promise()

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
        return self.fitted.predict(raw)

    def probability(self, raw: RawRows) -> FloatArray:
        found = self.fitted.probability(raw)
        if found is None:
            raise InputError(
                f"{self.file.learner} gives labels but no probabilities. Select with --learner ivm."
            )
        return found

    def _try_on_one_row(self) -> None:
        preprocessing = self.training.preprocessing
        features = [(feature.name, feature.type) for feature in preprocessing.features]
        if not set(features) <= self.training.input.features.items():
            raise ValueError("the preprocessing lists other ones")
        kinds = tuple(preprocessing.categorical.tolist())
        self.predict(RawRows(tuple(preprocessing.names), kinds, np.zeros((1, len(kinds))), {}))
        self.lines()
        self.verdict()
