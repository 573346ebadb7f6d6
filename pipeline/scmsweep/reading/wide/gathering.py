"""Gather a file's lines into bits, with the label's line and other named ones set aside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from scmlearn.data.bits import BitRows, ColumnNames, words_for
from scmlearn.learners.wide.packing import listed_names, require_distinct
from scmsweep.reading.names import is_position, name_key
from scmsweep.reading.wide.lines import FeatureLines, OtherLine, PlainLines, Unreadable
from scmsweep.reading.wide.sizes import check_packed_size
from scmsweep.text.phrases import quoted

_BITS = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "false": 0, "true": 1}


@dataclass(frozen=True)
class Gathered:
    bits: BitRows
    aside: dict[str, OtherLine]  # by the reference that named each


def gather(
    lines: FeatureLines, references: Mapping[str, str], progress: Callable[[int], None]
) -> Gathered:
    """`references` name the lines that are no features, and give the option that does so.

    Raise Unreadable unless there are such lines, and all the others are 0s and 1s.
    """
    pile, keys = _Pile(lines), set(map(name_key, references))
    by_position = sum(map(is_position, references))
    for piece in lines:
        if isinstance(piece, OtherLine):
            bits = [_BITS.get(cell.lower(), -1) for cell in piece.cells]
            pile.add_other(piece, bits, keep=-1 in bits or name_key(piece.name) in keys)
            strays = [line for line in pile.others.values() if name_key(line.name) not in keys]
            if len(strays) > by_position:
                raise _not_two_valued(strays[-1], lines)
        else:
            if not len(pile):
                _check_early(piece, lines)
            pile.add(piece)
        progress(len(pile))
    found = {reference: pile.find(reference, option) for reference, option in references.items()}
    aside = {reference: pile.line(index) for reference, index in found.items()}
    for index in pile.others.keys() - found.values():
        raise _not_two_valued(pile.others[index], lines)
    for index in sorted(set(found.values()), reverse=True):
        pile.remove(index)
    if not len(pile):
        raise Unreadable(f"{lines.place}: no line is left to be a feature.")
    _require_distinct(pile.bits().columns, lines)
    return Gathered(pile.bits(), aside)


@dataclass
class _Pile:
    """Byte arrays grow in place, so the bits are never held twice."""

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

    def add_other(self, line: OtherLine, bits: list[int], keep: bool) -> None:
        if not line.name:
            raise Unreadable(f"{self.lines.place}, line {line.number}: the feature has no name.")
        if keep:
            self.others[len(self)] = line
        eights = np.packbits(np.equal(bits, 1), bitorder="little")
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
        found = np.flatnonzero(names.hashes == listed_names([reference]).hashes).tolist()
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


def _check_early(first: PlainLines, lines: FeatureLines) -> None:
    """What the first lines show already need not wait for the last."""
    _require_distinct(first.names, lines)
    if not lines.content.packing and len(first.names) > 100:
        cases, name = len(lines.cases), len(first.names.text) / len(first.names)
        # No plain line is this long unless its name is far longer than these.
        least = int(lines.content.path.stat().st_size / (4 * cases + 2 * name + 4))
        check_packed_size(cases, least, lines.place)


def _require_distinct(names: ColumnNames, lines: FeatureLines) -> None:
    try:
        require_distinct(names)
    except ValueError as error:
        raise Unreadable(f"{lines.place}: {error}.") from None


def _not_two_valued(line: OtherLine, lines: FeatureLines) -> Unreadable:
    case, cell = next(
        pair for pair in zip(lines.cases, line.cells, strict=True) if pair[1].lower() not in _BITS
    )
    return Unreadable(
        f"{lines.place}, line {line.number}: {quoted(line.name)} is {quoted(cell)} for the case "
        f"{quoted(case)}. A table this large must hold only 0 and 1. If the line is the label or "
        "no feature, name it with --label or --drop."
    )
