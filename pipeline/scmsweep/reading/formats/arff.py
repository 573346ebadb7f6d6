"""Weka's ARFF, dense or sparse.

SciPy's reader takes no strings or sparse rows, and liac-arff takes no dates and is no longer kept.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scmlearn.basics.wording import counted
from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.records import Record, chunks_of
from scmsweep.reading.formats.text_file import TextFile
from scmsweep.reading.table import Declaration, Origin, Table
from scmsweep.text.phrases import quoted

# All quantifiers are possessive, so that matching takes linear time on any line.
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(\S.*+)", re.I)
_VALUE = re.compile(rf"""\s*+({_QUOTED}|(?!['"])[^,%]*+)\s*+(,|%.*+|$)""")
_SPARSE_ENTRY = re.compile(rf"""\s*+([0-9]{{1,9}}+)\s++({_QUOTED}|[^,}}]*+)\s*+[,}}]""")
_SPACED_VALUE = re.compile(rf"""{_QUOTED}|(?!['"])[^\s,%]++""")
_SPACED_ROW = re.compile(rf"((?:(?:{_SPACED_VALUE.pattern})\s*+)++)(?:%.*+)?")
_WEIGHT = re.compile(r"[,\s]\s*+\{\s*+([0-9.eE+-]++)\s*+\}\s*+(?:%.*+)?$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_PLAIN_TYPES = ("numeric", "real", "integer", "string", "date")


@dataclass(frozen=True)
class _Attribute:
    name: str
    declared: Declaration
    omitted: str  # what a sparse row means by leaving it out


def recognises(text: TextFile) -> bool:
    _, first = next(_statements(text), (0, ""))
    return re.match(r"@(relation|attribute)\b", first, re.I) is not None


def open_arff(text: TextFile) -> Table:
    statements = _statements(text)
    attributes = _attributes(statements, text.origin)
    corrections: list[str] = []
    rows = _rows(statements, attributes, text.origin, corrections)
    return Table(
        origin=text.origin,
        format="arff",
        description=text.describe("ARFF"),
        header=[attribute.name for attribute in attributes],
        chunks=chunks_of(rows, len(attributes), text.origin),
        declared={index: attribute.declared for index, attribute in enumerate(attributes)},
        decimal=".",
        notices=text.notices,
        corrections=corrections,
    )


def _statements(text: TextFile) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.lines()), start=1)
    return ((number, line) for number, line in lines if line and not line.startswith("%"))


def _attributes(statements: Iterator[tuple[int, str]], origin: Origin) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in statements:
        keyword = line[:10].lower()
        if keyword.startswith("@data") and attributes:
            return attributes
        # KEEL's dialect adds the lines @inputs and @outputs.
        if not keyword.startswith(("@relation", "@input", "@output")):
            attributes.append(_attribute(line, origin.at(number)))
            limits.check_columns(len(attributes), origin.at(number))
    raise InputError(f"{origin.name}: the ARFF file ends before its @data line. Copy it again.")


def _attribute(line: str, place: str) -> _Attribute:
    if match := _ATTRIBUTE.match(line):
        name, kind = _unquoted(match[1]), match[2]
        if kind.startswith("{"):
            listed = kind[1:].rpartition("}")[0] or kind[1:]
            values = _comma_separated(listed) or _spaced(listed) or [""]
            return _Attribute(name, Declaration("categorical", tuple(values)), omitted=values[0])
        if kind.lower().startswith(_PLAIN_TYPES):
            dated = kind.lower().startswith("date")
            return _Attribute(name, Declaration("date" if dated else None), omitted="0")
    raise InputError(
        f"{place}: cannot read {quoted(line)}. Before @data, write @attribute NAME TYPE, "
        "where TYPE is numeric, string, date or {a, b, …}."
    )


def _rows(
    statements: Iterator[tuple[int, str]],
    attributes: list[_Attribute],
    origin: Origin,
    corrections: list[str],
) -> Iterator[Record]:
    omitted = [attribute.omitted for attribute in attributes]
    # Only where a quoted ? is a category must a bare one be told from it.
    plain = not any("?" in attribute.declared.categories for attribute in attributes)
    for number, line in statements:
        if "}" in line:
            line = _without_weight(line, origin.at(number))
        if line.startswith("{"):
            row = _sparse_row(line, omitted)
        else:
            row = _dense_row(line, len(omitted), plain)
            if not corrections and "," not in line and re.search(r"\s['\"]", line):
                corrections.append("values between tabs or spaces lose their quotes")
        if row is None:
            raise InputError(
                f"{origin.at(number)}: cannot read the row {quoted(line)}. "
                "Look for a quote or brace that is not closed, or an index past the attributes."
            )
        if len(row) == len(omitted) + 1 and not row[-1]:
            row.pop()
        if len(row) != len(omitted):
            raise InputError(
                f"{origin.at(number)}: {counted(len(row), 'value')}, but the file declares "
                f"{counted(len(omitted), 'attribute')}. Mend or remove the line."
            )
        yield number, row


def _without_weight(line: str, place: str) -> str:
    if not (weight := _WEIGHT.search(line[-200:])):
        return line
    if not re.fullmatch(r"1(?:\.0*)?", weight[1]):
        raise InputError(
            f"{place}: the row has the weight {{{weight[1]}}}. Row weights are not supported, "
            "since a certificate counts each row once. Save the file without them."
        )
    return line[: -len(weight[0])].rstrip(", \t")


def _dense_row(line: str, width: int, plain: bool) -> list[str] | None:
    if plain and "'" not in line and '"' not in line:
        row: list[str] | None = line.partition("%")[0].split(",")
    else:
        row = _comma_separated(line)
    if row is None or len(row) < width:
        return _spaced(line) or row
    return row


def _spaced(line: str) -> list[str] | None:
    """Weka also lets tabs or spaces stand between values."""
    match = _SPACED_ROW.fullmatch(line.strip())
    return list(map(_cell, _SPACED_VALUE.findall(match[1]))) if match else None


def _comma_separated(line: str) -> list[str] | None:
    row, position = [], 0
    while match := _VALUE.match(line, position):
        row.append(_cell(match[1]))
        if match[2] != ",":
            return row
        position = match.end()
    return None


def _sparse_row(line: str, omitted: list[str]) -> list[str] | None:
    row, position = omitted.copy(), 1
    while (match := _SPARSE_ENTRY.match(line, position)) and int(match[1]) < len(row):
        row[int(match[1])] = _cell(match[2])
        position = match.end()
    closed = line[position - 1] == "}"
    rest = line[position:].partition("%")[0].strip()
    return row if rest == ("" if closed else "}") else None


def _cell(value: str) -> str:
    return "" if value.strip() == "?" else _unquoted(value)


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])
