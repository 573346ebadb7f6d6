"""A source of patients whose risk is known."""

import numpy as np
import pandas as pd
from scipy.special import expit

QUICK = {"sweep.learners": "points", "sweep.folds": 0, "sweep.halves": 1, "points.v": 6}


def admissions(rows, seed, signal=1.0):
    """`signal` is how far the features still tell the outcome."""
    rng = np.random.default_rng(seed)
    age, marker = rng.integers(30, 90, rows), rng.normal(5, 1, rows).round(2)
    ward = rng.choice(["a", "b", "icu"], rows)
    risk = expit(signal * ((age - 60) / 15 + (marker - 5) + 1.5 * (ward == "icu")) - 1.5)
    outcome = np.where(rng.random(rows) < risk, "yes", "no")
    noise = rng.random(rows).round(6)
    return pd.DataFrame(
        {"age": age, "marker": marker, "ward": ward, "noise": noise, "outcome": outcome}
    )
