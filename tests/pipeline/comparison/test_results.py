import itertools
import shlex
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import scmsweep
from tests.pipeline.comparison.studies import compare_without_ray, planned
from tests.support import cli, patients, read_classifiers, run_without_ray, set_flags


def rows_of(comparison, dataset, repeat):
    results = comparison.results.query("dataset == @dataset and repeat == @repeat")
    return results.set_index(["learner", "selector"])


def test_there_is_one_row_for_each_data_set_repeat_learner_and_selector(finished):
    methods = [
        *itertools.product(["scm2", "stumps", "best"], ["certificate", "bound", "cv"]),
        *itertools.product(["svm-cv", "svm-holdout", "majority"], ["baseline"]),
    ]
    stored = pd.read_parquet(Path(finished.path) / "results.parquet")
    keys = stored[["dataset", "repeat", "learner", "selector"]].to_numpy().tolist()
    assert keys == [[d, r, *m] for d in ("north", "south") for r in (0, 1) for m in methods]
    pd.testing.assert_frame_equal(stored, finished.results)
    pd.testing.assert_frame_equal(stored, scmsweep.open_comparison(finished.path).results)


def test_winners_and_their_regret_follow_from_the_run_table(finished):
    table = read_classifiers(Path(finished.path) / "runs/south/1")
    cv = table.groupby(["learner", "cell"])["valid_errors"].sum().rename("cv_errors")
    whole = table[table["fold"] == -1].join(cv, on=["learner", "cell"])
    rows = rows_of(finished, "south", 1)
    for learner, grid in whole.groupby("learner"):
        for selector, score in (("bound", "bound_exp"), ("cv", "cv_errors")):
            winner, row = (
                grid.sort_values([score, "size", "cell"]).iloc[0],
                rows.loc[learner, selector],
            )
            for column in (
                "cell",
                "test_errors",
                "certificate",
                "size",
                "kind",
                "p",
                "v",
                "l_star",
            ):
                assert row[column] == winner[column]
            assert row["score"] == winner[score]
            assert row["bound"] == winner["bound_exp"]
            assert row["regret"] == winner["test_errors"] - grid["test_errors"].min()
    best = rows.loc["best", "bound"]
    assert best["certificate"] == rows.loc[best["winner"], "bound"]["certificate"]
    assert best["certificate"] == rows.xs("bound", level=1)["certificate"].min()
    assert best["regret"] == best["test_errors"] - whole["test_errors"].min()
    assert set(rows["test_rows"]) == set(rows["train_rows"]) == {80}


def test_the_selector_certificate_chooses_among_the_halves_too(finished):
    folder = Path(finished.path) / "runs/south/1"
    rivals = pd.concat(
        [pd.read_parquet(folder / "halves"), read_classifiers(folder).query("fold == -1")]
    )
    winner = rivals.nsmallest(1, ["certificate", "size"]).iloc[0]
    best = rows_of(finished, "south", 1).loc["best", "certificate"]
    columns = ["certificate", "test_errors", "half", "weight"]
    assert list(best[columns]) == pytest.approx(list(winner[columns]), nan_ok=True)
    assert finished.results["half"].notna().any()
    assert best["regret"] == best["test_errors"] - rivals["test_errors"].min()


def test_a_bound_is_charged_for_no_fold_and_cv_for_its_folds_and_one_refit(finished):
    def seconds(pattern):
        files = (Path(finished.path) / "runs/north/0/classifiers").glob(pattern)
        return [float(pq.read_metadata(f).metadata[b"scmsweep.cpu_seconds"]) for f in files]

    charged = rows_of(finished, "north", 0)["cpu_seconds"]
    assert charged["scm2", "bound"] == pytest.approx(sum(seconds("scm2-all-*")))
    assert charged["best", "bound"] == pytest.approx(sum(seconds("*-all-*")))
    assert charged["scm2", "certificate"] > charged["scm2", "bound"]
    refit = charged["scm2", "cv"] - sum(seconds("scm2-fold*"))
    assert pytest.approx(refit) in seconds("scm2-all-*")


def test_a_repeat_is_the_ordinary_run_with_the_next_seed(finished, tables, tmp_path):
    settings = {"sweep.learners": ["scm2", "stumps"], "sweep.seed": 1, "data.test_fraction": 0.5}
    alone = run_without_ray(tables[0], tmp_path, settings)
    inside = scmsweep.open_run(Path(finished.path) / "runs/north/1")
    pd.testing.assert_frame_equal(inside.table(), alone.table())


def test_a_users_selector_never_sees_the_test_columns(tmp_path):
    seen = set()

    def smallest(table):
        seen.update(table.columns)
        return table["size"]

    settings = {"compare.selectors": [smallest], "compare.baselines": [], "compare.repeats": 1}
    comparison = compare_without_ray({"ward": patients()}, tmp_path, settings)
    assert "train_errors" in seen
    assert not [name for name in seen if "test" in name or name == "regret"]
    assert comparison.results["selector"].str.endswith(":smallest").all()
    assert comparison.differences().empty


