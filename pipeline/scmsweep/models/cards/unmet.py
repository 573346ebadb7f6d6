"""What a card asks about and no row has. A misspelling or a wrong unit would score in silence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from scmlearn.basics.arrays import measured_values
from scmlearn.basics.wording import written
from scmlearn.data.rows import RawRows
from scmlearn.forms.conditions import exact_value, inequality
from scmlearn.forms.legend import Legend
from scmlearn.forms.tally import Item
from scmsweep.reading import name_key
from scmsweep.text.phrases import listed, quoted

TELLING_ROWS = 100  # in fewer, a category or a band is often empty by chance


class Unmet:
    """Counts over the batches of one table."""

    def __init__(self, items: Sequence[Item], legend: Legend) -> None:
        self._named = defaultdict[str, set[str]](set)
        self._cuts = defaultdict[str, set[float]](set)
        for item in (item for item in items if exact_value(item.conditions) is None):
            for each in item.conditions:
                if each.test in ("in", "not in"):
                    self._named[each.column].update(each.categories)
                elif each.test in (">", "<="):
                    self._cuts[each.column].add(each.cut)
        self._met = {name: set[str]() for name in self._named}
        self._spans = dict.fromkeys(self._cuts, (np.inf, -np.inf))
        self._legend, self._rows = legend, 0

    def add(self, rows: RawRows) -> None:
        self._rows += len(rows)
        for name, met in self._met.items():
            met.update(rows.texts[code] for code in np.unique(rows.column(name)).tolist())
        for name, (low, high) in self._spans.items():
            measured = measured_values(rows.column(name), self._legend[name].codes)
            self._spans[name] = measured.min(initial=low), measured.max(initial=high)

    def misspelt(self) -> list[str]:
        return [notice for notice, has_twin in self._categories() if has_twin]

    def notices(self, telling_rows: int) -> list[str]:
        if self._rows < telling_rows:
            return self.misspelt()
        return [*(notice for notice, _ in self._categories()), *self._empty_bands()]

    def _categories(self) -> Iterator[tuple[str, bool]]:
        """A notice for each, and whether the table has it in another case or spacing."""
        for column, named in self._named.items():
            others = {name_key(text): text for text in sorted(self._met[column] - named)}
            for name in sorted(named - self._met[column] - {""}):
                twin = others.get(name_key(name))
                notice = f"The card names {quoted(name)} in {quoted(column)}, which no row has"
                yield notice + (f", but some have {quoted(twin)}." if twin else "."), bool(twin)

    def _empty_bands(self) -> Iterator[str]:
        for name, (low, high) in self._spans.items():
            beyond = [cut for cut in sorted(self._cuts[name]) if not low <= cut < high]
            if beyond and low <= high:
                cuts = listed([written(inequality(">", cut)[1]) for cut in beyond])
                yield (
                    f"The card cuts {quoted(name)} at {cuts}, but its values run from "
                    f"{written(low)} to {written(high)}, so no row is on the other side. "
                    "Check the unit."
                )
