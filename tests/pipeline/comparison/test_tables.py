import io
import math

import pandas as pd
import pytest

from scmsweep import Comparison, InputError
from scmsweep.comparison.exports import as_text, exported
from scmsweep.comparison.overview import overview


def comparison_of(errors, fixed_test=False):
    """errors[dataset][selector] lists one learner's test errors, of 100 rows after 200."""
    rows = [
        {"dataset": name, "repeat": i, "learner": learner, "selector": selector, "test_errors": n}
        for name, selectors in errors.items()
        for learner in ("scm2", "best")
        for selector, counts in selectors.items()
        for i, n in enumerate(counts)
    ]
    constant = {"test_rows": 100, "train_rows": 200, "regret": 2, "size": 3, "cpu_seconds": 1.5}
    results = pd.DataFrame(rows).assign(**constant, certificate=0.30001, fixed_test=fixed_test)
    return Comparison("somewhere", results)


ERRORS = {"bound": [10, 12, 11, 15], "cv": [13, 12, 14, 13]}


def test_the_interval_is_nadeau_and_bengios():
    # The differences −3, 0, −3, 2 have mean −1 and variance 6. Student's t(3) is 3.182446.
    half_width = 3.182446 * math.sqrt((1 / 4 + 100 / 200) * 6) / 100
    (row,) = comparison_of({"a": ERRORS}).differences().to_numpy().tolist()
    assert row[:3] == ["a", "scm2/bound", "scm2/cv"]
    assert row[3:] == pytest.approx([-0.01, -0.01 - half_width, -0.01 + half_width, 2, 1, 1])


def test_the_mean_over_data_sets_adds_their_variances():
    # Two equal variances of 4.5 make 2.25 for their mean, and t(6) is 2.446912.
    row = comparison_of({"a": ERRORS, "b": ERRORS}).differences().iloc[-1]
    assert list(row[["dataset", "wins", "ties", "losses"]]) == ["(all)", 4, 2, 2]
    assert row["high"] == pytest.approx(-0.01 + 2.446912 * 0.015)


def test_one_split_or_a_fixed_test_table_gives_no_interval():
    one = comparison_of({"a": {"bound": [1], "cv": [2]}, "b": {"bound": [1], "cv": [2]}})
    for comparison in (one, comparison_of({"a": ERRORS}, fixed_test=True)):
        differences = comparison.differences()
        assert differences[["low", "high"]].isna().all(axis=None)
        assert list(differences["difference"]) == pytest.approx([-0.01] * len(differences))


def test_any_method_can_be_the_baseline():
    comparison = comparison_of({"a": ERRORS})
    assert list(comparison.differences("scm2/bound")["difference"]) == pytest.approx([0.01])
    with pytest.raises(InputError, match='Did you mean "scm2/cv"'):
        comparison.differences("scm2-cv")


def test_the_summary_gives_means_and_rounds_certificates_up():
    summary = comparison_of({"a": ERRORS, "b": {"bound": [20] * 4, "cv": [0] * 4}}).summary()
    rows = summary[summary["method"] == "scm2/bound"].set_index("dataset")
    assert rows["error_rate"].to_dict() == {"a": 0.12, "b": 0.2, "(all)": 0.16}
    assert list(rows.loc["a"])[2:] == [0.0216, 0.3001, 3, 0.02, 1.5]


def test_a_certificate_that_does_not_beat_the_majority_class_is_marked():
    results = comparison_of({"even": ERRORS, "skewed": ERRORS}).results
    results["majority_error"] = results["dataset"].map({"even": 0.5, "skewed": 0.3})
    lines = as_text(Comparison("somewhere", results).summary()).splitlines()
    assert "beats majority    majority's training error" in lines[0]
    assert [line.split()[5:7] for line in lines[2:6:2]] == [["yes", "50.00%"], ["no", "30.00%"]]


def test_a_certificate_is_set_against_the_majoritys_error_on_the_test_rows(finished):
    errors = finished.results.query("learner == 'majority'")
    assert list(errors["majority_test_error"]) == pytest.approx(
        list(errors["test_errors"] / errors["test_rows"])
    )
    results = comparison_of({"a": ERRORS}).results
    results = results.assign(certificate=0.425, majority_error=0.4, majority_test_error=0.513)
    assert "beats majority" not in as_text(Comparison("somewhere", results).summary())


