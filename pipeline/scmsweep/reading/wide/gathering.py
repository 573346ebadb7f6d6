"""Gather a file's lines into bits, with the label's line and other named ones set aside."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from scmlearn.data.bits import BitRows, ColumnNames
from scmlearn.packing import require_distinct
from scmsweep.reading import limits
from scmsweep.reading.columns.names import is_position, name_key
from scmsweep.reading.formats.source import Source
from scmsweep.reading.labels.second_file import read_labels_file
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.wide.lines import (
    FeatureLines,
    OtherLine,
    PlainLines,
    Unreadable,
    feature_lines,
)
from scmsweep.reading.wide.pile import Pile
from scmsweep.reading.wide.sizes import check_packed_size, fits_unpacked
from scmsweep.text.phrases import listed_names, quoted, setting


@dataclass(frozen=True)
class Gathered:
    lines: FeatureLines
    bits: BitRows
    aside: list[OtherLine]  # the lines of the label and the groups
    options: ReadOptions  # for a table of those lines


def gathered_from(
    source: Source,
    options: ReadOptions,
    progress: Callable[[int], None] = lambda features: None,
    needs_label: bool = True,
) -> Gathered | None:
    """None unless the source is text with features of 0 and 1 in rows.

    If it nearly is, and is too large for the ordinary reader, raise Unreadable to say why.
    """
    plain = options.features_in_rows and not (options.categorical or options.missing)
    if not plain or (lines := feature_lines(source, options)) is None:
        return None
    named = {"label": None if options.labels else options.label, "group": options.group}
    used = {key: str(reference) for key, reference in named.items() if reference is not None}
    references = dict.fromkeys(options.drop, "drop") | {r: key for key, r in used.items()}
    try:
        _check_cases(lines, options, needs_label)
        bits, aside = _gather(lines, references, progress)
    except Unreadable:
        if fits_unpacked(len(lines.cases), lines.count(limits.MAX_COLUMNS)):
            return None
        raise
    by_name = {key: aside[reference].name for key, reference in used.items()}
    options = options.model_copy(update={"drop": (), "keep": (), "numeric": (), **by_name})
    return Gathered(lines, bits, [aside[reference] for reference in used.values()], options)


def _check_cases(lines: FeatureLines, options: ReadOptions, needs_label: bool) -> None:
    """A fault in the cases or their labels should not wait for the features to be read."""
    if repeated := [case for case, count in Counter(lines.cases).items() if count > 1]:
        raise Unreadable(
            f"{lines.place}: the first line must give each case its own name, and repeats "
            f"{listed_names(repeated)}."
        )
    if options.labels is not None:
        read_labels_file(options.labels, options).unmatched(lines.cases, lines.place)
    elif needs_label and options.label is None:
        raise Unreadable(
            f"{lines.place}: which line is the label? Give --label with its name, or a file of "
            f"labels with {setting('labels', 'FILE')}."
        )


def _gather(
    lines: FeatureLines, references: Mapping[str, str], progress: Callable[[int], None]
) -> tuple[BitRows, dict[str, OtherLine]]:
    """`references` name the lines that are no features, each with the key that does so."""
    pile, keys = Pile(lines), set(map(name_key, references))
    by_position = sum(map(is_position, references))
    for piece in lines:
        if isinstance(piece, OtherLine):
            pile.add_other(piece, keep=not piece.is_two_valued or name_key(piece.name) in keys)
            strays = [line for line in pile.others.values() if name_key(line.name) not in keys]
            if len(strays) > by_position:
                raise _stray(strays[-1], lines)
        else:
            if not len(pile):
                _check_early(piece, lines)
            pile.add(piece)
        progress(len(pile))
    found = {each: pile.find(each, f"data.{key}") for each, key in references.items()}
    aside = {reference: pile.line(index) for reference, index in found.items()}
    for index, line in pile.others.items():
        if index not in found.values():
            raise _stray(line, lines)
    for index in sorted(set(found.values()), reverse=True):
        pile.remove(index)
    if not len(pile):
        raise Unreadable(f"{lines.place}: no line is left to be a feature.")
    _require_distinct(pile.bits().columns, lines)
    return pile.bits(), aside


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


def _stray(line: OtherLine, lines: FeatureLines) -> Unreadable:
    if line.is_two_valued:
        return Unreadable(
            f"{lines.place}, line {line.number}: {quoted(line.name)} is spelt almost like a line "
            "that is no feature. Rename it."
        )
    cells = zip(lines.cases, line.digits, strict=True)
    case, cell = next(pair for pair in cells if pair[1] not in ("0", "1"))
    return Unreadable(
        f"{lines.place}, line {line.number}: {quoted(line.name)} is {quoted(cell)} for the case "
        f"{quoted(case)}. A table this large must hold only 0 and 1. If the line is the label or "
        "no feature, name it with --label or --drop."
    )
