"""What `inspect` looks at in a wide file: it checks every line, and shows the first few."""

from dataclasses import replace

from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.wide.gathering import gathered_from
from scmsweep.reading.wide.lines import OtherLine

MOST_LISTED, SHOWN = 1000, 10  # features


def abridged(source: Source, options: ReadOptions) -> tuple[Source, ReadOptions, int]:
    """A source and its options, and how many features it leaves out."""
    found = gathered_from(source, options, needs_label=False)
    if found is None or found.bits.width <= MOST_LISTED:
        return source, options, 0
    first = [OtherLine.of_bits(found.bits, column, 0) for column in range(SHOWN)]
    notice = f"Every feature is 0 or 1, and only the first {SHOWN} are listed."
    table = replace(found.lines.as_table([*first, *found.aside]), notices=[notice])
    return table, found.options, found.bits.width - SHOWN