def test_closures_and_partials_sweep_a_penalty_under_their_names(tmp_path):
    def penalised(table, penalty):
        return table["train_errors"] + penalty * table["size"]

    named = {f"λ={penalty}": partial(penalised, penalty=penalty) for penalty in (0, 1000)}
    unnamed = [lambda table, p=p: penalised(table, p) for p in (0, 1000)]
    settings = {"compare.selectors": [named, *unnamed], "compare.baselines": [], "sweep.halves": 0}
    settings |= {"sweep.learners": ["stumps"], "compare.repeats": 1}
    best = compare_without_ray(patients(), tmp_path, settings).results.query("learner == 'best'")
    assert list(best["selector"]) == ["λ=0", "λ=1000", "own", "own-2"]
    assert list(best["size"]) == [best["size"].max(), 0] * 2 != [0] * 4
    assert "lambda>" not in (tmp_path / "summary.tex").read_text()


def test_a_selector_gets_each_folds_errors(finished):
    folder, seen = Path(finished.path) / "runs/north/0", []
    scmsweep.open_run(folder).select(lambda table: seen.append(table) or table["size"])
    given, table = seen[0].set_index(["learner", "cell"]).sort_index(), read_classifiers(folder)
    roles = pd.read_parquet(folder / "data/rows.parquet")
    for fold in range(3):
        assert list(given[f"cv_errors_{fold}"]) == list(
            table["valid_errors"][table["fold"] == fold]
        )
        assert set(given[f"cv_rows_{fold}"]) == {(roles["fold"] == fold).sum()}


def test_a_rows_command_repeats_it(tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {
        "data.ranges": {"glucose": [0, 300]},
        "sweep": {"learners": ["stumps"], "folds": 0, "seed": 5},
        "compare.train_rows": [50],
        "compare.baselines": ["tree-holdout"],
    }
    results = compare_without_ray(tables[0], "first", settings).results.query("repeat == 1")
    same = results.columns.drop(["repeat", "unused_rows", "cpu_seconds"])
    for method in ("selector == 'certificate' and learner == 'best'", "selector == 'baseline'"):
        row = results.query(method).iloc[0]
        _, *words = shlex.split(row["command"])
        assert cli(*words, "--cpus", 1).exit_code == 0
        again = scmsweep.open_comparison(words[-1]).results.query(method)
        assert again.iloc[0][same].dropna().to_dict() == row[same].dropna().to_dict()


def test_a_row_that_needs_a_python_object_is_repeated_by_a_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    objects = {"scmsweep": scmsweep, "table": patients(), "mine": lambda table: table["k"]}
    settings = {"compare.selectors": {"mine": objects["mine"]}, "compare.baselines": []}
    settings |= {"sweep": {"learners": ["stumps"], "folds": 0, "halves": 0}}
    row = compare_without_ray({"ward": patients()}, "first", settings).results.iloc[-1]
    call = row["command"].replace("...", "table", 1).replace("...", "mine")
    again = eval(f"{call[:-1]}, cpus=1, quiet=True)", objects).results.iloc[-1]
    same = ["dataset", "selector", "cell", "certificate", "test_errors"]
    assert list(again[same]) == list(row[same])


def test_the_terminal_gives_each_of_four_data_sets_one_line(tmp_path):
    data = []
    for seed in range(4):
        patients(60, seed).to_csv(tmp_path / f"ward{seed}.csv", index=False)
        data += ["--data", tmp_path / f"ward{seed}.csv"]
    settings = {"sweep.folds": 0, "grid.v": 1, "compare.baselines": ["majority"]}
    flags = ["--label", "outcome", "--learners", "stumps", "--repeats", 1, "--cpus", 1]
    shown = cli("compare", *data, *flags, *set_flags(settings), "--out", tmp_path / "out").stdout
    assert [shown.count(f"ward{seed}") for seed in range(4)] == [1] * 4


def test_a_learner_without_the_selectors_bound_has_no_row(tmp_path):
    settings = {
        "sweep.learners": ["stumps", "ivm"],
        "compare.selectors": ["bound", "bound:hoeffding"],
        "compare.baselines": [],
    }
    comparison = compare_without_ray(patients(), tmp_path, settings)
    results = comparison.results
    assert set(results["learner"][results["selector"] == "bound:hoeffding"]) == {"ivm", "best"}
    assert list(comparison.differences()["method"]) == [
        "ivm/bound:hoeffding",
        "best/bound:hoeffding",
    ]


def test_repeats_share_one_copy_of_the_values():
    problems = [run.sweep.prepared.problem for run in planned(patients()).runs]
    assert problems[0].raw is problems[1].raw
    assert (problems[0].roles.role != problems[1].roles.role).any()


def test_repeats_of_grouped_rows_keep_their_own_draws():
    frame = patients().assign(patient=[f"p{i // 2}" for i in range(160)])
    for run in planned(frame, {"data.group": "patient"}).runs:
        problem = run.sweep.prepared.problem
        assert list(problem.raw.values[:, 0]) == list(frame["glucose"][problem.ids])
