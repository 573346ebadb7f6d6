"""Pick the few lines that a model asks about from a new file with a feature on each line."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scmlearn.basics.wording import counted
from scmlearn.data.rows import name_hash
from scmsweep.errors import InputError
from scmsweep.reading.columns.names import name_key
from scmsweep.reading.schema import Schema
from scmsweep.reading.table import Table
from scmsweep.reading.wide.lines import FeatureLines
from scmsweep.reading.wide.pieces import TextLine
from scmsweep.reading.wide.sequences import is_sequence, other_strand
from scmsweep.reading.wide.vcf import VARIANT
from scmsweep.text.phrases import listed_names, quoted

_NAMES_LOOKED_AT = 100
_ENOUGH_FOR_K = 20  # sequences of one length, to show that they are k-mers and not unitigs


@dataclass
class _Passed:
    """What the lines that were not picked show of the file."""

    names: list[str] = field(default_factory=list)  # the first few
    lengths: set[int] = field(default_factory=set)  # of all the names
    two_valued: int = 0
    other: int = 0


def picked(
    lines: FeatureLines, schema: Schema, needed: Sequence[str], others: Collection[str]
) -> Table:
    """A table with the needed features, and those of `others` that the file has."""
    own = set(map(name_key, needed))
    strands = {name: other_strand(name) for name in needed if is_sequence(name)}
    strands = {name: other for name, other in strands.items() if name_key(other) not in own}
    found, passed = _search(lines, {*needed, *others, *strands.values()})
    lines.notices.extend(_take_other_strands(found, strands, lines.place))
    for name, line in found.items():
        if schema.packed_columns and name_key(name) in own:
            found[name] = replace(line, cells=line.digits)
    listed = set(map(name_key, found))
    absent = [name for name in needed if name_key(name) not in listed]
    if not absent:
        return lines.as_table(found.values())
    subject = f"{counted(len(absent), 'feature')} that the model needs: {listed_names(absent)}"
    if len(absent) == len(needed) and (reason := _why_foreign(lines, passed, schema, needed)):
        raise InputError(
            f"{lines.place} is not a table of this model's features: {reason}. It lacks {subject}."
        )
    if not schema.columns_from_rows or any(schema.features[name] != "numeric" for name in absent):
        raise InputError(f"{lines.place}: no line has {subject}. Add them, with 0 for absent.")
    lines.notices.append(
        f"{lines.place}, read with a feature on each line, lacks {subject}. Training listed a "
        "feature only if some case had it, so these count as absent from every case. If they are "
        "just spelt otherwise, the predictions are wrong."
    )
    zeros = [TextLine(0, name, ["0"] * len(lines.cases)) for name in absent]
    return lines.as_table([*found.values(), *zeros])


def _search(lines: FeatureLines, wanted: set[str]) -> tuple[dict[str, TextLine], _Passed]:
    sequences = set(filter(is_sequence, wanted))
    spellings = {*wanted, *map(str.lower, sequences), *map(str.upper, sequences)}
    hashes = np.array([name_hash(name) for name in spellings], np.uint64)
    keys, found, passed = set(map(name_key, wanted)), dict[str, TextLine](), _Passed()
    for piece in lines:
        if not isinstance(piece, TextLine):
            chosen = np.flatnonzero(np.isin(piece.names.hashes, hashes)).tolist()
            kept = [piece.line(place, len(lines.cases)) for place in chosen]
            room = min(_NAMES_LOOKED_AT - len(passed.names), len(piece.names))
            passed.names += map(piece.names.__getitem__, range(room))
            passed.lengths.update(np.unique(np.diff(piece.names.starts)).tolist())
            passed.two_valued += len(piece.names)
        elif name_key(piece.name) in keys:
            kept = [piece]
        else:
            kept = []
            passed.names += [piece.name] * (len(passed.names) < _NAMES_LOOKED_AT)
            passed.lengths.add(len(piece.name))
            passed.two_valued += piece.is_two_valued
            passed.other += not piece.is_two_valued
        for line in kept:
            if found.setdefault(line.name, line) is not line:
                raise InputError(
                    f"{lines.place}: lines {found[line.name].number} and {line.number} are both "
                    f"called {quoted(line.name)}. Give each feature its own name."
                )
    return found, passed


def _take_other_strands(
    found: dict[str, TextLine], strands: dict[str, str], place: str
) -> Iterator[str]:
    """Rename the lines of `found` that stand for a needed sequence, and say so."""
    by_key, turned, twice = {name_key(name): name for name in found}, [], []
    for name, other in strands.items():
        if name_key(other) in by_key:
            line = found.pop(by_key[name_key(other)])
            if name_key(name) in by_key:
                twice.append(name)
            else:
                found[name] = replace(line, name=name)
                turned.append(name)
    if turned:
        yield f"{place} has these as their reverse complements: {listed_names(turned)}."
    if twice:
        yield (
            f"{place} has a line for each strand of {listed_names(twice)}. Only the one that "
            "training had is read: if the two are one feature, merge them."
        )


def _why_foreign(
    lines: FeatureLines, passed: _Passed, schema: Schema, needed: Sequence[str]
) -> str | None:
    """A genome may lack all of a model's features, but then it has others of their kind."""
    if passed.other > passed.two_valued:
        return "its values are not 0s and 1s"
    if name_key(schema.label) in map(name_key, lines.cases):
        return f"it has the column {quoted(schema.label)}, as a file of labels has"
    if not passed.names:
        return lines.why_it_cannot_list(needed)
    if set(map(_kind, passed.names)).isdisjoint(map(_kind, needed)):
        return f"its lines have names such as {quoted(passed.names[0])}"
    k_mers = len(passed.lengths) == 1 and len(passed.names) >= _ENOUGH_FOR_K
    if k_mers and all(map(is_sequence, needed)) and passed.lengths.isdisjoint(map(len, needed)):
        return f"its k-mers have {min(passed.lengths)} letters, and not {len(needed[0])}"
    return lines.why_it_cannot_list(needed)


def _kind(name: str) -> tuple[bool, bool]:
    return is_sequence(name), VARIANT.fullmatch(name) is not None
