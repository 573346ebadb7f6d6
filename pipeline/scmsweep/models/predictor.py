"""A model file, made from a run, or loaded, and applied to batches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Self

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from scmlearn.basics.arrays import Array, FloatArray, IntArray
from scmlearn.basics.wording import written, written_set
from scmlearn.data.preprocessing import Feature
from scmlearn.data.rows import RawRows
from scmlearn.fitted import Fitted
from scmlearn.forms import Form, RiskCard, Tally
from scmlearn.forms.legend import Legend
from scmlearn.forms.missing_points import missing_warnings
from scmlearn.forms.reasons import reasons
from scmsweep.configuration.checking import checked
from scmsweep.configuration.config import DataConfig
from scmsweep.errors import InputError
from scmsweep.models.legend import legend_of
from scmsweep.models.model_file import FromCard, ModelFile, StoredModel, columns_used, damaged
from scmsweep.models.new_rows import Differences, columns_placed, ignored_settings
from scmsweep.reading import Batch, Data, ReadOptions, as_raw_rows, read_batches
from scmsweep.storage.provenance import Provenance


class _Seeded(BaseModel):
    """All that using a model needs of [sweep]. Its learners need not be known here."""

    seed: NonNegativeInt


@dataclass(frozen=True)
class Predictor:
    file: ModelFile
    places: Mapping[str, str] = field(default_factory=dict)  # where a card names each column

    @classmethod
    def of(cls, stored: StoredModel) -> Self:
        """Raise InputError if the file is damaged."""
        file, path = stored.file, stored.path
        if not stored.intact:
            raise damaged(path, "it has changed since it was written, and fails its checksum.")
        predictor = cls(file, stored.places)
        try:
            checked(DataConfig, file.training.config.get("data"), "training.config.data")
            checked(_Seeded, file.training.config.get("sweep"), "training.config.sweep")
        except InputError as error:
            raise damaged(path, str(error)) from None
        try:
            predictor._try_on_one_row()
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise damaged(path, f"its form does not fit its columns ({error}).") from error
        return predictor

    @cached_property
    def fitted(self) -> Fitted:
        stored = self.file.fitted
        return stored.in_words_of_presence() if self.training.input.packed_columns else stored

    @property
    def training(self) -> Provenance:
        return self.file.training

    @property
    def is_uncertified_card(self) -> bool:
        return isinstance(self.file.origin, FromCard) and not self.file.claims

    @property
    def form(self) -> Form:
        """Its class codes are its own, which `fitted.codes` turns into the run's."""
        return self.fitted.form

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The features that a new table must have."""
        return columns_used(self.form, self.training.preprocessing)

    @property
    def features(self) -> list[Feature]:
        used = set(self.columns)
        return [feature for feature in self.training.preprocessing.features if feature.name in used]

    @cached_property
    def legend(self) -> Legend:
        return legend_of(self.training, self.columns)

    def lines(self) -> list[str]:
        alike = (str(each) for each in self.file.equivalent if each.count)
        described = self.fitted.describe(self.training.class_names, self.legend)
        return [*described, *self.notes(), *alike]

    def notes(self) -> list[str]:
        """The titles that the form does not print, and the codes for missing."""
        label = self.training.input.label
        titles = {label: legend_of(self.training, [label])[label].title} | self.legend.long_titles()
        told = (
            f'{name} stands for "{title}".'
            for name, title in titles.items()
            if title not in ("", name)
        )
        return [*told, *self.missing_codes()]

    def missing_codes(self) -> list[str]:
        """A sentence for each list of values that the user or the file declared to mean missing."""
        schema = self.training.input
        declared = {"In any column": schema.missing if self.columns else ()} | {
            f"In {self.legend.heading(name)}": schema.missing_in(name)[len(schema.missing) :]
            for name in self.columns
        }
        listed = [(place, written_set(codes)) for place, codes in declared.items() if codes]
        for name in filter(schema.missing_ranges.__contains__, self.columns):
            ends = zip(("from", "up to"), schema.missing_ranges[name], strict=True)
            span = " ".join(f"{word} {written(end)}" for word, end in ends if end is not None)
            listed.append((f"In {name}", f"any number {span}"))
        return [f"{place}, take {values} as missing." for place, values in listed]

    def cautions(self) -> list[str]:
        """What may make the promise mislead, in training's table or in the model itself."""
        in_table = (f"Warning: {warning}" for warning in self.training.warnings)
        return [*in_table, *missing_warnings(self.form, self.legend)]

    def read(
        self,
        data: Data,
        options: ReadOptions | None = None,
        *,
        keep: Sequence[str] = (),
        aside: Mapping[str, str] | None = None,
        labelled: bool = False,
        columns: Sequence[str] | None = None,
        note_shifts: bool = True,
    ) -> Iterator[tuple[Batch, RawRows]]:
        """The model's own columns, or these. The last batch says how they differ from training."""
        needed = self.columns if columns is None else columns
        batches = read_batches(
            data,
            self.training.input,
            options=options,
            keep=keep,
            aside=aside,
            labelled=labelled,
            needed=needed,
        )
        card = getattr(self.form, "items", ()) if self.is_uncertified_card else None
        differences = Differences(self.features, self.file.seen, self.legend, note_shifts, card)
        with columns_placed(self.places):
            first = next(batches)
        for batch, following in pairwise(chain([first], batches, [None])):
            assert batch is not None
            raw = as_raw_rows(batch.features)
            differences.add(raw)
            if following is None:
                notices = (*batch.notices, *ignored_settings(options), *differences.notices())
                batch = replace(batch, notices=notices)
            yield batch, raw

    def predict(self, raw: RawRows) -> IntArray:
        """Each row's class code."""
        return self.fitted.predict(raw)

    def score(self, raw: RawRows) -> FloatArray:
        found = self.fitted.score(raw)
        if found is None:
            raise InputError(
                f"{self.file.learner} gives labels but no score. Select with --learner points."
            )
        return found

    def probability(self, raw: RawRows) -> FloatArray:
        found = self.fitted.probability(raw)
        if found is None and self.is_uncertified_card and isinstance(self.form, RiskCard):
            raise InputError("a card has no estimate of the risk until it is certified.")
        if found is None:
            raise InputError(
                f"this model of {self.file.learner} gives labels but no probabilities. Select with "
                "--by risk, or with --learner ivm."
            )
        return found

    def tiers(self, raw: RawRows) -> IntArray:
        if not isinstance(self.form, RiskCard):
            raise InputError("only a risk score has tiers. Select with --by risk.")
        if not self.form.tiers:
            raise InputError("this card has no tiers. Name them in it, as in tiers = [1, 3].")
        return self.form.tiers_of(self.form.totals(raw))

    def reasons(self, raw: RawRows, count: int) -> Array:
        if not isinstance(self.form, Tally):
            raise InputError(
                "only a table of points for two classes gives reasons. Select with --by risk."
            )
        return reasons(self.form, raw, count)

    def _try_on_one_row(self) -> None:
        preprocessing = self.training.preprocessing
        features = [(feature.name, feature.type) for feature in preprocessing.features]
        if not set(features) <= self.training.input.features.items():
            raise ValueError("the preprocessing lists other ones")
        kinds = tuple(preprocessing.categorical.tolist())
        self.predict(RawRows(tuple(preprocessing.names), kinds, np.zeros((1, len(kinds))), {}))
        self.lines()
        self.file.promise.lines()
        self.file.basis()
