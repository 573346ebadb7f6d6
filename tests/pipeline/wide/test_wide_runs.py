"""Sweeps of packed tables, from the input to the model and its predictions."""

import json
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import scmsweep
from scmsweep.api import as_data
from scmsweep.execution.cluster.parcels import Parcel
from scmsweep.sweeping.sweep import Sweep
from tests.pipeline.wide.genomes import (
    CAUSES,
    FEATURES,
    QUICK,
    flags,
    genomes,
    label_lines,
    lines_of,
    saved,
)
from tests.support import cli, read_classifiers

X, Y = genomes()
NAMES = [f"k{j}" for j in range(FEATURES)]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    matrix, labels = saved(folder / "m.gz", lines_of(X)), saved(folder / "y", label_lines(Y))
    run, model = folder / "run", folder / "model.json"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scmsweep.storage.stored_bits._PART_BYTES", 25_000)
        said = cli("run", *flags(matrix, labels), "--out", run, "--cpus", 1)
    cli("select", run, "--by", "certificate", "--model", model, "--equivalents", folder / "e.csv")
    return SimpleNamespace(
        folder=folder, matrix=matrix, labels=labels, run=run, model=model, said=said
    )


def sweep(tmp_path, data, label=Y, settings=None, **arguments):
    settings = QUICK | (settings or {})
    arguments = {"out": tmp_path / "run", "cpus": 1, "quiet": True} | arguments
    return scmsweep.run(data=data, label=label, settings=settings, **arguments)


def test_a_model_names_its_causes_and_their_twins_and_no_other_column(swept):
    text = swept.model.read_text()
    groups = [{rule["column"], *rule["same"]} for rule in json.loads(text)["equivalent"]]
    written = pd.read_csv(swept.folder / "e.csv")
    assert sorted(groups, key=len, reverse=True) == CAUSES
    assert {name for name in NAMES if f'"{name}"' in text} == set.union(*CAUSES)
    assert {*written["column"], *written["equivalent"]} == set.union(*CAUSES)
    assert '"k3"' not in (swept.run / "run.json").read_text()
    assert "cannot take packed bits: scm2, scm1, ivm, scorecard" in swept.said.stderr


def test_columns_from_rows_leave_only_the_halves_certified(swept):
    assert read_classifiers(swept.run)["certificate"].isna().all()
    halves = pd.read_parquet(swept.run / "halves").query("auc_bound.isna()")
    assert (halves["half"].nunique(), halves["certificate"].notna().all()) == (8, True)
    assert "Not certified: the columns are listed" in cli("select", swept.run).stdout


@pytest.mark.parametrize("spelling", ["01", ("absent", "present")])
def test_so_they_do_in_a_small_table_that_is_not_packed(spelling, tmp_path):
    path = saved(tmp_path / "m", [*lines_of(X[:, :9], "\t", spelling), "\t".join(["y", *Y])])
    settings = {"data.features_in_rows": True, "sweep.halves": 1, "ivm.v": 2}
    run = sweep(tmp_path, path, "y", settings, learners=["stumps", "ivm"])
    assert run.table()["certificate"].isna().all()
    assert run.select("certificate").best["half"] == 0


@pytest.mark.parametrize("by", ["certificate", "bound"])
@pytest.mark.parametrize("learner", ["stumps", "points", "tree"])
def test_a_model_verifies_and_a_forged_equivalent_does_not(swept, by, learner, tmp_path):
    model = tmp_path / "model.json"
    cli("select", swept.run, "--by", by, "--learner", learner, "--model", model)
    assert cli("verify", model, swept.matrix, "--labels", swept.labels).exit_code == 0
    document = json.loads(model.read_text())
    document["equivalent"][0]["same"][0] = "k1"
    model.write_text(json.dumps(document))
    assert "equivalent[0]" in cli("verify", model, swept.matrix, "--labels", swept.labels).stdout


