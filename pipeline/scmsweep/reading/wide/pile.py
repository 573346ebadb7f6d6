"""The names and bits of a file's lines so far."""

from dataclasses import dataclass, field

import numpy as np

from scmlearn.data.bits import BitRows, ColumnNames, words_for
from scmlearn.data.rows import name_hash
from scmsweep.reading.columns.names import is_position, name_key
from scmsweep.reading.wide.lines import FeatureLines
from scmsweep.reading.wide.pieces import BitLines, TextLine, Unreadable, unpacked
from scmsweep.reading.wide.sizes import check_packed_size
from scmsweep.text.phrases import quoted


@dataclass
class Pile:
    """The byte arrays of a pile grow in place, so the bits are never held twice."""

    lines: FeatureLines
    text: bytearray = field(default_factory=bytearray)
    starts: bytearray = field(default_factory=lambda: bytearray(8))
    hashes: bytearray = field(default_factory=bytearray)
    words: bytearray = field(default_factory=bytearray)
    others: dict[int, TextLine] = field(default_factory=dict)  # kept as text, by column
    latest: dict[int, TextLine] = field(default_factory=dict)  # the last line that came as text
    # By column that has missing values: how many, and the first such case.
    gaps: dict[int, tuple[int, int]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.hashes) // 8

    def add(self, piece: BitLines) -> None:
        if piece.missing is not None:
            places = np.flatnonzero(piece.missing.any(axis=1))
            gaps = unpacked(piece.missing[places], len(self.lines.cases))
            found = zip(gaps.sum(axis=1).tolist(), gaps.argmax(axis=1).tolist(), strict=True)
            self.gaps.update(zip((len(self) + places).tolist(), found, strict=True))
        self.starts += (piece.names.starts[1:] + len(self.text)).data
        self.text += piece.names.text.data
        self.hashes += piece.names.hashes.data
        self.words += piece.words.data
        check_packed_size(len(self.lines.cases), len(self), self.lines.place, len(self.text))

    def add_text(self, line: TextLine, keep: bool) -> None:
        if not line.name:
            raise Unreadable(f"{self.lines.place}, line {line.number}: the feature has no name.")
        self.latest = {len(self): line}
        if keep:
            self.others |= self.latest
        self.add(BitLines.of(line))

    def bits(self) -> BitRows:
        """Nothing can be added or removed while this is in use."""
        names = ColumnNames(
            np.frombuffer(self.text, np.uint8),
            np.frombuffer(self.starts, np.int64),
            np.frombuffer(self.hashes, np.uint64),
        )
        cases = len(self.lines.cases)
        words = np.frombuffer(self.words, np.uint64).reshape(len(self), words_for(cases))
        return BitRows.of(names, words, np.arange(cases))

    def named(self, reference: str) -> list[int]:
        hashes, key = self.bits().columns.hashes, name_key(reference)
        found: list[int] = np.flatnonzero(hashes == np.uint64(name_hash(reference))).tolist()
        return found or [i for i, line in self.others.items() if name_key(line.name) == key]

    def find(self, reference: str, option: str) -> int:
        """By name, or else by position."""
        found = self.named(reference)
        if not found and is_position(reference):
            found = [column_at(reference, len(self))]
        if len(found) != 1 or found[0] not in range(len(self)):
            fault = f"{len(found)} lines have" if len(found) > 1 else "no line has"
            raise Unreadable(
                f"{self.lines.place}: {option} names {quoted(reference)}, and {fault} that name."
            )
        return found[0]

    def line(self, index: int) -> TextLine:
        return (self.others | self.latest).get(index) or line_of(self.bits(), index)

    def remove(self, index: int) -> None:
        first, last = np.frombuffer(self.starts, np.int64)[index : index + 2].tolist()
        np.frombuffer(self.starts, np.int64)[index + 1 :] -= last - first
        size = len(self.words) // len(self)
        del self.text[first:last], self.words[index * size : (index + 1) * size]
        del self.starts[8 * index + 8 : 8 * index + 16], self.hashes[8 * index : 8 * index + 8]


def column_at(position: str, columns: int) -> int:
    """Positions count as in a turned table, whose first column names the cases."""
    key = name_key(position)
    return {"first": -1, "last": columns - 1}[key] if key.isalpha() else int(key) - 2


def line_of(bits: BitRows, column: int) -> TextLine:
    cells = np.where(bits.unpacked(np.array(column)), "1", "0").tolist()
    return TextLine(column + 2, bits.columns[column], cells)
