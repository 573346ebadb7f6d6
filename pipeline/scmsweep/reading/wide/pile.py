"""The names and bits of a file's lines so far."""

from dataclasses import dataclass, field

import numpy as np

from scmlearn.data.bits import BitRows, ColumnNames, words_for
from scmlearn.data.rows import name_hash
from scmlearn.packing import listed_names
from scmsweep.reading.columns.names import is_position, name_key
from scmsweep.reading.wide.lines import FeatureLines, OtherLine, PlainLines, Unreadable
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
    others: dict[int, OtherLine] = field(default_factory=dict)  # kept as text, by column

    def __len__(self) -> int:
        return len(self.hashes) // 8

    def add(self, piece: PlainLines) -> None:
        self.starts += (piece.names.starts[1:] + len(self.text)).data
        self.text += piece.names.text.data
        self.hashes += piece.names.hashes.data
        self.words += piece.words.data
        check_packed_size(len(self.lines.cases), len(self), self.lines.place, len(self.text))

    def add_other(self, line: OtherLine, keep: bool) -> None:
        if not line.name:
            raise Unreadable(f"{self.lines.place}, line {line.number}: the feature has no name.")
        if keep:
            self.others[len(self)] = line
        eights = np.packbits(np.equal(line.digits, "1"), bitorder="little")
        words = np.pad(eights, (0, -len(eights) % 8)).view(np.uint64)
        self.add(PlainLines(line.number, listed_names([line.name]), words[None]))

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

    def find(self, reference: str, option: str) -> int:
        """By name, or by position as in a turned table, whose first column names the cases."""
        names, key = self.bits().columns, name_key(reference)
        found = np.flatnonzero(names.hashes == np.uint64(name_hash(reference))).tolist()
        found = found or [i for i, line in self.others.items() if name_key(line.name) == key]
        if not found and is_position(reference):
            position = {"first": -1, "last": len(self) - 1}.get(key)
            found = [int(key) - 2 if position is None else position]
        if len(found) != 1 or found[0] not in range(len(self)):
            fault = f"{len(found)} lines have" if len(found) > 1 else "no line has"
            raise Unreadable(
                f"{self.lines.place}: {option} names {quoted(reference)}, and {fault} that name."
            )
        return int(found[0])

    def line(self, index: int) -> OtherLine:
        return self.others.get(index) or OtherLine.of_bits(self.bits(), index, index + 2)

    def remove(self, index: int) -> None:
        first, last = np.frombuffer(self.starts, np.int64)[index : index + 2].tolist()
        np.frombuffer(self.starts, np.int64)[index + 1 :] -= last - first
        size = len(self.words) // len(self)
        del self.text[first:last], self.words[index * size : (index + 1) * size]
        del self.starts[8 * index + 8 : 8 * index + 16], self.hashes[8 * index : 8 * index + 8]
