import numpy as np
import pandas as pd
import pytest

import scmsweep
from scmlearn.data.draws import Role
from scmsweep.comparison.outcome import Rules, vectors
from scmsweep.comparison.study import Study
from tests.pipeline.comparison.studies import planned
from tests.support import cli, patients, set_flags

SETTINGS = {"data.features_in_rows": True, "data.positive": "R", "sweep.folds": 0, "grid.v": 2}
SETTINGS |= {"sweep.halves": 2, "compare.baselines": ["logistic-holdout"], "compare.repeats": 2}


@pytest.fixture
def genomes(tmp_path):
    """One k-mer gives away `amp`. Another gives `cip`, but for a fifth of the resistant."""
    bits = np.random.default_rng(0).integers(0, 2, (150, 120))
    names = [f"g{i}" for i in range(120)]
    matrix = pd.DataFrame(bits, [f"k{i}" for i in range(150)], names)
    matrix.rename_axis("kmer").to_csv(tmp_path / "m.Rtab", sep="\t")
    drugs = pd.DataFrame({"amp": bits[7], "cip": bits[9] | (np.arange(120) % 4 == 0)}, names)
    drugs.map("SR".__getitem__).rename_axis("genome").to_csv(tmp_path / "drugs.csv")
    return tmp_path / "m.Rtab", {"data.labels": str(tmp_path / "drugs.csv")}, matrix


def test_each_drug_of_a_packed_matrix_gets_its_two_error_rates(genomes, tmp_path):
    file, labels, _ = genomes
    flags = ["--label", "amp", "--label", "cip", "--learners", "stumps", "--cpus", 1]
    result = cli(
        "compare", "--data", file, *flags, *set_flags(SETTINGS | labels), "--out", tmp_path / "out"
    )
    assert "packed as bits" in result.stderr
    assert "gives away" not in result.stderr
    means = scmsweep.open_comparison(tmp_path / "out").summary().set_index(["dataset", "method"])
    rates = means[["false_negative_rate", "false_positive_rate"]].xs("stumps/certificate", level=1)
    assert list(rates.loc["amp"]) == [0, 0]
    assert rates.loc["cip"].iloc[0] > 0
    shown = ["cip", "stumps/certificate", *(f"{rate:.2%}" for rate in rates.loc["cip"])]
    assert shown in [line.split() for line in result.stdout.splitlines()]


def test_the_matrix_is_read_once_and_the_baselines_get_its_values(genomes):
    file, labels, matrix = genomes
    given = {"label": ["amp", "cip"], "labels": labels["data.labels"], "features_in_rows": True}
    study = Study.from_settings({"data": given, "compare": {"repeats": 2}}, file)
    problems = [run.sweep.prepared.problem for run in study.runs]
    assert len(problems) == 4
    assert all(np.shares_memory(each.raw.words, problems[0].raw.words) for each in problems)
    parts = [problems[3].roles.rows(role) for role in (Role.TRAIN, Role.TEST)]
    x = np.vstack(vectors(problems[3], Rules().declarations, *parts))
    assert sorted(x.T.tolist()) == sorted(matrix.to_numpy()[:, np.concatenate(parts)].tolist())


def test_labels_that_are_lines_of_the_matrix_share_its_bits_and_are_no_features(genomes):
    file, labels, matrix = genomes
    drugs = pd.read_csv(labels["data.labels"], index_col=0)
    drugs.iloc[:20, 1] = None
    pd.concat([matrix, drugs.T]).to_csv(file, sep="\t")
    given = {"label": ["amp", "cip"], "features_in_rows": True}
    study = Study.from_settings({"data": given, "compare": {"repeats": 1}}, file)
    amp, cip = (run.sweep.prepared.problem.raw for run in study.runs)
    assert [(len(each), each.width) for each in (amp, cip)] == [(120, 150), (100, 150)]
    assert np.shares_memory(amp.words, cip.words)


def test_the_halves_that_a_matrix_brings_are_selected_from_even_without_folds(genomes):
    file, labels, _ = genomes
    given = {"label": "amp", "labels": labels["data.labels"], "features_in_rows": True}
    settings = {"data": given, "sweep": {"folds": 0}, "compare": {"repeats": 1}}
    assert list(Study.from_settings(settings, file).config.selectors) == ["certificate", "bound"]


def test_one_label_of_a_table_is_no_feature_for_another():
    table = patients().assign(obese=lambda table: table["bmi"] > 30)
    study = planned({"ward": table}, {"data.label": ["outcome", "obese"], "compare.repeats": 1})
    assert {run.listed.dataset: run.sweep.prepared.problem.raw.names for run in study.runs} == {
        "ward: outcome": ("glucose", "bmi", "smoker"),
        "ward: obese": ("glucose", "bmi", "smoker"),
    }


def test_a_table_of_polars_is_compared_as_one_of_pandas():
    polars = pytest.importorskip("polars")
    hashes = [
        planned(table, {"compare.repeats": 1}).runs[0].sweep.manifest.fingerprint.sha256
        for table in (patients(), polars.from_pandas(patients()))
    ]
    assert hashes[0] == hashes[1]
