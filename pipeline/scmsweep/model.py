"""A chosen classifier with its preprocessing: it predicts, reads as words, and saves as JSON."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from scmlearn.arrays import Array, BoolArray, FloatArray
from scmlearn.classifier import Classifier
from scmlearn.learner import AnyLearner, Row
from scmlearn.rows import RawRows
from scmlearn.training import ERROR_COLUMNS, parameter_columns
from scmsweep.documents import dump_document
from scmsweep.errors import InputError
from scmsweep.examples import raw_rows
from scmsweep.model_file import Certificate, ModelFile, damaged, read_model_file
from scmsweep.provenance import Provenance
from scmsweep.reading import Batch, ReadOptions, Source, read_batches
from scmsweep.safe_text import for_terminal
from scmsweep.storage.folder import Location, save_file
from scmsweep.verdict import verdict


def load_model(path: Location) -> "Model":
    file, classifier, intact = read_model_file(path)
    if not intact:
        raise damaged(path, "it has changed since it was written, and fails its checksum.")
    model = Model(file, classifier)
    try:
        model._try_on_one_row()
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise damaged(path, f"its classifier does not fit its columns ({error}).") from error
    return model


@dataclass(frozen=True, repr=False)
class Model:
    _file: ModelFile
    _classifier: Classifier

    @classmethod
    def from_run(
        cls, provenance: Provenance, learner: AnyLearner, classifier: Classifier, row: Row
    ) -> Self:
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
            training=provenance,
        )
        return cls(file, classifier)

    @property
    def learner(self) -> str:
        return self._file.learner

    @property
    def size(self) -> int:
        return self._classifier.size

    @property
    def certificate(self) -> float | None:
        """The bound on the error on new data, or None if the model is not certified."""
        return self._file.certificate.bound

    def predict(self, data: Source) -> Array:
        """A label for each row of a DataFrame or a file. Columns are matched by name."""
        values = self._file.training.label_values
        labels = np.array(values, dtype=object if str in map(type, values) else None)
        return np.concatenate(
            [labels[self._positive(raw).astype(int)] for _, raw in self._read(data)]
        )

    def predict_proba(self, data: Source) -> FloatArray:
        """The positive class's probability for each row, from a learner that gives one."""
        return np.concatenate([self._probability(raw) for _, raw in self._read(data)])

    def save(self, path: Location) -> None:
        """A model made of balls or vectors holds some rows of the training data."""
        save_file(path, dump_document(self._file))

    def __str__(self) -> str:
        return "\n".join(map(for_terminal, [*self._lines(), self._verdict()]))

    def __repr__(self) -> str:
        return f"<Model {self.learner}, size {self.size}, certificate {self.certificate}>"

    def _lines(self) -> list[str]:
        training = self._file.training
        return self._classifier.describe(training.preprocessing, training.class_names)

    def _verdict(self) -> str:
        return verdict(self.certificate, self._file.training)

    def _read(
        self, data: Source, keep: Sequence[str] = (), options: ReadOptions | None = None, **how: Any
    ) -> Iterator[tuple[Batch, RawRows]]:
        for batch in read_batches(
            data, self._file.training.input, keep=keep, options=options, **how
        ):
            yield batch, raw_rows(batch.features)

    def _positive(self, raw: RawRows) -> BoolArray:
        preprocessing = self._file.training.preprocessing
        return self._classifier.predict(preprocessing.scale(raw.values), preprocessing)

    def _probability(self, raw: RawRows) -> FloatArray:
        preprocessing = self._file.training.preprocessing
        found = self._classifier.probability(preprocessing.scale(raw.values), preprocessing)
        if found is None:
            raise InputError(
                f"{self.learner} gives labels but no probabilities. Select with --learner ivm."
            )
        return found

    def _try_on_one_row(self) -> None:
        training = self._file.training
        if list(training.input.features.items()) != [
            (feature.name, feature.type) for feature in training.preprocessing.features
        ]:
            raise ValueError("the preprocessing lists other ones")
        self._classifier.predict(
            np.zeros((1, len(training.input.features))), training.preprocessing
        )
        str(self)
