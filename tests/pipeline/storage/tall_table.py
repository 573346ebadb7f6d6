"""A table so tall that a half's search takes a subsample. NumPy keeps the stream that draws it."""

import numpy as np
import pandas as pd


def tall_table(rows=50_000):
    a, b, chance = (np.random.PCG64(7).random_raw((3, rows)) % 1000).astype(int)
    return pd.DataFrame({"a": a, "b": b, "ill": np.where(a + b + chance > 2100, "yes", "no")})
