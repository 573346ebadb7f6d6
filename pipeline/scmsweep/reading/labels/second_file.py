"""Labels that come in a file of their own, matched to a table's cases by name."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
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
from scmsweep.text.phrases import listed_names, quoted, setting


@dataclass(frozen=True)
class LabelsFile:
    place: str
    rows: list[list[str]]  # each starts with its case's name
    label: dict[str, int]  # the label's column by its name, unless no label is wanted
    others: dict[str, int]  # the other columns that were asked for, such as the groups'
    doubtful: str | None  # the first line's case, if that line may be a header instead

    def by_case(self, name: str) -> dict[str, str]:
        """A column's values, as written."""
        column, values = (self.others | self.label)[name], dict[str, str]()
        kind = "labels" if name in self.label else f"values of {quoted(name)}"
        for row in self.rows:
            case, value = _case_key(row[0]), row[column]
            if case and class_key(values.setdefault(case, value)) != class_key(value):
                raise InputError(
                    f"{self.place}: the case {quoted(case)} has two {kind}, "
                    f"{quoted(values[case])} and {quoted(value)}. Keep one line for each case, "
                    "with its name in the first column."
                )
        return values

    @property
    def cases(self) -> Collection[str]:
        return dict.fromkeys(filter(None, (_case_key(row[0]) for row in self.rows)))

    def unmatched(self, cases: Sequence[str], table: str) -> list[str]:
        """Notices that name the cases which only one of the two files has."""
        keys, own = dict.fromkeys(map(_case_key, cases)), self.cases
        unlabelled = [case for case in keys if case not in own]
        absent = [case for case in own if case not in keys and case != self.doubtful]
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


def read_labels_file(
    path: str, options: ReadOptions, kept: Sequence[str] = (), labelled: bool = True
) -> LabelsFile:
    """The first column names the cases. Of several other columns, the label chooses one.

    The groups' column and the `kept` ones are taken too, if the file has them by name.
    """
    table, rows = _rows_of(path, options)
    top = [cell.strip() for cell in rows[0]]
    names = Names(top, replace(table, has_header=True))
    asked = [name for name in (options.group, *kept) if name and not is_position(name)]
    others = {name: index for name in asked if (index := names.find(name))}
    if not labelled:
        return LabelsFile(table.origin.name, rows[1:], {}, others, None)
    label = options.label
    column = _label_column(names, rows, label, others.values())
    given = label is not None and not is_position(label)
    recurs = class_key(top[column]) in {class_key(row[column]) for row in rows[1:]}
    is_named = given and name_key(top[column]) == name_key(str(label))
    header = table.has_header or is_named or bool(others)
    name = top[column] if header or not (recurs or given) else str(label) if given else "label"
    doubtful = None if header or recurs else _case_key(top[0])
    others = {other: index for other, index in others.items() if index != column}
    found = LabelsFile(table.origin.name, rows[header:], {name: column}, others, doubtful)
    found.by_case(name)  # a conflict should not wait for a large table to be read
    return found


def with_labels(table: Table, file: LabelsFile) -> Table:
    """The table, whose first column names the cases, with their labels as a last column.

    Before the labels come the file's other columns that were asked for, and that the table lacks.
    """
    own = set(map(name_key, table.header))
    for name in file.label:
        if name_key(name) in own:
            raise InputError(
                f"{table.origin.name} has the label {quoted(name)} too, as {file.place} has. "
                "Remove it from the table, or do without data.labels."
            )
    added = {n: file.by_case(n) for n in (*file.others, *file.label) if name_key(n) not in own}
    if not added:
        return table

    def chunks() -> Iterator[Chunk]:
        cases: list[str] = []
        for chunk in table.chunks:
            names = as_text(chunk.columns[0]).to_pylist()
            keys = list(map(_case_key, names))
            if not cases:
                _require_cases_in_rows(table, keys, file)
            cases += names
            more = [text_array([values.get(k, "") for k in keys]) for values in added.values()]
            yield Chunk([*chunk.columns, *more], chunk.lines)
        table.notices.extend(file.unmatched(cases, table.origin.name))

    header = [*table.header, *added]
    return replace(
        table,
        header=header,
        chunks=chunks(),
        declared={**table.declared, 0: Declaration("identifier")},
        label=len(header) - 1 if file.label else table.label,
    )


def _rows_of(path: str, options: ReadOptions) -> tuple[Table, list[list[str]]]:
    """The first line is read as data, since only the lines below tell whether it is a header."""
    with open_table(path, ReadOptions(header=False), Expectation()) as table:
        rows = [table.header] if table.has_header else []
        for chunk in table.chunks:
            texts = [
                as_text(named(Column("", cells, chunk.lines, table.origin, table.declaration(i))))
                for i, cells in enumerate(chunk.columns)
            ]
            rows += map(list, zip(*(text.to_pylist() for text in texts), strict=True))
            limits.check_training_size(len(rows), len(table.header), 0, table.origin.name)
    if not (table.has_header or options.old_edition):
        # A first line with nothing beside its first cell is a title, or a case without a label.
        rows = list(dropwhile(lambda row: used_width(row) < 2, rows))
    if len(rows) < 2 or len(rows[0]) < 2:
        raise InputError(
            f"{table.origin.name}: data.labels needs a line for each case: its name and label."
        )
    return table, rows


def _require_cases_in_rows(table: Table, first_cases: list[str], file: LabelsFile) -> None:
    known = set(file.cases) - {file.doubtful}
    in_header = known.intersection(map(_case_key, table.header[1:]))
    if known.isdisjoint(first_cases) and 2 * len(in_header) >= min(len(known), len(table.header)):
        raise InputError(
            f"{table.origin.name}: the cases of {file.place} name its columns, and not its rows. "
            f"If each line is a feature, use {setting('features_in_rows', True)}."
        )


def _label_column(
    names: Names, rows: list[list[str]], label: str | int | None, taken: Collection[int]
) -> int:
    filled = [i for i in range(1, len(rows[0])) if any(row[i].strip() for row in rows)]
    if len(filled) == 1:
        return filled[0]
    if label is not None:
        return names.resolve(label, "--label")
    if len(free := [i for i in filled if i not in taken]) == 1:
        return free[0]
    raise InputError(
        f"{names.table.origin.name}: which column is the label? Give --label with one of "
        f"{listed_names(names.names[1:])}."
    )


def _case_key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())
