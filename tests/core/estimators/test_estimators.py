import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

from scmlearn import InformativeVectorMachine, RiskScore, SetCoveringMachine
from tests.support import patients, run_without_ray

MACHINES = {
    "scm2": SetCoveringMachine,
    "scm1": lambda: SetCoveringMachine("scm1"),
    "stumps": lambda: SetCoveringMachine("stumps"),
    "ivm": InformativeVectorMachine,
}
every_machine = pytest.mark.parametrize("name", MACHINES)


@pytest.mark.parametrize("estimator", [*MACHINES.values(), RiskScore], ids=[*MACHINES, "risk"])
def test_passes_scikit_learns_checks(estimator):
    results = check_estimator(estimator(), on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    # That one runs only where SciPy was started in its array API mode.
    assert not_passed <= {"check_array_api_input"}


@every_machine
def test_defaults_give_a_good_certified_model_from_raw_features(name):
    X, y = load_breast_cancer(return_X_y=True)
    fitted = MACHINES[name]().fit(X[::2], y[::2])
    assert 1 - fitted.score(X[1::2], y[1::2]) < min(0.12, fitted.certificate_)
    assert fitted.certificate_ < 0.25


@every_machine
def test_is_the_same_model_as_a_sweep_of_that_learner(name, tmp_path):
    frame = patients()
    settings = {"sweep.learners": [name], "sweep.folds": 0, "data.positive": "healthy"}
    settings["sweep.halves"] = 0
    grid = {"v": 3, "p": [1, 2, math.inf], "l_star": [0, 3], "radius_steps": 3}
    if name == "ivm":
        grid = {"v": 8, "kernel": ["linear", "rbf(a=10, gamma=1)"]}
    model = run_without_ray(frame, tmp_path, settings).select().model
    X = frame.drop(columns="outcome")
    fitted = MACHINES[name]().set_params(**grid).fit(X, frame["outcome"])
    assert fitted.certificate_ == model.certificate
    assert fitted.predict(X).tolist() == model.predict(X).tolist()
    assert str(model) == str(fitted)


@pytest.mark.parametrize(
    "machine", [SetCoveringMachine(radius_steps=4), InformativeVectorMachine(v=9)]
)
def test_works_in_a_pipeline_with_cross_validation_and_pickle(machine):
    X, y = load_breast_cancer(return_X_y=True)
    X.flags.writeable = False
    pipeline = make_pipeline(FunctionTransformer(np.log1p), machine)
    assert cross_val_score(pipeline, X, y, cv=3).min() > 0.85
    restored = pickle.loads(pickle.dumps(pipeline.fit(X, y)))
    assert restored.predict(X).tolist() == pipeline.predict(X).tolist()
    assert restored[-1].certificate_ == machine.certificate_


def test_a_list_is_selected_by_bound_and_charged_for():
    X, y = load_breast_cancer(return_X_y=True)
    metrics, grid = ["l2", "l1", "linf"], {"learner": "scm1", "v": 3}
    alone = [SetCoveringMachine(metric=metric, **grid).fit(X, y).winner_ for metric in metrics]
    chosen = SetCoveringMachine(metric=metrics, **grid).fit(X, y).winner_
    best = min(alone, key=lambda row: row["bound_exp"])
    assert (chosen["metric"], chosen["k"]) == (best["metric"], best["k"])
    assert chosen["nats"] == pytest.approx(best["nats"] + math.log(3))


def test_exposes_its_rules_and_rows():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    balls = SetCoveringMachine(radius_steps=3).fit(X, y)
    assert sorted(rule["center"] for rule in balls.rules_) == balls.compression_rows_.tolist()
    assert not set(balls.compression_rows_) & set(balls.reference_rows_)
    ivm = InformativeVectorMachine(v=5).fit(X, y)
    assert [v["values"] for v in ivm.vectors_] == X.iloc[ivm.compression_rows_].to_dict("records")
    assert min(balls.class_certificates().values()) > 0
    assert balls.class_certificates()["error"] > balls.certificate_


def test_scaling_on_the_training_rows_is_not_certified():
    fitted = SetCoveringMachine("stumps", scaling="train").fit(*load_breast_cancer(return_X_y=True))
    assert fitted.certificate_ is None
    assert "Not certified" in str(fitted)


def test_imports_neither_ray_nor_the_pipeline():
    program = (
        "import sys, scmlearn; scmlearn.SetCoveringMachine('stumps').fit([[0], [1]], [0, 1]);"
        "assert not {'ray', 'scmsweep'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
