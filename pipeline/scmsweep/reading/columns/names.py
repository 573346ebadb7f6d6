"""Give columns unique names, and find the column that a user means."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from scmsweep.errors import InputError
from scmsweep.reading.table import Table
from scmsweep.text.phrases import listed_names, quoted, setting

_POSITION = re.compile(r"first|last|[0-9]{1,9}")


def name_key(name: str) -> str:
    """What is left of a name whatever its case, its padding and the marks between its words."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def is_position(reference: str | int) -> bool:
    return _POSITION.fullmatch(name_key(str(reference))) is not None


def unique_names(table: Table) -> list[str]:
    """The header, with column3 for a third column without a name and x.1 for a second x."""
    written = [unicodedata.normalize("NFC", name.strip()) for name in table.header]
    taken = set(written)
    repeats: dict[str, int] = {}
    names, renamed = [], []
    for position, own in enumerate(written, start=1):
        name = stem = own or f"column{position}"
        if stem in repeats or (not own and stem in taken):
            while name in taken:
                repeats[stem] = repeats.get(stem, 0) + 1
                name = f"{stem}.{repeats[stem]}"
            renamed.append(name)
        repeats.setdefault(stem, 0)
        taken.add(name)
        names.append(name)
    if renamed:
        table.notices.append(f"Columns that repeat a name are called {listed_names(renamed)}.")
    return names


@dataclass(frozen=True)
class Names:
    """A table's unique column names."""

    names: Sequence[str]
    table: Table

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            indices.setdefault(name_key(name), []).append(index)
        return indices

    @cached_property
    def _last(self) -> int:
        """The last column's number. Arrow puts a pandas index after it."""
        number = len(self.names)
        while number > 1 and self.table.declaration(number - 1).type == "identifier":
            number -= 1
        return number

    def find(self, name: str) -> int | None:
        """The column of that name, or the only one that differs from it just in form."""
        alike = self._loose.get(name_key(name), [])
        return self._exact.get(name, alike[0] if len(alike) == 1 else None)

    def resolve(self, reference: str | int, option: str) -> int:
        """The column that an option names by name, by number from 1, or as first or last."""
        index = self.find(str(reference))
        if index is not None:
            return index
        if is_position(reference):
            key = name_key(str(reference))
            number = {"first": 1, "last": self._last}.get(key) or int(key)
            if 1 <= number <= len(self.names):
                return number - 1
        raise InputError(
            f"{self.table.origin.name}: {option} names the column {quoted(str(reference))}, "
            f"and there is none. {self.advice(str(reference))}"
        )

    def advice(self, wanted: str) -> str:
        if not self.table.has_header:
            return (
                f"The file seems to have no header, so use first, last or a number from 1 to "
                f"{len(self.names)}. If it has one, use {setting('header', True)}."
            )
        close = difflib.get_close_matches(wanted[:100], self.names[:2000], n=1)
        advice = f"Did you mean {quoted(close[0])}? " if close else ""
        advice += f"The columns are {listed_names(self.names)}."
        if len(self.names) == 1 and self.table.separator:
            advice += f" If that is several, name the separator, as in {setting('separator', ':')}."
        return advice
