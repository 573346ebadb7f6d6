"""The public face of a chosen classifier: it predicts, reads as words, and saves as JSON."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.data.rows import RawRows
from scmsweep.configuration.checking import checked
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.validation.result import Validation
from scmsweep.reading import Data, ReadOptions, Source, as_data
from scmsweep.storage.documents import dump_document
from scmsweep.storage.folder import Location, save_file
from scmsweep.text.escaping import for_terminal


class Model:
    """A trained model and its promise, from `load_model` or a selection's `model`.

    Printing it gives both in words.

    Attributes
    ----------
    learner : str
        The name of the learner that found it.
    size : int
        Its rules, questions, conditions, terms or vectors.
    certificate : float or None
        The bound on its error on new data. None if it has none, as with a goal or a risk score.
    equivalent : list of dict
        For each of its columns of 0s and 1s, the others that split the training rows alike.
    """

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
        return self._predictor.file.certificate

    @property
    def equivalent(self) -> list[dict[str, Any]]:
        return [each.model_dump(mode="json") for each in self._predictor.file.equivalent]

    def predict(self, data: Source | ArrayLike, *, columns: Sequence[str] | None = None) -> Array:
        """Each row's label.

        Parameters
        ----------
        data : DataFrame, path, array or sparse matrix
            The rows. Only the columns that the model uses are needed.
        columns : sequence of str, optional
            A matrix's column names. Without them its columns are in training's order.

        Returns
        -------
        ndarray of shape (rows,)
            In the label's own values.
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

        Parameters
        ----------
        data : DataFrame, path, array or sparse matrix
            The rows. Only the columns that the model uses are needed.
        columns : sequence of str, optional
            A matrix's column names. Without them its columns are in training's order.

        Returns
        -------
        ndarray of shape (rows,), or (rows, classes) with more than two classes
        """
        return self._apply(self._predictor.score, as_data(data, None, columns))

    def predict_proba(
        self, data: Source | ArrayLike, *, columns: Sequence[str] | None = None
    ) -> FloatArray:
        """The positive class's estimated probability, from a risk score or the IVM.

        Parameters
        ----------
        data : DataFrame, path, array or sparse matrix
            The rows. Only the columns that the model uses are needed.
        columns : sequence of str, optional
            A matrix's column names. Without them its columns are in training's order.

        Returns
        -------
        ndarray of shape (rows,)
        """
        return self._apply(self._predictor.probability, as_data(data, None, columns))

    def evaluate(
        self,
        data: Source | ArrayLike,
        *,
        slices: str | Sequence[str] = (),
        against: "Model | None" = None,
        against_column: str | None = None,
        out: Location | None = None,
        group: str | None = None,
        labels: Location | ArrayLike | None = None,
        columns: Sequence[str] | None = None,
    ) -> Validation:
        """Measure the model on labelled rows, and tell whether they keep its promise.

        Parameters
        ----------
        data : DataFrame, path, array or sparse matrix
            The rows. Only the label and the columns that the model uses are needed.
        slices : str or sequence of str, optional
            Columns, for each value, month or quartile of which the figures are given too.
        against : Model, optional
            Another model of the same label, to be compared row by row.
        against_column : str, optional
            Or a column with another score. Write "-name" if it falls as the risk rises.
        out : str or path-like, optional
            Write the evaluation there as an HTML page.
        group : str, optional
            A column such as a patient's id, to count one random row of each. By default training's.
        labels : array or path, optional
            A matrix's labels, or a file of labels for a table that has none.
        columns : sequence of str, optional
            A matrix's column names. Without them its columns are in training's order.

        Returns
        -------
        Validation
            Its attributes are the keys of `evaluate --json`, and `table()` gives its metrics as a
            DataFrame. Printing it gives the command's text.
        """
        from scmsweep.models.validation.evaluation import Request, evaluate

        if not isinstance(against, Model | None):
            raise InputError("against takes a Model, such as scmsweep.load_model(path) gives.")
        in_file = isinstance(labels, str | os.PathLike)
        options = _options(group=group, labels=labels if in_file else None)
        other = (f"a model of {against.learner}", against._predictor) if against else None
        rows = as_data(data, None if in_file else labels, columns)
        request = Request(_several(slices), other, against_column)
        found = evaluate(self._predictor, rows, options, request)
        _warn(found.notices)
        if out is not None:
            from scmsweep.report.evaluation_page import save_evaluation_page

            save_evaluation_page(found, out, "new rows")
        return Validation(found)

    def monitor(
        self,
        data: Source | ArrayLike,
        *,
        slices: str | Sequence[str] = (),
        group: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> Validation:
        """Tell, with no labels, whether the score or a column in use has shifted from training.

        Parameters
        ----------
        data : DataFrame, path, array or sparse matrix
            The rows. Only the columns that the model uses are needed.
        slices : str or sequence of str, optional
            Columns, for each value, month or quartile of which the figures are given too.
        group : str, optional
            A column such as a patient's id, to count one random row of each. By default training's.
        columns : sequence of str, optional
            A matrix's column names. Without them its columns are in training's order.

        Returns
        -------
        Validation
            Its attributes are the keys of `monitor --json`, and `table()` gives its indices as a
            DataFrame. Printing it gives the command's text.
        """
        from scmsweep.models.validation.monitoring import monitor

        rows = as_data(data, None, columns)
        found = monitor(self._predictor, rows, _options(group=group), _several(slices))
        _warn(found.notices)
        return Validation(found)

    def export(self, to: str, *, what: str = "label", dialect: str | None = None) -> str:
        """The model as text, for a database, a program or a spreadsheet.

        Parameters
        ----------
        to : {"sql", "python", "excel", "csv", "toml"}
            One expression, function or formula. "csv" is a table of points, to be read, and
            "toml" is the same as a card, to be edited.
        what : {"label", "score", "probability", "tier"}
            What it gives. Only a risk score has the last two.
        dialect : str or None
            The database, such as "postgres". None is standard SQL.

        Returns
        -------
        str
        """
        from scmsweep.models.export import export

        return export(self._predictor, to, what, dialect)

    def save(self, path: Location) -> None:
        """Write the model file. One of balls or vectors holds some rows of the training data.

        Parameters
        ----------
        path : str or path-like
            A local file. If it exists, it is replaced only if it is a model file too.
        """
        save_file(path, dump_document(self._predictor.file), mark=b'"learner"')

    def _apply(self, method: Callable[[RawRows], Array], data: Data) -> Array:
        parts = []
        for batch, raw in self._predictor.read(data):
            _warn(batch.notices, stacklevel=4)
            parts.append(method(raw))
        return np.concatenate(parts)

    def __str__(self) -> str:
        model, promise = self._predictor, self._predictor.file.promise
        lines = [*model.lines(), *model.cautions(), *promise.lines()]
        lines += promise.evidence(model.file.trained_on)
        return "\n".join(map(for_terminal, lines))

    def __repr__(self) -> str:
        return f"<Model {self.learner}, size {self.size}, certificate {self.certificate}>"


def _options(**settings: object) -> ReadOptions:
    return checked(ReadOptions, settings, "")


def _several(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _warn(notices: Sequence[str], stacklevel: int = 3) -> None:
    """The warning points at the line that called the model."""
    for notice in notices:
        warnings.warn(notice, stacklevel=stacklevel)
