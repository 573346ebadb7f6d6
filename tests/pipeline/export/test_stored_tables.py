"""A model and its exports, on its training table as a file or a database holds that."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.pipeline.export.engines import in_duckdb, in_python, in_sqlite
from tests.support import cli, run_without_ray

RNG = np.random.default_rng(0)
ENGINES = [(in_sqlite, "sql"), (in_duckdb, "sql"), (in_python, "python")]


def model_of(data, folder, learner="tree", by="certificate"):
    settings = {"sweep.learners": learner, "sweep.folds": 0}
    return run_without_ray(data, folder / "run", settings).select(by).model


def require_exports_to_give(expected, model, table):
    for engine, to in ENGINES:
        assert engine(table, [model.export(to)]) == [list(expected)]


def doses(dtype):
    dose = np.tile(np.arange(1, 7) / 10, 40)
    return pd.DataFrame({"dose": dose.astype(dtype), "outcome": np.where(dose > 0.3, "yes", "no")})


@pytest.mark.parametrize("learner", ["points", "tree", "stumps", "scorecard"])
def test_a_32_bit_float_on_a_cut_stays_on_it_when_it_is_widened(learner, tmp_path):
    table = doses("float32")
    model, widened = model_of(table, tmp_path, learner), table.astype({"dose": float})
    assert learner not in ("points", "tree") or "dose > 0.3" in str(model) or "<= 0.3" in str(model)
    assert list(model.predict(widened)) == list(table["outcome"])
    require_exports_to_give(table["outcome"], model, table)
    require_exports_to_give(table["outcome"], model, widened)


def test_a_model_of_a_text_file_runs_on_a_column_of_postgres_reals(in_postgres, tmp_path):
    doses(float).to_csv(tmp_path / "doses.csv", index=False)
    model, table = model_of(tmp_path / "doses.csv", tmp_path), doses("float32")
    assert in_postgres(table, [model.export("sql")]) == [list(table["outcome"])]


@pytest.mark.parametrize("learner", ["stumps", "scm1"])
def test_training_on_widened_floats_gives_the_model_of_the_numbers_that_were_stored(
    learner, tmp_path
):
    doses("float32").astype({"dose": float}).to_csv(tmp_path / "wide.csv", index=False)
    model = model_of(tmp_path / "wide.csv", tmp_path, learner, "bound")
    assert str(model) == str(model_of(doses(float), tmp_path / "plain", learner, "bound"))
    model.save(tmp_path / "model.json")
    assert cli("verify", tmp_path / "model.json", tmp_path / "wide.csv").exit_code == 0


@pytest.mark.parametrize(
    "ward", ["North  East", "North\tEast ", "North\N{NO-BREAK SPACE}East", "2.00"]
)
def test_an_export_knows_the_training_files_own_spellings(ward, tmp_path):
    table = pd.DataFrame(
        {"age ": RNG.integers(20, 90, 300), "ward": RNG.choice([ward, *"ABC"], 300)}
    )
    table["outcome"] = np.where((table["age "] > 70) | (table["ward"] == ward), "yes", "no")
    table.to_csv(tmp_path / "wards.csv", index=False)
    model = model_of(tmp_path / "wards.csv", tmp_path)
    expected = model.predict(tmp_path / "wards.csv")
    assert (expected == table["outcome"]).mean() > 0.95
    require_exports_to_give(expected, model, table)


@pytest.mark.filterwarnings("ignore:.*training")
def test_an_export_knows_the_codes_of_value_labels_and_of_missing_values(tmp_path):
    health, age = RNG.choice([1, 2, 3, 4, 9], 600), RNG.choice([20, 30, 60, 70, 999, 2000], 600)
    outcome = np.where((health == 4) | (health == 9) | (age == 60) | (age == 70), "yes", "no")
    table = pd.DataFrame({"health": health * 1.0, "age": age * 1.0, "outcome": outcome})
    pyreadstat.write_sav(
        table,
        tmp_path / "survey.sav",
        variable_value_labels={"health": {1: "Bad", 2: "Poor", 3: "Fair", 4: "Good", 9: "Refused"}},
        missing_ranges={"health": [9], "age": [{"lo": 900, "hi": 5000}]},
    )
    model = model_of(tmp_path / "survey.sav", tmp_path)
    assert "Good" in str(model) or "Fair" in str(model)
    assert "In age, take any number from 900 up to 5000 as missing." in str(model)
    assert list(model.predict(table)) == list(outcome)
    require_exports_to_give(outcome, model, table)


def test_a_percentage_is_taken_as_each_target_holds_it(tmp_path):
    share = RNG.integers(0, 999, 200) / 10
    table = pd.DataFrame({"share": [f"{each}%" for each in share], "outcome": share > 40})
    model = model_of(table, tmp_path)
    expected, sql = [list(model.predict(table).astype(str))], model.export("sql", dialect="sqlite")
    assert in_python(table, [model.export("python")]) == expected
    assert in_sqlite(table, [sql]) == in_sqlite(table.assign(share=share), [sql]) == expected
    assert "[@[share]]*100" in model.export("excel")
