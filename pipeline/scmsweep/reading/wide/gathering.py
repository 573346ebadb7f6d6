"""Gather a file's lines into bits, with the label's line and other named ones set aside."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from scmlearn.basics.wording import counted
from scmlearn.data.bits import BitRows, ColumnNames
from scmlearn.packing import require_distinct
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.columns.names import is_position, name_key
from scmsweep.reading.formats.source import Source
from scmsweep.reading.labels.second_file import read_labels_file
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Table
from scmsweep.reading.wide.layouts import feature_lines, self_describing_lines
from scmsweep.reading.wide.lines import FeatureLines
from scmsweep.reading.wide.pieces import BitLines, TextLine, Unreadable
from scmsweep.reading.wide.pile import Pile, column_at
from scmsweep.reading.wide.sizes import check_packed_size, fits_unpacked
from scmsweep.text.phrases import listed_names, quoted, setting


@dataclass(frozen=True)
class Gathered(os.PathLike[str]):
    """A file that has been read into bits. It stands for its path, and is not read again."""

    lines: FeatureLines
    bits: BitRows
    aside: dict[str, TextLine]  # the lines that are no features, by the references to them

    def __fspath__(self) -> str:
        return os.fspath(self.lines.content.path)

    def labels_table(
        self, options: ReadOptions, features: Sequence[TextLine] = ()
    ) -> tuple[Table, ReadOptions]:
        """A table of the label's and the groups' lines after these, and the options for it."""
        used = {key: self.aside[r] for key, r in _roles(options).items() if r in self.aside}
        table = self.lines.as_table([*features, *used.values()])
        unsaid = {"features_in_rows": True, "drop": (), "keep": (), "numeric": ()}
        by_name = {key: line.name for key, line in used.items()}
        return replace(table, notices=list(table.notices)), options.model_copy(
            update=unsaid | by_name
        )


def read_once(source: Source, options: ReadOptions) -> Source:
    """A source that training can read again and again, at the cost of one reading if it is wide.

    A later reading may take as its label a dropped line, or any column of the file of labels.
    """
    return gathered_from(source, options) or source


def gathered_from(
    source: Source,
    options: ReadOptions,
    progress: Callable[[int], None] = lambda features: None,
    needs_label: bool = True,
) -> Gathered | None:
    """None unless the source is text with features of 0 and 1 in rows.

    If it nearly is, and is too large for the ordinary reader, raise Unreadable to say why.
    """
    if isinstance(source, Gathered):
        return source
    find = feature_lines if options.features_in_rows else self_describing_lines
    if options.categorical or options.missing or (lines := find(source, options)) is None:
        return None
    references = dict.fromkeys(options.drop, "drop") | {r: k for k, r in _roles(options).items()}
    try:
        optional = _check_cases(lines, options, needs_label)
        pile = _piled(lines, references, progress, takes_gaps=not options.old_edition)
        return _set_aside(pile, references, optional)
    except Unreadable:
        if lines.holds_only_bits:
            raise
        if fits_unpacked(len(lines.cases), lines.count(limits.MAX_COLUMNS)):
            return None
        raise


def _roles(options: ReadOptions) -> dict[str, str]:
    """The lines that the options give a role, by their keys."""
    named = {"label": None if options.labels else options.label, "group": options.group}
    return {key: str(reference) for key, reference in named.items() if reference is not None}


def _check_cases(lines: FeatureLines, options: ReadOptions, needs_label: bool) -> Collection[str]:
    """A fault in the cases or their labels should not wait for the features to be read.

    Return the references that the file of labels can answer, if no line does.
    """
    if repeated := [case for case, count in Counter(lines.cases).items() if count > 1]:
        raise Unreadable(
            f"{lines.place}: the first line must give each case its own name, and repeats "
            f"{listed_names(repeated)}."
        )
    if options.labels is not None:
        labels = read_labels_file(options.labels, options)
        labels.unmatched(lines.cases, lines.place)
        is_case = lines.corner in labels.cases and lines.corner != labels.doubtful
        if is_case and not options.old_edition:
            raise InputError(
                f"{lines.place}: its first column is the case {quoted(lines.corner)}. Put a column "
                "with the features' names before the cases."
            )
        return labels.others
    if needs_label and options.label is None:
        line = "which line is the label? Give --label with its name, or"
        raise Unreadable(
            f"{lines.place}: {'it has no labels. Give' if lines.holds_only_bits else line} a file "
            f"of labels with {setting('labels', 'FILE')}."
        )
    return ()


def _piled(
    lines: FeatureLines,
    references: Collection[str],
    progress: Callable[[int], None],
    takes_gaps: bool,
) -> Pile:
    """`references` name the lines that are no features, which are kept as text too."""
    pile, keys = Pile(lines), set(map(name_key, references))
    positions = [column_at(each, 0) for each in references if is_position(each)]
    for piece in lines:
        if isinstance(piece, TextLine):
            is_feature = piece.is_two_valued and (takes_gaps or "" not in piece.digits)
            named = name_key(piece.name) in keys or len(pile) in positions
            pile.add_text(piece, keep=named or not is_feature)
            strays = [line for line in pile.others.values() if name_key(line.name) not in keys]
            if len(strays) > len(positions):
                raise _stray(strays[-1], lines)
        else:
            if not len(pile):
                _check_early(piece, lines)
            pile.add(piece)
        progress(len(pile))
    return pile


def _set_aside(pile: Pile, references: Mapping[str, str], optional: Collection[str]) -> Gathered:
    """`references` name the lines that are no features, each with the key that does so."""
    lines = pile.lines
    found = {
        each: pile.find(each, f"data.{key}")
        for each, key in references.items()
        if each not in optional or pile.named(each)
    }
    aside = {reference: pile.line(index) for reference, index in found.items()}
    for index, line in pile.others.items():
        if index not in found.values():
            raise _stray(line, lines)
    lines.notices.extend(_about_gaps(pile, found.values()))
    for index in sorted(set(found.values()), reverse=True):
        pile.remove(index)
    if not len(pile):
        raise Unreadable(f"{lines.place}: no line is left to be a feature.")
    _require_distinct(pile.bits().columns, lines)
    return Gathered(lines, pile.bits(), aside)


def _about_gaps(pile: Pile, aside: Collection[int]) -> Iterator[str]:
    if gaps := {column: gap for column, gap in pile.gaps.items() if column not in aside}:
        column, total = min(gaps), sum(count for count, _ in gaps.values())
        name, case = pile.bits().columns[column], pile.lines.cases[gaps[column][1]]
        yield missing_is_absent(total, len(gaps), f"{quoted(name)} of the case {quoted(case)}")


def missing_is_absent(values: int, features: int, first: str) -> str:
    return (
        f"In a packed table a missing value counts as absent. This one has {values:,}, in "
        f"{counted(features, 'feature')}: the first is {first}. To tell the two apart, use "
        f"{setting('packed', False)}."
    )


def _check_early(first: BitLines, lines: FeatureLines) -> None:
    """What the first lines show already need not wait for the last."""
    _require_distinct(first.names, lines)
    if lines.is_plain and not lines.content.packing and len(first.names) > 100:
        cases, name = len(lines.cases), len(first.names.text) / len(first.names)
        # No plain line is this long unless its name is far longer than these.
        least = int(lines.content.path.stat().st_size / (4 * cases + 2 * name + 4))
        check_packed_size(cases, least, lines.place)


def _require_distinct(names: ColumnNames, lines: FeatureLines) -> None:
    try:
        require_distinct(names)
    except ValueError as error:
        raise Unreadable(f"{lines.place}: {error}.") from None


def _stray(line: TextLine, lines: FeatureLines) -> Unreadable:
    place = f"{lines.place}, line {line.number}: {quoted(line.name)}"
    cells = zip(lines.cases, line.cells, line.digits, strict=True)
    odd = [(not digit, case, cell) for case, cell, digit in cells if digit not in ("0", "1")]
    if not odd:
        return Unreadable(f"{place} is spelt almost like a line that is no feature. Rename it.")
    _, case, cell = min(odd, key=lambda each: each[0])
    return Unreadable(
        f"{place} is {quoted(cell)} for the case {quoted(case)}. A table this large must hold only "
        "0 and 1. If the line is the label or no feature, name it with --label or --drop."
    )