def test_one_changed_bit_fails_verification_and_resuming(swept, tmp_path):
    other = X.copy()
    other[-1, -1] ^= True
    matrix = saved(tmp_path / "m", lines_of(other))
    assert "fingerprint" in cli("verify", swept.model, matrix, "--labels", swept.labels).stdout
    assert "has changed" in cli("run", *flags(matrix, swept.labels), "--out", swept.run).stderr


def test_a_damaged_run_resumes_in_threads_to_the_same_table(swept, tmp_path, monkeypatch):
    monkeypatch.setattr("scmsweep.storage.stored_bits._PART_BYTES", 25_000)
    run = shutil.copytree(swept.run, tmp_path / "run")
    parts = sorted((run / "data/bits").iterdir())
    assert len(parts) == 3
    parts[1].write_bytes(parts[1].read_bytes()[1:])
    assert "missing or damaged" in cli("select", run).stderr
    shutil.rmtree(run / "classifiers")
    said = cli("run", *flags(swept.matrix, swept.labels), "--out", run, "--cpus", 2)
    assert "resuming with 3 left" in said.stderr
    assert read_classifiers(run).equals(read_classifiers(swept.run))
    assert cli("select", run).stdout == cli("select", swept.run).stdout


def test_workers_use_the_bits_in_place():
    settings = {"sweep": {"folds": 0}}
    problem = Sweep.from_settings(settings, as_data(X, Y)).prepared.problem
    arrived = Parcel.of(problem).open().sample().raw
    assert np.shares_memory(arrived.words, problem.raw.words)
    assert np.shares_memory(arrived.columns.text, problem.raw.columns.text)


def test_new_cases_may_come_in_any_form_and_lack_features(swept, tmp_path):
    x, y = genomes(1, cases=40)
    model, lines = scmsweep.load_model(swept.model), lines_of(x, ",", ("false", "true"))
    shuffled = saved(tmp_path / "new.gz", [lines[0], *lines[:0:-1]])
    for new in (shuffled, x, scipy.sparse.csr_array(x), pd.DataFrame(x * 1, columns=NAMES)):
        assert list(model.predict(new)) == list(y)
    assert list(model.predict(x[:, ::-1], columns=NAMES[::-1])) == list(y)
    rest = [line for line in lines if line.partition(",")[0] not in CAUSES[0]]
    result = cli("predict", swept.model, saved(tmp_path / "rest", rest), "--keep", "case")
    expected = [f"g{i},{'R' if one else 'S'}" for i, one in enumerate(x[:, 7])]
    assert result.stdout.splitlines()[1:] == expected
    assert "count as absent from every case" in result.stderr
    with pytest.raises(scmsweep.InputError, match="training had 1,200"):
        model.predict(x[:, :-1])


def test_evaluate_gives_no_bound_on_the_training_file(swept, tmp_path):
    x, y = genomes(1)
    new = saved(tmp_path / "m", lines_of(x)), saved(tmp_path / "y", label_lines(y))
    bounds = [
        json.loads(cli("evaluate", swept.model, m, "--set", f'data.labels="{y}"', "--json").stdout)
        for m, y in ((swept.matrix, swept.labels), new)
    ]
    assert [found["test_bound"] is None for found in bounds] == [True, False]


def test_a_matrix_gives_the_table_of_its_file_and_verifies_from_it(swept, tmp_path):
    run = sweep(tmp_path, scipy.sparse.csc_array(X), columns=NAMES)
    assert run.table()["certificate"].notna().all()
    ours, theirs = (read_classifiers(r).drop(columns="certificate") for r in (run.path, swept.run))
    assert ours.equals(theirs)
    run.select().model.save(model := tmp_path / "model.json")
    assert cli("verify", model, swept.matrix, "--labels", swept.labels).exit_code == 0


