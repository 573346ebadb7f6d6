"""Open whatever stands for a model: a model file, or a run's folder."""

import os
from pathlib import Path

from scmsweep.models.model import Model
from scmsweep.models.model_file import StoredModel, read_model_file
from scmsweep.models.predictor import Predictor
from scmsweep.storage.folder import Location


def load_model(path: Location) -> Model:
    """Open a model.

    Parameters
    ----------
    path : str or path-like
        A model file. Or a run's folder or URI, which stands for the model that `run` showed.

    Returns
    -------
    Model
    """
    return Model(open_predictor(path))


def open_predictor(path: Location) -> Predictor:
    return Predictor.of(stored_model(path))


def stored_model(path: Location) -> StoredModel:
    if "://" not in os.fspath(path) and not Path(path).expanduser().is_dir():
        return read_model_file(path)
    # Selecting needs much that a model file does not.
    from scmsweep.results.run import open_run
    from scmsweep.results.shown import shown_selection

    return StoredModel(path, shown_selection(open_run(path)).model._predictor.file)
