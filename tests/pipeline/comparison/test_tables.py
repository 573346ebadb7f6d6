import io
import math

import pandas as pd
import pytest

from scmsweep import Comparison, InputError
from scmsweep.comparison.exports import as_text, exported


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
    assert "beats majority" in lines[0]
    assert [line.split()[5] for line in lines[2:6]] == ["yes", "yes", "no", "no"]


def test_a_data_sets_name_is_inert_in_every_format():
    comparison = comparison_of({"=1+1": ERRORS, "[a]|<b>_&\x1b%": ERRORS})
    files = {name: content.decode() for name, content in exported(comparison).items()}
    assert "\x1b" not in as_text(comparison.summary())
    for table in ("summary", "differences"):
        assert pd.read_csv(io.StringIO(files[f"{table}.csv"]))["dataset"][0] == "'=1+1"
        assert r"| \[a\]\|\<b\>\_\&\\x1b% |" in files[f"{table}.md"]
        latex = r" {}[a]\textbar{}\ensuremath{<}b\ensuremath{>}\_\&\textbackslash{}x1b\% "
        assert latex in files[f"{table}.tex"]
