"""Split a table, train a risk score on one part, and write the draft's folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from scmlearn.basics.arrays import IntArray
from scmlearn.certificates.goals import Aim
from scmlearn.learners.ranking import RISK_LEARNER
from scmlearn.search.halves import TrainingPart
from scmlearn.search.versions import search_in_run
from scmlearn.splits import Parts
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import changed_settings, merged, over_remembered
from scmsweep.errors import InputError, NothingQualifiesError
from scmsweep.models.cards.card import Card
from scmsweep.models.cards.rows import draft_parts
from scmsweep.models.cards.writing import as_toml, card_from
from scmsweep.models.drafts.folder import CARD, HELD_OUT, TRAINING, DraftFolder, DraftRecord
from scmsweep.models.model_file import columns_used
from scmsweep.models.seen import Seen
from scmsweep.reading import (
    Data,
    Dataset,
    Matrix,
    Source,
    has_features_in_rows,
    read_batches,
    read_dataset,
)
from scmsweep.storage.claims import claim
from scmsweep.storage.documents import dump_document
from scmsweep.storage.folder import Folder, Location
from scmsweep.storage.run_store import DRAFT, MANIFEST
from scmsweep.storage.stored_rows import HALVES
from scmsweep.sweeping.inherited import noting_inherited
from scmsweep.sweeping.preparation import Prepared, prepare_dataset
from scmsweep.sweeping.sweep import config_for, data_name, default_folder
from scmsweep.text.console import Console

_IMPLIED = {"sweep": {"learners": [RISK_LEARNER], "folds": 0, "halves": 0}, "goal": {"risk": True}}
_NOT_IN_A_DRAFT = (
    "test",
    "test_fraction",
    "test_rows",
    "train_rows",
    "packed",
    "columns_from_rows",
)


@dataclass(frozen=True)
class Drafting:
    """A draft that is read, split and checked. Nothing has been trained or written yet."""

    prepared: Prepared  # of the training part
    tables: Mapping[str, pa.Table]  # by their names in the folder
    folder: Folder

    @classmethod
    def of(cls, settings: Mapping[str, Any], out: Location | None, data: Data | None) -> Self:
        folder = None if out is None else Folder(out)
        if folder is not None and folder.read(MANIFEST):
            raise InputError(f"{folder.shown} holds a run. Give a draft another folder with --out.")
        asked = partial(_config, settings, data)
        if earlier := folder and DraftFolder.of(folder):
            settings = over_remembered(settings, earlier.record.training.config)
        config = _config(settings, data)
        given = str(config.data.path) if data is None else data
        source = given.frame() if isinstance(given, Matrix) else given
        if has_features_in_rows(source, config.data):
            raise InputError("a draft needs a table with a row for each case.")
        halving = _Halving(config.sweep.seed)
        known = read_dataset(source, config.data, halving)
        prepared = prepare_dataset(known, config, source)
        prepared = noting_inherited(prepared, asked) if earlier else prepared
        folder = folder or default_folder(
            f"{data_name(source, prepared)}-draft", prepared.provenance.config
        )
        return cls(prepared, _tables(source, known, prepared, halving), folder)

    @property
    def remarks(self) -> list[str]:
        source, label, _, *notes = self.prepared.remarks
        held_out = f"{len(self.tables[HELD_OUT]):,} rows are held out, and unread"
        return [f"A draft: {held_out}. What follows is of the others.", source, label, *notes]

    def written(self, console: Console) -> DraftFolder:
        """What the folder has already is kept, and above all its card.toml."""
        if (draft := DraftFolder.of(self.folder)) is None:
            with console.waiting("training a risk score"):
                record = self._record()
            claim(self.folder, DRAFT, dump_document(record), record.identity)
            draft = DraftFolder.of(self.folder)
            assert draft is not None
        self._require_same(draft)
        for name, table in self.tables.items():
            if draft.table(name) is None:
                draft.write_table(name, table)
        if self.folder.read(CARD) is None:
            self.folder.write(CARD, f"{as_toml(Card.model_validate(draft.record.card))}\n".encode())
        return draft

    def _record(self) -> DraftRecord:
        problem, training = self.prepared.problem, self.prepared.provenance
        learner = self.prepared.config.learner(RISK_LEARNER)
        part = TrainingPart.on(problem, np.arange(len(problem.labels)))
        search = search_in_run(learner, Aim.RISK, problem.protocol)
        if not (proposals := search(part.sample) if part.can_train else []):
            raise NothingQualifiesError("no table of points parts the rows of the training part.")
        fitted = part.candidate(learner, proposals[0].classifier).fitted
        seen = Seen.in_training(problem, columns_used(fitted.form, problem.preprocessing), fitted)
        card = card_from(fitted, training, seen, draft_seed=problem.seed)
        return DraftRecord(
            training=training, held_out_rows=len(self.tables[HELD_OUT]), card=card.document
        )

    def _require_same(self, draft: DraftFolder) -> None:
        before, now = draft.record.training, self.prepared.provenance
        changes = changed_settings(Config.from_settings(before.config).resolved(), now.config)
        stored = ((draft.table(name), table) for name, table in self.tables.items())
        is_same_table = before.fingerprint == now.fingerprint and all(
            old is None or old.to_pandas().equals(new.to_pandas()) for old, new in stored
        )
        if changes or not is_same_table:
            raise InputError(
                f"{self.folder.shown} holds another draft: "
                f"{'; '.join(changes) or 'the data file has changed'}. Use a new folder with --out."
            )


class _Halving:
    """It tells the reader which rows are the training part, and remembers the split."""

    parts: Parts
    table: pa.Table  # as in a run's folder

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def __call__(self, rows: IntArray, groups: IntArray | None) -> IntArray:
        self.parts = draft_parts(len(rows), groups, self._seed)
        used = np.union1d(self.parts.training, self.parts.held_out)
        half, held_out = np.zeros(len(used), np.int32), np.isin(used, self.parts.held_out)
        self.table = pa.table({"row": rows[used], "half": half, "held_out": held_out})
        return self.parts.training


def _config(settings: Mapping[str, Any], data: Data | None) -> Config:
    whole = {"data": {"test_fraction": 0.0}}  # the built-in table would hold out test rows
    config = config_for(merged(_IMPLIED, whole, settings), data, None)
    sweep, why = config.sweep, "a draft trains one risk score, on one half of the rows"
    if sweep.learners != (RISK_LEARNER,) or sweep.folds or sweep.halves or sweep.quick:
        raise InputError(f"{why}. Leave out learners, folds, halves and quick.")
    if not config.goal.risk:
        raise InputError(f"{why}. Leave out the goal.")
    unfit = [key for key in _NOT_IN_A_DRAFT if getattr(config.data, key)]
    if unfit or config.data.split != "random":
        raise InputError(f"{why}. Leave out data.{unfit[0] if unfit else 'split'}.")
    return config


def _tables(
    source: Source, known: Dataset, prepared: Prepared, halving: _Halving
) -> dict[str, pa.Table]:
    """Every row is read as the training part was. That part keeps the columns that it left out."""
    training, options = prepared.provenance, prepared.config.data
    schema = training.input
    others = [name for name in schema.columns if name not in (schema.label, *schema.features)]
    batches = list(read_batches(source, schema, labelled=True, keep=others, options=options))
    frames = []
    for batch in batches:
        assert batch.labels is not None
        training.classes.codes(batch.labels)  # refuses a label that is neither class
        frames.append(pd.concat([batch.features, batch.kept], axis=1))
        frames[-1][schema.label] = batch.labels
    whole = pd.concat(frames, ignore_index=True)[list(schema.columns)]
    whole = whole.astype(
        {name: str for name in schema.columns if schema.features.get(name) != "numeric"}
    )
    parts = halving.parts
    # The whole table's commonest spelling of a class would tell of the held-out rows.
    own_labels = {schema.label: known.labels.astype(str)}
    as_table = partial(pa.Table.from_pandas, preserve_index=False)
    return {
        TRAINING: as_table(whole.iloc[parts.training].assign(**own_labels)),
        HELD_OUT: as_table(whole.iloc[parts.held_out].drop(columns=others)),
        HALVES: halving.table,
    }
