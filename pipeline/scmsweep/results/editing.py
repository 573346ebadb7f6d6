"""Drafts, and certifying a card: what the commands and Python both call."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from scmsweep.configuration.checking import checked
from scmsweep.configuration.settings import nested
from scmsweep.errors import InputError
from scmsweep.models.cards.certifying import on_fresh_rows
from scmsweep.models.cards.writing import card_of
from scmsweep.models.drafts.certifying import on_held_out_rows
from scmsweep.models.drafts.folder import CARD, MODEL, TRAINING, DraftFolder
from scmsweep.models.model import Model
from scmsweep.models.model_file import ModelFile
from scmsweep.models.new_rows import columns_placed
from scmsweep.models.predictor import Predictor
from scmsweep.reading import Data, ReadOptions, Source, as_data
from scmsweep.results.opening import open_predictor
from scmsweep.storage.documents import dump_document
from scmsweep.storage.folder import Location


class Draft:
    """A card to edit, the rows to try it on, and held-out rows that can certify one card.

    Get one from `scmsweep.run(..., draft=True)`. It stands for its folder wherever a path does.

    Attributes
    ----------
    path : str
        The folder.
    card : str
        The path of its card.toml.
    """

    def __init__(self, stored: DraftFolder) -> None:
        self._stored = stored

    @property
    def path(self) -> str:
        return self._stored.folder.shown

    @property
    def card(self) -> str:
        return self._stored.folder.child(CARD).shown

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"<Draft {self.path}>"

    def training_part(self) -> pd.DataFrame:
        """The rows that a card may be tried on, with all the table's columns."""
        return self._stored.frame(TRAINING)


def certify(
    card: Location | Model,
    data: Source | Draft | ArrayLike,
    *,
    labels: ArrayLike | None = None,
    columns: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    anyway: bool = False,
) -> Model:
    """Give a card its promises, on rows that had no part in making it.

    Parameters
    ----------
    card : str, path-like or Model
        A card's file, or any model that is a table of points.
    data : str, path-like, table, Draft or array
        Fresh labelled rows. Or a draft or its folder, whose held-out rows certify only one card.
    labels : array, optional
        Each row's label, if `data` is a matrix.
    columns : sequence of str, optional
        The names of a matrix's columns.
    settings : dict, optional
        How to read a file, as {"data.sheet": 2}.
    anyway : bool, default=False
        Certify a card that seems to have a mistake, such as a cut-off that no total reaches.

    Returns
    -------
    Model
    """
    model = card._predictor if isinstance(card, Model) else open_predictor(card)
    given = nested(settings or {})
    if others := sorted(set(given) - {"data"}):
        raise InputError(f"certify reads only data.… settings, and {others[0]} is not one.")
    options = checked(ReadOptions, given.get("data", {}), "data")
    file, notices = certified_on(model, as_data(data, labels, columns), options, anyway)
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    return Model(Predictor(file))


def certified_on(
    model: Predictor, data: Data, options: ReadOptions, anyway: bool
) -> tuple[ModelFile, list[str]]:
    """The certified model, and notices."""
    with columns_placed(model.places):
        if (draft := DraftFolder.at(data)) is None:
            return on_fresh_rows(card_of(model.file), data, options, anyway)
        if given := options.model_fields_set:
            raise InputError(f"data.{min(given)} does not apply: a draft has read its table.")
        if draft.folder.read(MODEL) == dump_document(model.file):  # as in `certify RUN RUN`
            return model.file, []
        return on_held_out_rows(card_of(model.file), draft, anyway)
