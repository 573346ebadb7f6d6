"""What the estimators share: prepare the rows, sweep them in memory, and keep the winner."""

import inspect
import numbers
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from scmlearn.basics.arrays import Array, FloatArray
from scmlearn.basics.record import Record
from scmlearn.basics.wording import ClassNames
from scmlearn.certificates.goals import Goal
from scmlearn.claims.promise import Promise, Wording
from scmlearn.data.bits import BitRows
from scmlearn.data.draws import Role
from scmlearn.data.preprocessing import Declarations, Scaling
from scmlearn.data.rows import RawRows
from scmlearn.estimators.docstrings import POINTS_PARAMETERS, SHARED_ATTRIBUTES, SHARED_PARAMETERS
from scmlearn.estimators.frames import Kind
from scmlearn.estimators.inputs import Chosen, Layout, as_bits, as_table
from scmlearn.export import Deployed, Input, export
from scmlearn.export.inputs import InputKind
from scmlearn.forms.legend import About, Legend
from scmlearn.forms.missing_points import missing_warnings
from scmlearn.forms.ranges import RangeCheck
from scmlearn.learners.protocol import AnyLearner
from scmlearn.learners.wide import PACKED_LEARNERS
from scmlearn.learners.wide.equivalents import alike_columns
from scmlearn.search.band_counts import band_counts
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.per_class import class_errors
from scmlearn.search.problem import DEFAULT_HALVES, Examples, Problem, Protocol, prepare
from scmlearn.search.selection import Selector
from scmlearn.search.selectors import named_selector
from scmlearn.search.winners import Decoded, Winner, at_cutoff

Estimator = TypeVar("Estimator")
_GOALS = ("min_sensitivity", "min_specificity", "false_negative_cost")
_CONVENTIONAL = {"1", "1.0", "true", "yes", "positive", "pos"}
_EXPORTED: dict[Kind, InputKind] = {
    "numeric": "number",
    "duration": "number",
    "boolean": "flag",
    "categorical": "category",
}


@dataclass_transform(eq_default=False)
def with_parameters(cls: type[Estimator]) -> type[Estimator]:
    """Make a class's annotated names its parameters, and put the shared ones in its docstring."""
    cls.__doc__ = (
        inspect.cleandoc(cls.__doc__ or "")
        .replace("{shared parameters}", SHARED_PARAMETERS.format(select=getattr(cls, "select", "")))
        .replace("{points parameters}", POINTS_PARAMETERS)
        .replace("{shared attributes}", SHARED_ATTRIBUTES)
    )
    return dataclass(eq=False, repr=False)(cls)


class _Checked(Record):
    scaling: Scaling
    ranges: dict[str, tuple[float, float]] | None
    reference_rows: int | None = Field(ge=0)
    select: str
    halves: int | None = Field(ge=0, le=1000)
    delta: float = Field(gt=0, lt=1)
    columns_from_rows: bool


