"""Open a source as a table with one row for each case, whichever way round it was saved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from scmsweep.reading.cases.turning import turned
from scmsweep.reading.formats.header import Expectation
from scmsweep.reading.formats.source import Source, open_table
from scmsweep.reading.labels.second_file import read_labels_file, with_labels
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Table
from scmsweep.reading.wide.annotations import without_annotations


@contextmanager
def open_cases(
    source: Source,
    options: ReadOptions,
    expected: Expectation,
    kept: Sequence[str] = (),
    labelled: bool = True,
) -> Iterator[Table]:
    """The table, turned under `data.features_in_rows` and joined to the file `data.labels`.

    That file may also give the groups, and the `kept` columns.
    """
    labels = None
    if options.labels is not None and (labelled or kept):
        labels = read_labels_file(options.labels, options, kept, labelled)
    if options.features_in_rows:
        # The header names the cases, often by numbers, and the expected names start later lines.
        options = options.model_copy(update={"header": True}) if options.header is None else options
        expected = Expectation(separator=expected.separator, encoding=expected.encoding)
    with open_table(source, options, expected) as opened:
        table = opened
        if options.features_in_rows:
            as_saved = not (isinstance(source, Table) or options.old_edition)
            table = turned(without_annotations(opened) if as_saved else opened)
        yield table if labels is None else with_labels(table, labels)
