"""The public face of a chosen classifier: it predicts, reads as words, and saves as JSON."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.data.rows import RawRows
from scmsweep.models.export import export
from scmsweep.models.predictor import Predictor
from scmsweep.reading import Data, Source, as_data
from scmsweep.storage.documents import dump_document
from scmsweep.storage.folder import Location, save_file
from scmsweep.text.escaping import for_terminal


class Model:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    @property
    def learner(self) -> str:
        return self._predictor.file.learner

    @property
    def size(self) -> int:
        return self._predictor.file.form.size

    @property
    def certificate(self) -> float | None:
        """The bound on the error on new data, or None if it has none, as with a goal."""
        return self._predictor.file.certificate

    @property
    def equivalent(self) -> list[dict[str, Any]]:
        """For each of its columns of 0s and 1s, the others that split the training rows alike."""
        return [each.model_dump(mode="json") for each in self._predictor.file.equivalent]

    def predict(self, data: Source | ArrayLike, *, columns: Sequence[str] | None = None) -> Array:
        """A label for each row of a DataFrame, a file, an array or a sparse matrix.

        Columns are matched by name, or in a matrix without `columns` by their place in training.
        """
        values = self._predictor.training.label_values
        labels = np.array(values, dtype=object if str in map(type, values) else None)
        return np.take(
            labels, self._apply(self._predictor.fitted.predict, as_data(data, None, columns))
        )

    def decision_function(
        self, data: Source | ArrayLike, *, columns: Sequence[str] | None = None
    ) -> FloatArray:
        """Each row's score, which rises with the positive class and is no certified probability.

        With more than two classes it is scores[row, class].
        """
        return self._apply(self._predictor.score, as_data(data, None, columns))

    def predict_proba(
        self, data: Source | ArrayLike, *, columns: Sequence[str] | None = None
    ) -> FloatArray:
        """The positive class's probability for each row, from a learner that gives one."""
        return self._apply(self._predictor.probability, as_data(data, None, columns))

    def export(self, to: str, *, what: str = "label", dialect: str | None = None) -> str:
        """The model as text, for a database, a program or a spreadsheet.

        Parameters
        ----------
        to : {"sql", "python", "excel", "csv"}
            One expression, function or formula. "csv" is a table of points, to be read.
        what : {"label", "score", "probability", "tier"}
            What it gives. Only a risk score has the last two.
        dialect : str or None
            The database, such as "postgres". None is standard SQL.
        """
        return export(self._predictor, to, what, dialect)

    def save(self, path: Location) -> None:
        """A model made of balls or vectors holds some rows of the training data."""
        save_file(path, dump_document(self._predictor.file), mark=b'"learner"')

    def _apply(self, method: Callable[[RawRows], Array], data: Data) -> Array:
        parts = []
        for batch, raw in self._predictor.read(data):
            for notice in batch.notices:
                warnings.warn(notice, stacklevel=3)
            parts.append(method(raw))
        return np.concatenate(parts)

    def __str__(self) -> str:
        model, promise = self._predictor, self._predictor.file.promise
        lines = [*model.lines(), *model.cautions(), *promise.lines()]
        lines += promise.evidence(model.file.trained_on)
        return "\n".join(map(for_terminal, lines))

    def __repr__(self) -> str:
        return f"<Model {self.learner}, size {self.size}, certificate {self.certificate}>"
