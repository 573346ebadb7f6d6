"""Where a held-out row can add a column, the number of columns decides nothing."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import scmsweep
from scmsweep.errors import InputError
from scmsweep.sweeping.sweep import Sweep
from tests.pipeline.wide.genomes import genomes, label_lines, lines_of, saved

X, Y = genomes(cases=40)


def planned(tmp_path, kind, width, **sweep):
    if kind == "lines":
        data = {"features_in_rows": True, "labels": str(saved(tmp_path / "y", label_lines(Y)))}
        table = saved(tmp_path / "m", lines_of(X[:, :width]))
    else:
        data = {"columns_from_rows": True, "label": "y"}
        table = pd.DataFrame(X[:, :width].astype(int)).add_prefix("k").assign(y=Y)
    return Sweep.from_settings({"data": data, "sweep": sweep}, table)


@pytest.mark.parametrize("kind", ["lines", "frame"])
def test_one_more_column_changes_no_setting(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("scmsweep.reading.limits.MAX_COLUMNS", 101)
    narrow, wide = (planned(tmp_path, kind, width).manifest for width in (100, 101))
    assert narrow.config == wide.config
    assert narrow.terms == wide.terms


def test_named_learners_are_not_dropped_for_the_width(tmp_path, monkeypatch):
    monkeypatch.setattr("scmsweep.reading.limits.MAX_COLUMNS", 50)
    with pytest.raises(InputError, match="scorecard cannot take a table that is packed"):
        planned(tmp_path, "lines", 60, learners=["tree", "scorecard"])


@pytest.mark.parametrize("matrix", [scipy.sparse.csr_array, np.asarray])
def test_default_names_are_not_certified_in_silence(tmp_path, matrix):
    def model(name, **given):
        settings = {"data.columns_from_rows": True, "sweep.halves": 1, "sweep.folds": 0}
        run = scmsweep.run(
            data=matrix(X[:, :9]),
            label=Y,
            learners=["stumps"],
            settings=settings,
            out=tmp_path / name,
            cpus=1,
            **given,
        )
        return str(run.select("certificate").model)

    assert "Treat this as not certified" in model("numbered")
    assert "not certified" not in model("named", columns=["ACGT" * n for n in range(1, 10)])