def test_an_interval_stays_among_the_differences_that_are_possible():
    row = comparison_of({"a": {"bound": [0, 0], "cv": [45, 56]}}).differences().iloc[0]
    assert (row["low"], row["high"]) == (-1, pytest.approx(-0.505 + 12.7062 * 0.11 / 2**0.5))


def test_the_summary_sets_a_score_against_the_test_error():
    results = comparison_of({"a": {"mine": [10, 12, 11, 15], "cv": [1] * 4}}).results
    summary = Comparison(
        "somewhere", results.assign(score=0.12 + results["repeat"] / 200)
    ).summary()
    # The scores are 12, 12.5, 13 and 13.5, and only the last is passed. CV's is no bound.
    assert list(summary.loc[0, ["score", "score_gap", "score_exceeded"]]) == [0.1275, 0.0075, 0.25]
    assert math.isnan(summary.loc[1, "score_gap"])


def test_the_table_for_a_paper_has_data_sets_by_methods_and_the_best_in_bold():
    comparison = comparison_of({"a_1": ERRORS, "b": {"bound": [20] * 4, "cv": [0] * 4}})
    latex = comparison.table(methods={"scm2/cv": "CV", "scm2/bound": "λ = 1"})
    assert [" ".join(line.split()) for line in latex.splitlines()] == [
        "% Test error in %: mean ± sd over 4 splits, the best in bold.",
        r"\begin{tabular}{lrr}",
        r"\hline",
        r"Data set & CV & $\lambda$ = 1 \\",
        r"\hline",
        r"a\_1 & 13.0 $\pm$ 0.8 & {\bfseries\boldmath 12.0 $\pm$ 2.2} \\",
        r"b & {\bfseries\boldmath 0.0 $\pm$ 0.0} & 20.0 $\pm$ 0.0 \\",
        r"\hline",
        r"Mean & {\bfseries\boldmath 6.5} & 16.0 \\",
        r"\hline",
        r"\end{tabular}",
    ]
    assert comparison.table("certificate", to="markdown").count("**30.1 ± 0.0**") == 4


def test_the_table_is_at_one_size_and_gives_no_mean_over_only_some_splits():
    small = comparison_of({"a": ERRORS, "b": ERRORS}).results.query("repeat or selector == 'cv'")
    large = comparison_of({"a": {"bound": [1] * 4, "cv": [2] * 4}}).results.assign(train_rows=400)
    comparison = Comparison("somewhere", pd.concat([small, large], ignore_index=True))
    caption, _, _, first, *_ = comparison.table(to="text").splitlines()
    assert "with 200 training rows" in caption
    assert first.split() == ["a", "–", "*", "13.0", "±", "0.8"]
    assert "* 1.0 ± 0.0" in comparison.table(train_rows=400, to="text")
    assert list(comparison.summary()["splits"][:2]) == [3, 4]


@pytest.mark.parametrize(
    "mistake", [{"measure": "eror_rate"}, {"methods": ["cv"]}, {"train_rows": 7}, {"to": "pdf"}]
)
def test_a_mistake_in_asking_for_the_table_is_named(mistake):
    with pytest.raises(InputError, match="there is no"):
        comparison_of({"a": ERRORS}).table(**mistake)


def test_a_data_sets_name_is_inert_in_every_format():
    comparison = comparison_of({"=1+1": ERRORS, "[a]|<b>_&\x1b%": ERRORS})
    files = {name: content.decode() for name, content in exported(comparison).items()}
    assert "\x1b" not in as_text(comparison.summary())
    for table in ("summary", "differences"):
        assert pd.read_csv(io.StringIO(files[f"{table}.csv"]))["dataset"][0] == "'=1+1"
        assert r"| \[a\]\|\<b\>\_\&\\x1b% |" in files[f"{table}.md"]
        latex = r" {}[a]\textbar{}\ensuremath{<}b\ensuremath{>}\_\&\textbackslash{}x1b\% "
        assert latex in files[f"{table}.tex"]


@pytest.mark.parametrize(("winner", "said"), [("scm2", False), ("midpoint", True)])
def test_a_table_of_an_outside_learners_bounds_says_whose_word_they_rest_on(winner, said):
    results = comparison_of({"a": ERRORS}).results.assign(winner=winner, goal_bound=None)
    comparison = Comparison("somewhere", results)
    files = [exported(comparison)[name].decode() for name in ("summary.md", "summary.tex")]
    for text in (comparison.table("certificate"), *files, "\n".join(overview(comparison))):
        assert ("Where midpoint wins, the bound rests on its author's word." in text) == said
    assert "author" not in comparison.table()
