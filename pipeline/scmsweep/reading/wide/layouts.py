"""Tell from a file's first lines whether it has a feature on each line, and in what layout."""

import csv
import os
import re
from itertools import islice
from pathlib import Path

from scmsweep.errors import InputError
from scmsweep.reading import limits
from scmsweep.reading.formats.compression import Content
from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.wide import roary, vcf
from scmsweep.reading.wide.annotations import LINES_LOOKED_AT, about_annotations, count_annotations
from scmsweep.reading.wide.lines import FeatureLines, cells_of
from scmsweep.text.escaping import for_terminal

_SEPARATORS = "\t;|,"
_NOT_A_HEADER = re.compile(rb'[\x00-\x08]|^PAR1|^[{@%]|^"?sep=')
_BYTES_LOOKED_AT = 2**20
_REFUSED = {
    rb"[ACGTN]{7,} \| [^\s:]+:[0-9]+\s": (
        "this is a list of k-mers as pyseer takes it, which has no line that names every genome. "
        "Give a matrix of 0s and 1s, such as `unitig-caller --rtab` writes"
    ),
    rb"BCF\x02": "this is a BCF file. Convert it with `bcftools view -Oz -o OUT.vcf.gz`",
}


def feature_lines(source: object, options: ReadOptions) -> FeatureLines | None:
    """The file as one with a feature on each line. None if it cannot be streamed as such."""
    if (content := _content(source, options)) is None:
        return None
    return _self_describing(content, options) or _with_plain_header(content, options)


def self_describing_lines(source: object, options: ReadOptions) -> FeatureLines | None:
    """None unless the file's format says that it has a feature on each line, as VCF does."""
    content = _content(source, options)
    return None if content is None else _self_describing(content, options)


def as_plain_table(source: Source, options: ReadOptions) -> tuple[Source, ReadOptions]:
    """For the ordinary reader, a table of just names and values in place of any other layout."""
    find = feature_lines if options.features_in_rows else self_describing_lines
    if (lines := find(source, options)) is None or lines.is_plain:
        return source, options
    return lines.as_table(lines.as_text()), options.model_copy(update={"features_in_rows": True})


def _content(source: object, options: ReadOptions) -> Content | None:
    if not isinstance(source, str | os.PathLike) or options.format not in (None, "csv"):
        return None
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return None
    return Content.of(path, for_terminal(str(path)), limited=False)


def _self_describing(content: Content, options: ReadOptions) -> FeatureLines | None:
    if options.old_edition:
        return None
    start = content.start().removeprefix(b"\xef\xbb\xbf")
    for signature, reason in _REFUSED.items():
        if re.match(signature, start):
            raise InputError(f"{content.name}: {reason}.")
    if vcf.SIGNATURE.match(start):
        return vcf.VariantLines.of(content)
    if found := roary.SIGNATURE.match(start):
        return roary.RoaryLines.of(content, found[1].decode())
    return None


def _with_plain_header(content: Content, options: ReadOptions) -> FeatureLines | None:
    """None unless the content is UTF-8 text whose first line is a header that fits the second."""
    if options.header not in (None, 1) or not _is_utf8(options.encoding):
        return None
    with content.open() as stream:
        lines = iter(lambda: stream.readline(limits.MAX_LINE_LENGTH), b"")
        top = list(islice(lines, 2))
        if len(top) < 2 or _NOT_A_HEADER.search(top[0]):
            return None
        more = stream.read(_BYTES_LOOKED_AT).split(b"\n", LINES_LOOKED_AT)[:-1]
    separator = options.separator or _commonest_separator(top[1])
    try:
        header, first = (_without_trailing(cells_of(line, separator)) for line in top)
    except (UnicodeError, csv.Error):
        return None
    if len(first) == len(header) + 1:  # R writes no cell above the names
        header.insert(0, "")
    if len(header) < 2 or len(first) > len(header) or not separator.isascii():
        return None
    count = 0 if options.old_edition else _annotations([top[1], *more], separator, len(header))
    annotations, cases = header[1 : 1 + count], header[1 + count :]
    notices = about_annotations(annotations)
    return FeatureLines(content, separator, header[0], cases, annotations, notices)


def _annotations(lines: list[bytes], separator: str, width: int) -> int:
    try:
        rows = [cells_of(line, separator)[1:width] for line in lines]
    except (UnicodeError, csv.Error):
        return 0
    return count_annotations([row for row in rows if len(row) == width - 1])


def _commonest_separator(line: bytes) -> str:
    """Spaces may just pad the cells, so each counts for a third."""
    counts = {mark: line.count(mark.encode()) for mark in _SEPARATORS} | {" ": line.count(b" ") / 3}
    return max(counts, key=counts.__getitem__)


def _is_utf8(encoding: str | None) -> bool:
    return encoding is None or "é".encode(encoding, "replace").endswith("é".encode())


def _without_trailing(cells: list[str]) -> list[str]:
    return cells[: max((i + 1 for i, cell in enumerate(cells) if cell), default=0)]
