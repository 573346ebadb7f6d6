"""The rows that had a part in making a card. It carries sketches of them, to refuse them later."""

import base64
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from scmlearn.basics.record import Record
from scmsweep.errors import InputError
from scmsweep.models.cards.rows import Reader, Rows, draft_parts
from scmsweep.models.sketch import Sketch, row_hashes
from scmsweep.reading import Data, Schema

_MOST_BYTES = 2**24


class Original(Record):
    """One table that trained or certified a model which the card was made from."""

    input: Schema  # with the sketches' columns
    sketches: tuple[Sketch, ...]
    sha256: str  # of the labelled rows
    hashed: tuple[str, ...]  # the columns in that hash
    draft_seed: int | None = None  # if the rows were only a draft's training part

    def is_in(self, data: Data, reader: Reader) -> bool:
        """As far as a table with some of its columns can show."""
        for columns in dict.fromkeys([self.hashed, *(each.columns for each in self.sketches)]):
            labelling = {key: getattr(reader.schema, key) for key in ("label", "literal_labels")}
            kinds = {name: kind for name, kind in self.input.features.items() if name in columns}
            schema = self.input.model_copy(update={"features": kinds, **labelling})
            with suppress(InputError):
                rows = replace(reader, schema=schema).rows_of(data)
                if any(map(self._recognises, self._suspects(rows))):
                    return True
        return False

    def _suspects(self, rows: Rows) -> Iterable[Rows]:
        yield rows
        if self.draft_seed is not None:
            yield rows.take(draft_parts(len(rows), rows.groups, self.draft_seed).training)

    def _recognises(self, rows: Rows) -> bool:
        if rows.raw.names == self.hashed and rows.sha256(self.hashed) == self.sha256:
            return True
        return len(rows) > 0 and any(
            each.recognises(row_hashes(rows.raw, each.columns), rows.labels)
            for each in self.sketches
            if set(each.columns) == set(rows.raw.names)
        )


class Originals(Record):
    """A card's [original] table. Each is one word there, since no person has a use for it."""

    sketches: tuple[str, ...] = ()

    def including(self, original: Original) -> Self:
        packed = zlib.compress(original.model_dump_json(exclude_defaults=True).encode(), 9)
        word = base64.b64encode(packed).decode()
        return self.model_copy(update={"sketches": (*self.sketches, word)})

    def unpacked(self) -> list[Original]:
        """Raise ValueError if one is damaged."""
        try:
            return [Original.model_validate_json(_inflated(word)) for word in self.sketches]
        except (ValueError, zlib.error):
            raise ValueError("original.sketches is damaged. Copy it again from an export") from None


def _inflated(word: str) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(word), _MOST_BYTES)
