"""The example table: the Wisconsin diagnostic breast-cancer data that ships with scikit-learn."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

PATH = "builtin:breast-cancer"
LABEL = "diagnosis"
POSITIVE = "malignant"
_MEASURES = (
    "radius",
    "texture",
    "perimeter",
    "area",
    "smoothness",
    "compactness",
    "concavity",
    "concave points",
    "symmetry",
    "fractal dimension",
)


def load() -> "pd.DataFrame":
    """Read scikit-learn's file directly, since importing its loader takes two seconds."""
    import pandas as pd

    package = importlib.util.find_spec("sklearn")
    assert package is not None and package.origin is not None
    file = Path(package.origin).parent / "datasets/data/breast_cancer.csv"
    forms = ("mean {}", "{} error", "worst {}")
    names = [form.format(measure) for form in forms for measure in _MEASURES]
    frame = pd.read_csv(file, skiprows=1, names=[*names, LABEL])
    return frame.assign(**{LABEL: frame[LABEL].map({0: POSITIVE, 1: "benign"})})
