"""Results go to stdout, as text or as one JSON document. Everything else goes to stderr."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scmsweep.errors import SweepError
from scmsweep.text.escaping import can_encode, for_terminal
from scmsweep.text.plain_data import plain_data
from scmsweep.text.streams import remark, write


def show(lines: Iterable[str]) -> None:
    """Report on work that is done, so a reader that leaves early, like `head`, changes nothing."""
    with suppress(BrokenPipeError):
        _write("\n".join(map(for_terminal, lines)) + "\n")


def show_json(document: object) -> None:
    show(json.dumps(plain_data(document), indent=2, allow_nan=False).split("\n"))


def note(lines: Iterable[str]) -> None:
    for line in lines:
        remark(for_terminal(f"note: {line}"))


def deliver(pieces: Iterable[str], words: Iterable[str] | None = None) -> None:
    """Write data whose every character matters, which is the job itself.

    A file or a pipe gets UTF-8, unless all its `words` are known and fit stdout's encoding.
    """
    stdout, foreign = sys.stdout, None
    if isinstance(stdout, io.TextIOWrapper) and not stdout.isatty():
        fits = words is not None and can_encode("".join(words), stdout.encoding)
        if not fits and not codecs.lookup(stdout.encoding).name.startswith("utf"):
            foreign = stdout.encoding
            stdout.reconfigure(encoding="utf-8", errors=stdout.errors)
    for piece in _saying_if_cut_short(pieces):
        if foreign and not piece.isascii():
            note([f"The output is in UTF-8, and not in stdout's encoding, {foreign}."])
            foreign = None
        _write(piece)


def _saying_if_cut_short(pieces: Iterable[str]) -> Iterator[str]:
    piece = None
    try:
        for piece in pieces:
            yield piece
    except SweepError:
        if piece is not None:
            note(["The output is incomplete: it stops before the fault that follows."])
        raise


def _write(text: str) -> None:
    if sys.stdout is None:
        raise SweepError("the result cannot be written: stdout is closed.")
    try:
        write(text, sys.stdout)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SweepError(f"the result cannot be written to stdout: {error.strerror}.") from None
