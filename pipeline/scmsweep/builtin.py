"""The example table: the Wisconsin diagnostic breast-cancer data that ships with scikit-learn."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

PATH = "builtin:breast-cancer"
LABEL = "diagnosis"
POSITIVE = "malignant"


def load() -> "pd.DataFrame":
    from sklearn.datasets import load_breast_cancer

    bunch = load_breast_cancer(as_frame=True)
    frame: pd.DataFrame = bunch.data.assign(**{LABEL: bunch.target_names[bunch.target]})
    return frame
