"""Notice where new rows differ from training's: unseen categories, and far more missing values."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from scmlearn.basics.arrays import IntArray
from scmlearn.basics.wording import counted
from scmlearn.certificates.plain_bounds import plain_binomial
from scmlearn.data.preprocessing import CategoricalFeature, Feature
from scmlearn.data.rows import RawRows, category_code
from scmsweep.models.seen import Seen, is_missing, short_codes
from scmsweep.text.phrases import quoted

_MOST_NOTICES = 20
_NATS = math.log(100)  # a rise in missing values must be too large for chance, at a level of 1%


class Differences:
    """Counts over the batches of one table. A model file of format version 1 has no `Seen`."""

    def __init__(self, features: Sequence[Feature], seen: Seen | None) -> None:
        self._features, self._seen, self._rows = features, seen, 0
        self._known = {f.name: self._known_in(f) for f in features if f.type == "categorical"}
        self._missing, self._unseen = Counter[str](), Counter[str]()
        self._examples: dict[str, str] = {}

    def add(self, rows: RawRows) -> None:
        self._rows += len(rows)
        for name in (feature.name for feature in self._features):
            values = rows.column(name)
            missing = is_missing(values)
            self._missing[name] += int(missing.sum())
            if name in self._known:
                unseen = values[~missing & ~np.isin(short_codes(values), self._known[name])]
                if len(unseen):
                    self._unseen[name] += len(unseen)
                    self._examples.setdefault(name, rows.texts[unseen[0]])

    def notices(self) -> list[str]:
        found = [line for f in self._features for line in (*self._unseen_in(f), *self._gaps_in(f))]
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

    def _gaps_in(self, feature: Feature) -> Iterator[str]:
        count, most, comparison = self._missing[feature.name], 0.5, ""
        if self._seen:
            rate = self._seen.missing.get(feature.name, 0) / self._seen.rows
            most = min(2 * rate + 0.02, rate + 0.2)
            comparison = f", against {rate:.1%} in training"
        if count <= most * self._rows:
            return
        if (
            count == self._rows > 1
            or 1 - plain_binomial(self._rows, self._rows - count, _NATS) > most
        ):
            yield (
                f"{quoted(feature.name)} is missing in {count:,} of {counted(self._rows, 'row')} "
                f"({count / self._rows:.1%}){comparison}. The certificate is for rows like "
                "training's."
            )
