"""Labels that come in a file of their own, matched to a table's cases by name."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.cells.text import as_text, named
from scmsweep.reading.columns.names import Names, is_position, name_key
from scmsweep.reading.formats.header import Expectation, used_width
from scmsweep.reading.formats.records import text_array
from scmsweep.reading.formats.source import open_table
from scmsweep.reading.labels.classes import class_key
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Chunk, Column, Declaration, Table
from scmsweep.text.phrases import listed_names, quoted


@dataclass(frozen=True)
class LabelsFile:
    place: str
    name: str  # the label's
    labels: dict[str, str]  # by case, as written
    doubtful: str | None  # the first line's case, if that line may be a header instead

    def of(self, cases: Sequence[str]) -> list[str]:
        """Each case's label, or "" if it has none."""
        return [self.labels.get(_case_key(case), "") for case in cases]

    def unmatched(self, cases: Sequence[str], table: str) -> list[str]:
        """Notices that name the cases which only one of the two files has."""
        keys = dict.fromkeys(map(_case_key, cases))
        unlabelled = [case for case in keys if case not in self.labels]
        absent = [case for case in self.labels if case not in keys and case != self.doubtful]
        if cases and len(unlabelled) == len(keys):
            raise InputError(
                f"{self.place}: none of its cases is in {table}. Its first column has "
                f"{listed_names(absent)}, and the table's cases are {listed_names(unlabelled)}. "
                "Spell the names alike."
            )
        notices = []
        if unlabelled:
            count = counted(len(unlabelled), "case")
            notices.append(f"{self.place} lacks {count} of {table}: {listed_names(unlabelled)}.")
        if absent:
            count = counted(len(absent), "case")
            notices.append(f"{table} lacks {count} of {self.place}: {listed_names(absent)}.")
        return notices


def read_labels_file(path: str, options: ReadOptions) -> LabelsFile:
    """The first column names the cases. Of several other columns, the label chooses one."""
    label = options.label
    # The first line is read as data, since only the lines below tell whether it is a header.
    with open_table(path, ReadOptions(header=False), Expectation()) as table:
        rows = [table.header] if table.has_header else []
        for chunk in table.chunks:
            texts = [
                as_text(named(Column("", cells, chunk.lines, table.origin, table.declaration(i))))
                for i, cells in enumerate(chunk.columns)
            ]
            rows += map(list, zip(*(text.to_pylist() for text in texts), strict=True))
            limits.check_training_size(len(rows), len(table.header), 0, table.origin.name)
    place = table.origin.name
    if not (table.has_header or options.old_edition):
        # A first line with nothing beside its first cell is a title, or a case without a label.
        rows = list(dropwhile(lambda row: used_width(row) < 2, rows))
    if len(rows) < 2 or len(rows[0]) < 2:
        raise InputError(f"{place}: data.labels needs a line for each case: its name and label.")
    top = [cell.strip() for cell in rows[0]]
    column = _label_column(Names(top, replace(table, has_header=True)), rows, label)
    given = label is not None and not is_position(label)
    recurs = class_key(top[column]) in {class_key(row[column]) for row in rows[1:]}
    header = table.has_header or (given and name_key(top[column]) == name_key(str(label)))
    labels = _by_case(rows[header:], column, place)
    name = top[column] if header or not (recurs or given) else str(label) if given else "label"
    return LabelsFile(place, name, labels, None if header or recurs else _case_key(top[0]))


def with_labels(table: Table, labels: LabelsFile) -> Table:
    """The table, whose first column names the cases, with their labels as a last column."""
    if name_key(labels.name) in map(name_key, table.header):
        raise InputError(
            f"{table.origin.name} has the label {quoted(labels.name)} too, as {labels.place} has. "
            "Remove it from the table, or do without data.labels."
        )

    def chunks() -> Iterator[Chunk]:
        cases: list[str] = []
        for chunk in table.chunks:
            names = as_text(chunk.columns[0]).to_pylist()
            cases += names
            yield Chunk([*chunk.columns, text_array(labels.of(names))], chunk.lines)
        table.notices.extend(labels.unmatched(cases, table.origin.name))

    return replace(
        table,
        header=[*table.header, labels.name],
        chunks=chunks(),
        declared={**table.declared, 0: Declaration("identifier")},
        label=len(table.header),
    )


def _label_column(names: Names, rows: list[list[str]], label: str | int | None) -> int:
    filled = [i for i in range(1, len(rows[0])) if any(row[i].strip() for row in rows)]
    if len(filled) == 1:
        return filled[0]
    if label is None:
        raise InputError(
            f"{names.table.origin.name}: which column is the label? Give --label with one of "
            f"{listed_names(names.names[1:])}."
        )
    return names.resolve(label, "--label")


def _by_case(rows: list[list[str]], column: int, place: str) -> dict[str, str]:
    labels: dict[str, str] = {}
    for row in rows:
        case, label = _case_key(row[0]), row[column]
        if case and class_key(labels.setdefault(case, label)) != class_key(label):
            raise InputError(
                f"{place}: the case {quoted(case)} has two labels, {quoted(labels[case])} and "
                f"{quoted(label)}. Keep one line for each case."
            )
    return labels


def _case_key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())
