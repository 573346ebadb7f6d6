"""What the options and the file's own declarations say of each column, before its values do."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from scmsweep.errors import InputError
from scmsweep.reading.cells.text import as_text
from scmsweep.reading.columns.leaving_out import Reason, are_row_names
from scmsweep.reading.columns.names import Names, is_position, name_key
from scmsweep.reading.labels.column import read_labels
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.schema import Kind
from scmsweep.reading.table import Column, Table
from scmsweep.text.phrases import listed_names, quoted, setting

_KINDS: dict[str | None, Kind] = {"numeric": "numeric", "categorical": "categorical"}
_UNFIT: dict[str | None, Reason] = {
    "date": "date",
    "identifier": "identifier",
    "ignored": "dropped",
}
_MOST_INDEX_LEVELS = 3


@dataclass(frozen=True)
class Candidate:
    """A column that may become a feature."""

    column: Column
    kind: Kind | None  # as declared by the options or the format
    kept: bool  # the options overrule leaving it out
    first: bool
    unnamed: bool
    unfit: Reason | None  # why it is no feature, whatever its values


def label_index(names: Names, columns: Sequence[Column], options: ReadOptions) -> int | None:
    table, label = names.table, options.label
    if label is None or options.labels is not None:
        return table.label
    if not options.features_in_rows and _label_is_a_row(str(label), names, columns[0]):
        raise InputError(
            f"{table.origin.name}: the label {quoted(str(label))} names a row, and not a column. "
            f"If each row is a feature and each column a case, use "
            f"{setting('features_in_rows', True)}."
        )
    index = names.resolve(label, "--label")
    if table.format == "libsvm" and index:
        raise InputError(
            f"{table.origin.name}: in a LIBSVM file the label comes first. Use --label first."
        )
    return index


def no_label(columns: Sequence[Column], table: Table) -> InputError:
    two_valued = [c.name for c in columns[-200:] if len(read_labels(c).categories) == 2]
    hint = f" These have two values: {listed_names(two_valued[::-1])}." if two_valued else ""
    return InputError(
        f"{table.origin.name}: which column is the label? "
        f"Give --label with its name, first, last or its number.{hint}"
    )


def roles_of(names: Names, label: int | None, options: ReadOptions) -> dict[int, str]:
    """The option that speaks for each column that any option names."""
    roles = {} if label is None else {label: "label"}
    said = {
        "group": () if options.group is None else (options.group,),
        "drop": options.drop,
        "categorical": options.categorical,
        "numeric": options.numeric,
        "keep": options.keep,
    }
    compatible = [("group", "drop"), ("categorical", "keep"), ("numeric", "keep")]
    compatible += [
        (role, kind) for role in ("label", "drop") for kind in ("categorical", "numeric")
    ]
    for role, references in said.items():
        for reference in references:
            index = names.resolve(reference, f"data.{role}")
            earlier = roles.setdefault(index, role)
            if earlier != role and (earlier, role) not in compatible:
                raise InputError(
                    f"{names.table.origin.name}: the column {quoted(names.names[index])} is named "
                    f"by both data.{earlier} and data.{role}. Remove it from one of them."
                )
    return roles


def candidates(columns: Sequence[Column], roles: dict[int, str], table: Table) -> list[Candidate]:
    free = [i for i in range(len(columns)) if roles.get(i) not in ("label", "group", "drop")]
    # R and pandas write their row names first, under no name.
    levels = next((i for i, name in enumerate(table.header) if name.strip()), 0)
    if levels > _MOST_INDEX_LEVELS or not free or free[-1] < levels or not table.has_header:
        levels = 0
    found = []
    for index in free:
        column, role = columns[index], roles.get(index)
        row_names = index < levels or are_row_names(column.name, column.cells)
        found.append(
            Candidate(
                column,
                kind=_KINDS.get(role) or _declared_kind(column),
                kept=role is not None,
                first=index == 0,
                unnamed=not table.header[index].strip(),
                unfit="identifier" if row_names else _UNFIT.get(column.declared.type),
            )
        )
    return found


def _declared_kind(column: Column) -> Kind | None:
    """Codes that mostly have value labels are categories. Ages with 99 for "refused" are not."""
    if labels := column.declared.value_labels:
        codes = pc.unique(column.cells.drop_null()).to_pylist()
        if sum(code in labels for code in codes) > len(codes) / 2:
            return "categorical"
    return _KINDS.get(column.declared.type)


def _label_is_a_row(label: str, names: Names, first: Column) -> bool:
    if is_position(label):
        return False
    if (index := names.find(label)) is not None:
        # The label's row has passed for the header, whose other names are then a few classes.
        return index == 0 and 2 * len(set(names.table.header[1:])) < len(names.names) - 4
    cells = as_text(first.cells)
    return list(map(name_key, cells.to_pylist())).count(name_key(label)) == 1
