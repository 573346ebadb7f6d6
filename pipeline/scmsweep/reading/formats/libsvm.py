"""LIBSVM's sparse text: a label, then index:value pairs, with zeros left out.

scikit-learn's reader would lose the label's spelling and the line numbers, and does not stream.
"""

import re
from collections.abc import Iterator
from itertools import islice

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.records import Record, chunks_of
from scmsweep.reading.formats.text_file import TextFile
from scmsweep.reading.table import Declaration, Table
from scmsweep.text.phrases import quoted

FEATURE = re.compile(r"feature([0-9]{1,9})")
_PAIR = re.compile(r"([0-9]{1,18}):([^\s:,;]+)")


def recognises(text: TextFile) -> bool:
    """Whether the first rows are pairs after a label. Later faults get LIBSVM's own messages."""
    rows = [tokens for _, tokens in islice(_tokens(text), 20)]
    with_pairs = [tokens for tokens in rows if len(tokens) > 1 or _PAIR.fullmatch(tokens[0])]
    paired = [
        all(_PAIR.fullmatch(token) for token in tokens[1:][:50] or tokens)
        and not re.search("[,;|]", tokens[0])
        for tokens in with_pairs
    ]
    return bool(paired) and paired[0] and sum(paired) > len(paired) / 2


def open_libsvm(text: TextFile, expected: Expectation) -> Table:
    # A column that training knew may be all zeros here, and so never be mentioned.
    indices = {int(match[1]) for name in expected.names if (match := FEATURE.fullmatch(name))}
    indices = indices or set(range(1, expected.columns))
    rows = 0
    for _, _, values in _entries(text):
        indices.update(values)
        rows += 1
    first, last = (0 if 0 in indices else 1), max(indices, default=0)
    header = [
        "label",
        *(f"feature{index}" for index in range(first, min(last, limits.MAX_COLUMNS) + 1)),
    ]

    def records() -> Iterator[Record]:
        for line, label, values in _entries(text):
            row = [label] + ["0"] * (len(header) - 1)
            for index, value in values.items():
                row[1 + index - first] = value
            yield line, row

    return Table(
        origin=text.origin,
        format="libsvm",
        description=text.describe("LIBSVM"),
        header=header,
        chunks=chunks_of(records(), len(header), text.origin),
        declared=dict.fromkeys(range(1, len(header)), Declaration("numeric")),
        label=0,
        decimal=".",
        rows=rows,
        notices=text.notices,
    )


def _tokens(text: TextFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.lines(), start=1):
        tokens = line.partition("#")[0].split()
        if "qid:" in line:
            tokens = [token for token in tokens if not token.startswith("qid:")]
        if tokens:
            yield number, tokens


def _entries(text: TextFile) -> Iterator[tuple[int, str, dict[int, str]]]:
    for number, tokens in _tokens(text):
        label = "" if ":" in tokens[0] else tokens.pop(0)
        values: dict[int, str] = {}
        for token in tokens:
            pair = _PAIR.fullmatch(token)
            if pair is None or int(pair[1]) in values:
                raise InputError(
                    f"{text.origin.at(number)}: {quoted(token)} is not a LIBSVM pair "
                    "INDEX:VALUE with an index of its own. Mend or remove the line."
                )
            values[int(pair[1])] = pair[2]
        if values:
            limits.check_columns(max(values), text.origin.at(number))
        yield number, label, values
