"""Write to stdout and stderr, which may be closed, full, or in a narrow encoding."""

import codecs
import io
import math
import os
import sys
import time
from contextlib import suppress
from typing import TextIO

# Signs of our own, where the encoding lacks them. Any other character is written as its escape.
_IN_ASCII = {"δ": "delta", "×": "*", "−": "-", "–": "-", "…": "...", "∞": "inf", "±": "+/-"}


class _Silence:
    """How long the user has been shown nothing."""

    def __init__(self) -> None:
        self.since = time.monotonic()

    def end(self) -> None:
        self.since = time.monotonic()


SILENCE = _Silence()


def spell_out_what_the_encoding_lacks() -> None:
    codecs.register_error("scmsweep.spell_out", _spelt_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="scmsweep.spell_out")


def write(text: str, stream: TextIO) -> None:
    """After a failure the stream discards everything, or Python would fail on it again at exit."""
    # A write that blocks is waiting for its reader, such as a pager, which must not be disturbed.
    since, SILENCE.since = SILENCE.since, math.inf
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())
        os.close(nowhere)
        raise
    finally:
        seen = stream is sys.stderr or stream.isatty() or since == math.inf
        SILENCE.since = time.monotonic() if seen else since


def remark(line: str) -> None:
    """A line on stderr. Work goes on although nobody can read it."""
    if sys.stderr is not None:
        with suppress(OSError):
            write(line + "\n", sys.stderr)


def _spelt_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character) or ascii(character)[1:-1], error.start + 1