def test_test_rows_come_from_a_second_matrix_or_file(swept, tmp_path):
    x, y = genomes(1, cases=40)
    y[:3] = np.where(y[:3] == "R", "S", "R")
    assert sweep(tmp_path / "a", X, test=(x, y)).select().best["test_errors"] == 3
    train, test = ([*lines_of(a), "\t".join(["y", *b])] for a, b in ((X, Y), (x, y)))
    files = saved(tmp_path / "train", train), saved(tmp_path / "test", [test[0], *test[:1:-1]])
    run = sweep(tmp_path / "b", files[0], "y", {"data.features_in_rows": True}, test=files[1])
    assert run.select().best["test_errors"] == 3


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_a_matrix_of_other_numbers_is_an_ordinary_table(form, tmp_path):
    x = np.random.default_rng(0).normal(size=(80, 3)).round(2)
    frame = pd.DataFrame(x).add_prefix("x").assign(label=x[:, 1] > 0)
    ours = sweep(tmp_path / "a", form(x), x[:, 1] > 0, learners=["stumps"])
    assert ours.table().equals(sweep(tmp_path / "b", frame, "label", learners=["stumps"]).table())
    model = ours.select().model
    assert np.array_equal(model.predict(form(x)), model.predict(frame))


def test_a_frame_is_packed_only_on_request_or_past_the_limits(monkeypatch):
    frame = pd.DataFrame(X[:, :60] * 1, columns=NAMES[:60]).assign(y=Y)

    def packed(**data):
        settings = {"data": {"label": "y", **data}, "sweep": {"learners": "stumps"}}
        return Sweep.from_settings(settings, frame).manifest.input.packed_columns

    assert (packed(), packed(packed=True)) == (0, 60)
    monkeypatch.setattr("scmsweep.reading.limits.MAX_COLUMNS", 50)
    assert packed() == 60


def test_lines_may_give_groups_and_more_than_two_classes(tmp_path):
    labels = np.where(X[:, 3], "a", np.where(X[:, 7], "b", "c"))
    clusters = ["\t".join(["cluster", *(f"c{min(i, 99)}" for i in range(len(X)))])]
    path = saved(tmp_path / "m", [*lines_of(X), *clusters, "\t".join(["y", *labels])])
    run = sweep(tmp_path, path, "y", {"data.features_in_rows": True, "data.group": "cluster"})
    selection = run.select("certificate")
    assert selection.best["m"] + selection.best["valid_rows"] == 100
    assert list(selection.model.predict(path)) == list(labels)


def test_labels_that_no_column_explains_give_a_constant_model(tmp_path):
    y = np.arange(len(X)) % 5 == 0
    selection = sweep(tmp_path, X, y, {"sweep.halves": 1}, learners=["tree"]).select("certificate")
    selection.model.save(tmp_path / "model.json")
    assert not scmsweep.load_model(tmp_path / "model.json").predict(X).any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"label": Y[1:]}, "an array of 130 labels"),
        ({"label": None}, "label=y"),
        ({"columns": NAMES[1:]}, "each of 1,200 columns"),
        ({"columns": ["label", *NAMES[1:]]}, 'called "label"'),
        ({"data": X[0]}, "shape"),
        ({"data": pd.DataFrame(X)}, "name of the label's column"),
        ({"data": scipy.sparse.eye(130, 10**6) * 2}, "every value must be 0 or 1"),
        ({"data": scipy.sparse.csr_array((130, 10**9))}, "The limits are"),
        ({"data": scipy.sparse.eye(130, 10**5), "learners": ["ivm"]}, "cannot take a table"),
    ],
)
def test_a_matrix_that_cannot_be_swept_is_refused(arguments, cause, tmp_path):
    with pytest.raises(scmsweep.InputError, match=cause):
        sweep(tmp_path, **{"data": X} | arguments)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("learner", ["stumps", "points", "tree"])
def test_rules_say_present_and_absent_and_export_as_they_predict(swept, learner):
    model = scmsweep.open_run(swept.run).select("certificate", learner=learner).model
    assert re.search("present|absent", "".join(str(model).splitlines()[:3]))
    assert not re.search("[<>]|over 0|as 0", str(model))
    exec(model.export("python"), exported := {})
    rows = pd.DataFrame(X * 1.0, columns=NAMES)[:40].mask(np.eye(40, FEATURES, dtype=bool))
    assert [exported["predict"](row) for row in rows.to_dict("records")] == list(
        model.predict(rows)
    )
