"""Open whatever stands for a model: a model file, a card, or a run's or a draft's folder."""

import os
from pathlib import Path

from scmsweep.models.cards.certifying import uncertified
from scmsweep.models.cards.reading import is_card, read_card
from scmsweep.models.drafts.folder import CARD, MODEL, DraftFolder
from scmsweep.models.model import Model
from scmsweep.models.model_file import StoredModel, content_of, read_model_file
from scmsweep.models.predictor import Predictor
from scmsweep.storage.folder import Location


def load_model(path: Location) -> Model:
    """Open a model.

    Parameters
    ----------
    path : str or path-like
        A model file, or a card. Or a run's folder or URI, which stands for the model that `run`
        showed. A draft's stands for its card.toml, until a card is certified on it.

    Returns
    -------
    Model
    """
    return Model(open_predictor(path))


def open_predictor(path: Location) -> Predictor:
    return Predictor.of(stored_model(path))


def stored_model(path: Location) -> StoredModel:
    if "://" not in os.fspath(path) and not Path(path).expanduser().is_dir():
        return _in_file(content_of(path), path)
    if (draft := DraftFolder.at(path)) is not None:
        name = MODEL if draft.folder.read(MODEL) else CARD
        return _in_file(draft.read(name), draft.folder.child(name).shown)
    # Selecting needs much that a model file does not.
    from scmsweep.results.run import open_run
    from scmsweep.results.shown import shown_selection

    return StoredModel(path, shown_selection(open_run(path)).model._predictor.file)


def _in_file(content: bytes, path: Location) -> StoredModel:
    if not is_card(os.fspath(path), content):
        return read_model_file(content, path)
    card, places = read_card(content, os.fspath(path))
    return StoredModel(path, uncertified(card), places=places)
