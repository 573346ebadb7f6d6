"""What the estimators share: prepare the rows, train the grid, and keep the winner."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y, validate_data

from scmlearn.basics.arrays import Array
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames, percent_above
from scmlearn.data.preprocessing import Declarations, Scaling
from scmlearn.data.rows import RawRows
from scmlearn.data.splits import Role
from scmlearn.estimators.inputs import categorical_columns, raw_rows
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.problem import Examples, Protocol, prepare
from scmlearn.search.selectors import class_certificates, named_selector


class _Common(Record):
    scaling: Scaling
    ranges: dict[str, tuple[float, float]] | None
    reference_rows: int | None = Field(ge=0)
    select: str
    delta: float = Field(gt=0, lt=1)
    random_state: int = Field(ge=0)


class CertifiedClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A subclass takes `_Common`'s fields as parameters, beside its learner's own.

    After `fit`:

    - `certificate_` bounds the error on new data, with probability 1 − delta. It is None under
      `scaling="train"`.
    - `compression_rows_` and `reference_rows_` are positions in X.
    - `winner_` is the chosen classifier's row of the table: its parameters, errors and bounds.
    """

    @abstractmethod
    def _learner(self) -> AnyLearner: ...

    def fit(self, X: Any, y: Any) -> Self:
        common = _Common(**{name: getattr(self, name) for name in _Common.model_fields})
        learner, selector = self._learner(), named_selector(common.select)
        if selector is None or selector.needs_folds:
            raise ValueError('select must be "bound", "first-rise" or "balanced"')
        examples = self._examples(X, y)
        declarations = Declarations(common.scaling, common.ranges or {})
        protocol = Protocol(
            declarations, common.reference_rows, delta=common.delta, seed=common.random_state
        )
        problem = prepare(examples, [learner], protocol)
        sweep = MemorySweep(problem, [learner])
        if (choice := sweep.select(selector)) is None:
            raise ValueError(f"nothing qualifies: {learner.name} has no {common.select}")
        self._classifier, self._preprocessing = sweep.classifier(choice.best), problem.preprocessing
        self._terms = problem.terms
        self.winner_ = choice.best
        self.certificate_ = choice.best["certificate"]
        self.compression_rows_ = np.array([row.row for row in self._classifier.compression], int)
        self.reference_rows_ = problem.split.rows(Role.REFERENCE)
        return self

    def _examples(self, X: Any, y: Any) -> Examples:
        X = _table(X)
        validate_data(self, X, y, skip_check_array=True)
        y = check_X_y(np.empty((len(X), 0)), y, ensure_min_features=0)[1]
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class, and two are needed")
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes."
            )
        count = self.n_features_in_
        names = list(getattr(self, "feature_names_in_", [f"x{i}" for i in range(count)]))
        raw = raw_rows(X, names, categorical_columns(X, count))
        return Examples(raw, codes, np.zeros(len(y), np.bool_), np.arange(len(y)))

    def _rows(self, X: Any) -> RawRows:
        check_is_fitted(self, "winner_")
        X = _table(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        fitted = self._preprocessing
        return raw_rows(X, fitted.names, fitted.categorical.tolist())

    def predict(self, X: Any) -> Array:
        x = self._rows(X)
        return np.asarray(
            self.classes_[self._classifier.predict(x, self._preprocessing).astype(int)]
        )

    def class_certificates(self) -> dict[str, float]:
        """Bounds on the error and on each class's error rate. All three hold together."""
        check_is_fitted(self, "winner_")
        if not self._terms.certified:
            raise ValueError('a model fitted with scaling="train" is not certified')
        return class_certificates(self.winner_, self._terms)

    def __str__(self) -> str:
        if not hasattr(self, "winner_"):
            return repr(self)
        names = ClassNames(tuple(map(str, self.classes_)))
        promise = "Not certified: the scaling was fitted on the training rows."
        if self.certificate_ is not None:
            promise = (
                f"With {100 * (1 - self._terms.delta):g}% confidence, its error on new data is at "
                f"most {percent_above(self.certificate_)}."
            )
        return "\n".join([*self._classifier.describe(self._preprocessing, names), promise])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags


def _table(X: Any) -> Any:
    if hasattr(X, "iloc") and X.ndim == 2 and X.size:
        return X
    return check_array(X, ensure_all_finite="allow-nan", input_name="X")