@with_parameters
class CertifiedClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A learner as a scikit-learn estimator, with a bound on its error.

    Parameters
    ----------
    {shared parameters}

    Attributes
    ----------
    {shared attributes}
    """

    _: KW_ONLY
    scaling: str = "reference"
    ranges: Mapping[str, tuple[float, float]] | None = None
    reference_rows: int | None = None
    select: str = "bound"
    halves: int | None = None
    min_sensitivity: float | None = None
    min_specificity: float | None = None
    false_negative_cost: float | None = None
    delta: float = 0.05
    random_state: int | np.random.RandomState | None = 0
    columns_from_rows: bool = False

    _has_score: ClassVar[bool] = True
    _exportable: ClassVar[bool] = True
    _many_classes: ClassVar[bool] = False

    @abstractmethod
    def _learner(self) -> AnyLearner: ...

    def fit(self, X: Any, y: Any) -> Self:
        """Train, select and certify.

        Parameters
        ----------
        X : array, sparse matrix, or pandas, polars or Arrow table
            Raw, unscaled features. Values may be missing, and a table's columns may hold text.
        y : array
            Each row's label.
        """
        self._layout: Layout | Chosen
        learner, (selector, protocol) = self._learner(), self._protocol()
        examples = self._examples(X, y, may_pack=learner.name in PACKED_LEARNERS)
        if isinstance(examples.raw, BitRows):
            learner = PACKED_LEARNERS[learner.name](learner.settings)
        problem = prepare(examples, [learner], protocol)
        for doubt in self._doubts(examples.raw):
            warnings.warn(doubt, stacklevel=2)
        if self._names.positive.lower() not in _CONVENTIONAL:
            self._doubt_positive_class(learner, protocol)
        if selector.needs_two_classes and problem.terms.classes > 2:
            raise ValueError(f'select="{self.select}" needs two classes')
        sweep = MemorySweep(problem, [learner])
        if (choice := sweep.select(selector)) is None:
            raise ValueError(
                f"no classifier of {learner.name} qualifies under this `select` or goal"
            )
        winner = choice.best
        if (cutoff := self._cutoff()) is not None:
            winner = at_cutoff(winner, sweep.decoded(winner), cutoff, problem)
        self._keep(winner, sweep.decoded(winner), problem)
        return self

    def _doubt_positive_class(self, learner: AnyLearner, protocol: Protocol) -> None:
        """It is only the label that sorts last, which may not be the one that the user means."""
        negative, positive = self._names.negative, self._names.positive
        advice = "Give y as True for the positive rows, and else False."
        if protocol.goal and not protocol.goal.risk:
            raise ValueError(
                f"a goal needs to know the positive class, and y has {negative!r} and "
                f"{positive!r}. {advice}"
            )
        if protocol.goal.risk:
            warnings.warn(
                f"this scores the risk of {positive!r}, only because it sorts after {negative!r}. "
                f"If the outcome is {negative!r}, the points, risks and any directions are "
                f"reversed. {advice}",
                stacklevel=3,
            )
        elif learner.needs().named_positive:
            warnings.warn(
                f"the directions count towards {positive!r}, only because it sorts after "
                f"{negative!r}. If {negative!r} is the outcome that they speak of, they are "
                f"reversed. {advice}",
                stacklevel=3,
            )

    def _doubts(self, rows: RawRows) -> Iterable[str]:
        """About the parameters, in the light of these rows."""
        return ()

    def _about(self, column: str) -> About:
        return About(range=(self.ranges or {}).get(column))

    def _keep(self, winner: Winner, decoded: Decoded, problem: Problem) -> None:
        certified, protocol = decoded.certified, problem.protocol
        self._classifier, self._fitted = decoded.candidate.classifier, certified.fitted
        self.winner_, self.seed_, self.certificate_ = winner.row, protocol.seed, winner.certificate
        self.compression_rows_ = np.array([row.row for row in self._classifier.compression], int)
        self.reference_rows_ = problem.roles.rows(Role.REFERENCE)
        about = {name: self._about(name) for name in sorted(self._fitted.form.columns)}
        features = decoded.candidate.preprocessing.features
        self._legend = Legend(about, [each for each in features if each.name in about])
        self._band_counts = band_counts(self._fitted.form, problem, self._legend)
        self.equivalent_: list[dict[str, Any]] = []
        if isinstance(rows := problem.raw, BitRows):
            self._fitted = self._fitted.in_words_of_presence()
            names = decoded.candidate.preprocessing.names
            self._layout = Chosen({name: rows.columns.index(name) for name in names})
            training = rows.take(problem.parts(certified.split).training)
            found = alike_columns(self._fitted.form, training)
            self.equivalent_ = [alike.listed().model_dump(mode="json") for alike in found]
        trained = problem.labels[problem.roles.rows(Role.TRAIN)]
        counts = np.bincount(trained, minlength=len(self.classes_)).tolist()
        words = Wording(protocol.delta, self._names, counts, None, protocol.columns_from_rows)
        promise = Promise(certified.claims, words)
        self._promise_lines = [*promise.lines(), *promise.evidence(winner.row["m"])]
        if protocol.columns_from_rows and promise.claims and not hasattr(self, "feature_names_in_"):
            self._withdraw_certificate(protocol)
        self._by_class = None
        if self.certificate_ is not None:
            self._by_class = class_errors(winner, decoded, problem)

    def _goal(self) -> Goal:
        return Goal(**{name: getattr(self, name) for name in _GOALS})

    def _cutoff(self) -> int | None:
        """The one that is chosen among a risk score's."""
        return None

    def _withdraw_certificate(self, protocol: Protocol) -> None:
        """Ties between columns go by name, and a column's place may follow the held-out rows."""
        reason = (
            "Not certified: under columns_from_rows, names must come from the features themselves, "
            "and X has only x0, x1 and so on. Give X as a table with named columns, or give the "
            "names to scmsweep.run as `columns`."
        )
        if protocol.goal.risk:  # a risk score is nothing without its promises
            del self.winner_
            raise ValueError(reason)
        warnings.warn(reason, stacklevel=4)
        self.certificate_, self._promise_lines = None, [reason]
        self.winner_ = {**self.winner_, "certificate": None, "goal_bound": None}

    def _protocol(self) -> tuple[Selector, Protocol]:
        given = _Checked(**{name: getattr(self, name) for name in _Checked.model_fields})
        goal = self._goal()
        selector = named_selector("goal" if goal else given.select)
        if selector is None or selector.needs_folds or selector.needs_risk_score:
            raise ValueError('select must be "certificate", "bound", "first-rise" or "balanced"')
        if selector.needs_goal and not goal:
            raise ValueError(f'select="goal" needs one of {", ".join(_GOALS)}')
        halves = given.halves
        if halves is None:
            halves = DEFAULT_HALVES if given.select == "certificate" and not goal else 0
        return selector, Protocol(
            Declarations(given.scaling, given.ranges or {}),
            given.reference_rows,
            delta=given.delta,
            seed=_seed(self.random_state),
            halves=halves,
            goal=goal,
            columns_from_rows=given.columns_from_rows,
        )

    def _examples(self, X: Any, y: Any, may_pack: bool) -> Examples:
        X = as_table(X)
        validate_data(self, X, y, skip_check_array=True)
        y = check_X_y(np.empty((X.shape[0], 0)), y, ensure_min_features=0)[1]
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class, and two are needed")
        if len(self.classes_) > 2 and not self._many_classes:
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes."
            )
        names, rows = getattr(self, "feature_names_in_", None), np.arange(len(y))
        bits = as_bits(X, names) if may_pack else None
        raw = self._unpacked(X, names) if bits is None else bits
        return Examples(raw, codes, rows < 0, rows, classes=len(self.classes_))

    def _unpacked(self, X: Any, names: Sequence[str] | None) -> RawRows:
        count = self.n_features_in_
        layout = Layout.of(X, [f"x{i}" for i in range(count)] if names is None else list(names))
        for name in layout.dates:
            warnings.warn(f'the column "{name}" holds dates, and is left out', stacklevel=4)
        if len(layout.dates) == count:
            raise ValueError("every column of X holds dates, so no feature is left")
        self._layout = layout
        return layout.rows(X)

    def _rows(self, X: Any) -> RawRows:
        check_is_fitted(self, "winner_")
        X = as_table(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        rows = self._layout.rows(X)
        for notice in RangeCheck(self._legend).add(rows).notices():
            warnings.warn(notice, stacklevel=3)
        return rows

    @property
    def _names(self) -> ClassNames:
        return ClassNames(tuple(map(str, self.classes_)))

    def predict(self, X: Any) -> Array:
        rows = self._rows(X)
        return np.asarray(self.classes_[self._fitted.predict(rows)])

    @available_if(lambda self: self._has_score)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> FloatArray:
        """A score, which is no certified probability. It is above 0 where `classes_[1]` is said.

        With more than two classes there is one for each, and the highest is the prediction. A
        class that the classifier never saw scores 1 less than the row's lowest other score.
        """
        rows = self._rows(X)
        return np.asarray(self._fitted.margin(rows))

    @available_if(lambda self: self._exportable)  # type: ignore[untyped-decorator]
    def export(self, to: str, *, what: str = "label", dialect: str | None = None) -> str:
        """The model as text, for a database, a program or a spreadsheet.

        It reads the columns by their names in X, or as x0, x1 and so on, and a duration as seconds.

        Parameters
        ----------
        to : {"sql", "python", "excel", "csv"}
            One expression, function or formula. "csv" is a table of points, to be read.
        what : {"label", "score", "probability", "tier"}
            What it gives. A label is text. A score is the printed model's total, which
            `decision_function` shifts by the cut-off. Only a risk score has the last two.
        dialect : str or None
            The database, such as "postgres". None is standard SQL.
        """
        check_is_fitted(self, "winner_")
        form, kinds = self._fitted.form, self._layout.kinds.items()
        inputs = [Input(name, _EXPORTED[kind]) for name, kind in kinds if name in form.columns]
        model = Deployed(
            form,
            inputs,
            self._names.names,
            self._fitted.codes,
            band_counts=self._band_counts,
            legend=self._legend,
        )
        return export(model, to, what, dialect).text

    def class_certificates(self) -> dict[str, Any]:
        """Bounds on the error and on each class's error rate. They all hold together."""
        check_is_fitted(self, "winner_")
        if self._by_class is None:
            raise ValueError("this model's error is not certified")
        return self._by_class.named(self._names)

    def __str__(self) -> str:
        if not hasattr(self, "winner_"):
            return repr(self)
        described = self._fitted.describe(self._names, self._legend)
        cautions = missing_warnings(self._fitted.form, self._legend)
        return "\n".join([*described, *cautions, *self._promise_lines])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._many_classes
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def _seed(random_state: Any) -> int:
    """A whole number is the seed itself. Otherwise one is drawn, as scikit-learn does."""
    if not isinstance(random_state, numbers.Integral):
        return int(check_random_state(random_state).randint(2**31 - 1))
    if random_state < 0:
        raise ValueError("random_state must be 0 or more")
    return int(random_state)
