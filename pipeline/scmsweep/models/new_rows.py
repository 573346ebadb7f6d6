"""Notice where new rows differ from training's: unseen categories, gaps, shifts and ranges."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.data.preprocessing import CategoricalFeature, Feature
from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.legend import Legend
from scmlearn.forms.ranges import RangeCheck
from scmlearn.forms.tally import Item
from scmlearn.measures.intervals import lowest_rate
from scmsweep.errors import AbsentColumnError, InputError
from scmsweep.models.cards.unmet import TELLING_ROWS, Unmet
from scmsweep.models.seen import Seen, is_missing, short_codes
from scmsweep.models.shares import Shift
from scmsweep.reading import ReadOptions
from scmsweep.text.phrases import quoted

_MOST_NOTICES = 20
_GAPS_LEVEL = 0.01  # a rise in missing values must be too large for chance, at this level
GROSS_PSI, _GROSS_LEVEL = 0.25, 1e-3  # the columns share the level

# Training settled these. The other settings are about a new file's form.
_SETTLED = ("label", "positive", "drop", "keep", "categorical", "numeric", "categories", "group")


def ignored_settings(options: ReadOptions | None) -> list[str]:
    return [
        f"data.{name} is ignored here, since a model reads its columns as training did."
        for name in _SETTLED
        if options is not None and getattr(options, name) not in (None, (), {})
    ]


class Differences:
    """Counts over the batches of one table. A model file of format version 1 has no `Seen`."""

    def __init__(
        self,
        features: Sequence[Feature],
        seen: Seen | None,
        legend: Legend,
        note_shifts: bool = True,
        card: Sequence[Item] | None = None,
    ) -> None:
        """A `card` has seen no row, and its items name only the categories that score."""
        self._features, self._seen, self._rows = features, seen, 0
        texts = [feature for feature in features if feature.type == "categorical"]
        self._known = {f.name: self._known_in(f) for f in texts if card is None}
        self.unmet = Unmet(card or (), legend)
        self._is_card = card is not None
        self._missing, self._unseen = Counter[str](), Counter[str]()
        self._examples: dict[str, str] = {}
        self._ranges = RangeCheck(legend)
        self._bands = seen.shares.columns if note_shifts and seen and seen.shares else {}
        self._banded = {name: np.zeros(len(b.rows), np.int64) for name, b in self._bands.items()}

    def add(self, rows: RawRows) -> None:
        self._rows += len(rows)
        self._ranges.add(rows)
        self.unmet.add(rows)
        for name in (feature.name for feature in self._features):
            values = np.ascontiguousarray(rows.column(name))
            if bands := self._bands.get(name):
                self._banded[name] += bands.count(bands.places(values))
            missing = is_missing(values)
            self._missing[name] += int(missing.sum())
            if name in self._known:
                unseen = values[~missing & ~np.isin(short_codes(values), self._known[name])]
                if len(unseen):
                    self._unseen[name] += len(unseen)
                    self._examples.setdefault(name, rows.texts[unseen[0]])

    def notices(self, telling_rows: int = TELLING_ROWS) -> list[str]:
        found = self._ranges.notices(quoted) + self.unmet.notices(telling_rows)
        found += [
            line
            for f in self._features
            for line in [*self._unseen_in(f), *self._gaps_in(f)] or self._shift_in(f.name)
        ]
        if more := found[_MOST_NOTICES:]:
            found[_MOST_NOTICES:] = [
                f"There are {len(more):,} more such differences from training."
            ]
        return found

    def _known_in(self, feature: CategoricalFeature) -> IntArray:
        if self._seen:
            return self._seen.known(feature.name)
        return short_codes(np.array([category_code(name) for name in feature.categories]))

    def _unseen_in(self, feature: Feature) -> Iterator[str]:
        if feature.type == "numeric" or not (count := self._unseen[feature.name]):
            return
        if not (self._seen or feature.categories):
            return
        unknown = "training never saw" if self._seen else "the model does not list"
        notice = (
            f"{quoted(feature.name)} has a category that {unknown} in {count:,} of "
            f"{counted(self._rows, 'row')}, such as {quoted(self._examples[feature.name])}."
        )
        if 1 < count == self._rows - self._missing[feature.name] and any(feature.categories):
            notice += (
                f" The model knows none of its values, but {quoted(feature.categories[-1])}, say. "
                "Check their case and spelling."
            )
        yield notice

    def _shift_in(self, name: str) -> Iterator[str]:
        if name not in self._bands or not self._rows or name in self._ranges.outside:
            return
        shift = Shift(self._bands[name], self._banded[name])
        if shift.exceeds(GROSS_PSI, _GROSS_LEVEL / len(self._bands)):
            yield (
                f"{quoted(name)} has shifted far from training (PSI {shift.psi:.2f}): "
                f"{shift.gain()}. Check its unit and codes. `scmsweep monitor` shows more."
            )

    def _gaps_in(self, feature: Feature) -> Iterator[str]:
        count, most, comparison = self._missing[feature.name], 0.5, ""
        if self._seen:
            rate = self._seen.missing.get(feature.name, 0) / self._seen.rows
            most = min(2 * rate + 0.02, rate + 0.2)
            comparison = f", against {rate:.1%} in training"
        if count <= most * self._rows:
            return
        if count == self._rows > 1 or lowest_rate(self._rows, count, _GAPS_LEVEL) > most:
            caution = "" if self._is_card else " The certificate is for rows like training's."
            yield (
                f"{quoted(feature.name)} is missing in {count:,} of {counted(self._rows, 'row')} "
                f"({count / self._rows:.1%}){comparison}.{caution}"
            )


@contextmanager
def columns_placed(places: Mapping[str, str]) -> Iterator[None]:
    """If a table lacks a card's column, say where the card names it."""
    try:
        yield
    except AbsentColumnError as error:
        if (place := places.get(error.columns[0])) is None:
            raise
        raise InputError(f"{place}: {error}") from None
