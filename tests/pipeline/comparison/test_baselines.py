from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from scmlearn.data.draws import Draw, Role, chosen
from scmsweep.comparison.baselines import majority, svm_cv, svm_holdout
from scmsweep.comparison.outcome import Rules
from scmsweep.comparison.svm import C_VALUES, GAMMA_VALUES
from tests.pipeline.comparison.studies import planned
from tests.support import patients

BY_CLASS = {"test_false_positives", "test_false_negatives", "test_auc", "auc_bound", "skill"}


def problem_of(frame, **settings):
    study = planned(frame, {"compare.repeats": 1, "sweep": settings})
    return study.runs[0].sweep.prepared.problem


@pytest.fixture(scope="module")
def problem():
    return problem_of(patients(200).drop(columns="smoker").dropna())


def by_scikit_learn(problem, rows):
    """Its own scaler and grid search, and a function that counts errors."""
    x, y = problem.raw.values, problem.positive == problem.positive[rows[0]]
    x = MinMaxScaler().fit(x[rows]).transform(x)
    search = GridSearchCV(
        SVC(),
        {"C": C_VALUES, "gamma": GAMMA_VALUES},
        scoring=lambda svm, x, y: -(svm.predict(x) != y).sum(),
        cv=PredefinedSplit(problem.roles.fold[rows]),
    ).fit(x[rows], y[rows])
    return search, lambda new: (search.predict(x[new]) != y[new]).sum()


def thirds(problem):
    known = np.flatnonzero(problem.roles.role != Role.TEST)
    aside = chosen(len(known), len(known) // 3, problem.seed, Draw.BASELINE)
    return known[~aside], known[aside]


def test_svm_cv_is_a_grid_search_on_the_runs_folds_and_all_but_the_test_rows(problem):
    assert len(problem.roles.rows(Role.REFERENCE))
    search, errors = by_scikit_learn(problem, np.flatnonzero(problem.roles.role != Role.TEST))
    outcome = svm_cv(problem, Rules())
    assert {"C": outcome.C, "gamma": outcome.gamma} == search.best_params_
    assert outcome.size == len(search.best_estimator_.support_)
    assert outcome.test_errors == errors(problem.roles.rows(Role.TEST))
    assert outcome.certificate is None


def test_svm_holdout_is_certified_by_clopper_pearson_on_its_third(problem):
    fitting, third = thirds(problem)
    _, errors = by_scikit_learn(problem, fitting)
    outcome, k = svm_holdout(problem, Rules()), errors(third)
    assert outcome.certificate == pytest.approx(beta.ppf(0.95, k + 1, len(third) - k))
    assert outcome.test_errors == errors(problem.roles.rows(Role.TEST))


def test_the_held_out_third_shapes_nothing_but_the_certificate():
    problem = problem_of(patients(200))
    third = thirds(problem)[1]
    values, positive = problem.raw.values.copy(), problem.positive.copy()
    values[third, :2] *= 1000
    positive[third] ^= True
    # Other labels there could also have made the other class the positive one.
    changed = replace(problem, raw=replace(problem.raw, values=values), labels=1 - positive)
    before, after = (
        svm_holdout(p, Rules()).model_dump(exclude=BY_CLASS) for p in (problem, changed)
    )
    assert before.pop("certificate") != after.pop("certificate")
    assert before == after


def test_test_labels_change_only_the_count_of_errors(problem):
    test = problem.roles.role == Role.TEST
    flipped = replace(problem, labels=problem.labels ^ test)
    for baseline in (svm_cv, majority):
        before, after = (
            baseline(p, Rules()).model_dump(exclude=BY_CLASS) for p in (problem, flipped)
        )
        assert before.pop("test_errors") + after.pop("test_errors") == test.sum()
        assert before == after


def test_with_one_class_to_learn_from_every_baseline_is_constant(problem):
    positive = np.zeros_like(problem.positive)
    positive[problem.roles.rows(Role.TEST)[:7]] = True
    for baseline in (svm_cv, svm_holdout, majority):
        outcome = baseline(replace(problem, labels=positive.astype(int)), Rules())
        assert (outcome.test_errors, outcome.size) == (7, 0)


def test_the_svm_draws_its_own_folds_when_the_sweep_has_none():
    problem = problem_of(patients(), folds=0)
    errors = [baseline(problem, Rules()).test_errors for baseline in (svm_cv, majority)]
    assert errors[0] < errors[1] * 0.7
