"""scikit-learn's classifiers as baselines: some usual ones, and any that the user gives."""

from collections.abc import Callable
from dataclasses import replace
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.search.problem import Problem
from scmsweep.comparison.outcome import Answers, Rules, vectors

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

# Gives the classifier to fit on this many rows.
Maker = Callable[[int], "BaseEstimator"]
TREE_LEAVES = (2, 3, 4, 5, 7, 9, 13, 17)
_HUGE = 1e20


def logistic(rows: int, c: float = 1.0) -> "BaseEstimator":
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression(C=c, max_iter=1000))


def tree(rows: int) -> "BaseEstimator":
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.tree import DecisionTreeClassifier

    folds = KFold(min(5, rows), shuffle=True, random_state=0)
    search = GridSearchCV(DecisionTreeClassifier(), {"max_leaf_nodes": TREE_LEAVES}, cv=folds)
    return _in_single_precision(search)


def forest(rows: int) -> "BaseEstimator":
    from sklearn.ensemble import RandomForestClassifier

    return _in_single_precision(RandomForestClassifier(150))


def boosted(rows: int) -> "BaseEstimator":
    """Slower to learn than scikit-learn's default, which overfits a hundred positives."""
    from sklearn.ensemble import GradientBoostingClassifier

    trees = GradientBoostingClassifier(
        n_estimators=200, learning_rate=0.03, subsample=0.5, max_features=0.3, min_samples_leaf=20
    )
    return _in_single_precision(trees)


def _in_single_precision(trees: "BaseEstimator") -> "BaseEstimator":
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    return make_pipeline(FunctionTransformer(_squeezed), trees)


def _squeezed(x: FloatArray) -> FloatArray:
    """Huge values made small enough for a 32-bit float. Trees need only their order."""
    excess = np.log(np.maximum(np.abs(x) / _HUGE, 1))
    return np.asarray(np.clip(x, -_HUGE, _HUGE) * (1 + excess))


def fitted(make: Maker, problem: Problem, rules: Rules, rows: IntArray, new: IntArray) -> Answers:
    """Fit on `rows`, filled and with indicators but not scaled, and answer for `new`."""
    y = problem.labels[rows]
    if (y == y[0]).all():
        return Answers(np.full(len(new), y[0]), {"size": 0})
    unscaled = replace(rules.declarations, scaling="none", ranges={})
    x, new_x = vectors(problem, unscaled, rows, new)
    classes = _class_order(y, problem)
    model = _seeded(make(len(y)), problem.seed)
    model.fit(x, np.argmax(y[:, None] == classes, axis=1))
    answers = Answers(classes[_answers(model, new_x, len(classes))], {"size": _size(model)})
    if problem.terms.classes == 2 and hasattr(model, "decision_function"):
        scores = _numbers(model.decision_function(new_x), new_x)
        answers = replace(answers, scores=scores if classes[1] else -scores)
    if problem.terms.classes == 2 and hasattr(model, "predict_proba"):
        of_positive = np.asarray(model.predict_proba(new_x))[:, classes.argmax()]
        answers = replace(answers, probabilities=_numbers(of_positive, new_x))
    return answers


def _numbers(given: Any, x: Array) -> FloatArray:
    numbers = np.asarray(given, np.float64)
    if numbers.shape != (len(x),) or np.isnan(numbers).any():
        raise ValueError("decision_function and predict_proba must give a number for each row")
    return numbers


def _class_order(y: IntArray, problem: Problem) -> IntArray:
    """The classes that an estimator knows as 0, 1 and so on.

    The held-out third had a say in which class is the rarer, so the fitting rows choose again.
    """
    classes, first_rows, counts = np.unique(y, return_index=True, return_counts=True)
    return (
        classes[np.lexsort((first_rows, -counts))] if problem.terms.positive_inferred else classes
    )


def _seeded(estimator: "BaseEstimator", seed: int) -> "BaseEstimator":
    """A fresh copy that takes the split's seed wherever it had none, so that its task is pure."""
    from sklearn.base import clone

    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    copy = clone(estimator)
    return copy.set_params(**dict.fromkeys(unset, seed % 2**32)) if unset else copy


def _answers(model: "BaseEstimator", x: Array, classes: int) -> Array:
    answers = np.asarray(model.predict(x))
    if answers.shape != (len(x),) or not np.isin(answers, range(classes)).all():
        raise ValueError("predict must give one of the labels that fit was given, for each row")
    return answers.astype(np.int64)


def _size(model: Any) -> int | None:
    """A fitted model's splits, support vectors or weights. None if it shows none of them."""
    if hasattr(model, "best_estimator_"):
        return _size(model.best_estimator_)
    if hasattr(model, "steps"):
        return _size(model.steps[-1][1])
    if hasattr(model, "get_n_leaves"):
        return int(model.get_n_leaves()) - 1
    if hasattr(model, "estimators_"):
        sizes = [_size(part) for part in np.ravel(np.array(model.estimators_, object))]
        return None if None in sizes else sum(filter(None, sizes))
    if hasattr(model, "support_"):
        return len(model.support_)
    return int(np.count_nonzero(model.coef_)) if hasattr(model, "coef_") else None


def described(value: Any) -> object:
    """An estimator's class and parameters as JSON, to tell whether a stored outcome is its own.

    A pickle would not do: one of a class from a notebook differs in every process.
    """
    if hasattr(value, "get_params") and not isinstance(value, type):
        return [described(type(value)), described(value.get_params(deep=False))]
    if isinstance(value, dict):
        return {repr(key): described(item) for key, item in value.items()}
    if isinstance(value, np.random.RandomState):
        return described(value.get_state())
    if isinstance(value, np.ndarray):
        return described(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(described, value))
    if isinstance(value, FunctionType):  # its name may be only "<lambda>"
        code = value.__code__
        return [code.co_code.hex(), repr((code.co_names, code.co_consts)), value.__qualname__]
    return repr(value)
