import numpy as np
import pandas as pd
import pytest

from scmsweep.sweeping.sweep import Sweep

RNG = np.random.default_rng(0)
ORDINARY = RNG.uniform(0, 100, 600)


def remarks(frame, **data):
    return "\n".join(Sweep.from_settings({"data": {"label": "y", **data}}, frame).prepared.remarks)


@pytest.mark.parametrize(
    ("x", "warned"),
    [
        (ORDINARY, False),
        (RNG.lognormal(0, 1, 600), False),
        (np.where(np.arange(600) % 3, 0, ORDINARY), False),
        (np.where(np.arange(600) % 20, ORDINARY, -1e9), True),
        (np.where(np.arange(600) % 20, ORDINARY > 50, 9999), True),
        (np.exp(4 * RNG.normal(size=600)), True),
    ],
)
def test_a_column_that_outliers_squeeze_is_named_with_the_learners_that_cope(x, warned):
    said = remarks(pd.DataFrame({"x": x, "y": np.arange(600) % 2}))
    assert ("no usable cut" in said and "points and tree" in said) == warned


@pytest.mark.parametrize(
    ("sizes", "warned"), [([1] * 990 + [100] * 10, True), ([2, 3, 5] * 40, False)]
)
def test_very_unequal_groups_are_warned_of(sizes, warned):
    group = np.repeat(np.arange(len(sizes)), sizes)
    frame = pd.DataFrame({"x": RNG.random(len(group)), "y": group % 2, "ward": group})
    assert ('groups of "ward" are very unequal' in remarks(frame, group="ward")) == warned


@pytest.mark.parametrize(
    ("values", "copied", "noted"), [(1000, 150, True), (1000, 0, False), (4, 0, False)]
)
def test_a_test_table_that_repeats_training_rows_is_noted(values, copied, noted):
    frame = pd.DataFrame(RNG.integers(0, values, (600, 3))).add_prefix("x").assign(y=[0, 1] * 300)
    sweep = Sweep.from_settings({"data": {"label": "y"}}, frame[:300], frame[300 - copied :])
    assert ("also in the training table" in "".join(sweep.prepared.remarks)) == noted


@pytest.mark.parametrize(("learners", "noted"), [(["points"], False), (["points", "tree"], True)])
def test_a_column_that_must_appear_binds_only_its_learner(learners, noted):
    settings = {"data": {"label": "y"}, "points": {"include": "x"}, "sweep": {"learners": learners}}
    sweep = Sweep.from_settings(settings, pd.DataFrame({"x": ORDINARY, "y": [0, 1] * 300}))
    assert ("binds only points" in "".join(sweep.prepared.remarks)) == noted
