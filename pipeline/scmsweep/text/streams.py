"""Write to stdout and stderr, which may be closed, full, or in a narrow encoding."""

import codecs
import io
import os
import sys
from contextlib import suppress
from typing import TextIO

# Signs of our own, where the encoding lacks them. Any other character is written as its escape.
_IN_ASCII = {"δ": "delta", "×": "*", "−": "-", "–": "-", "…": "...", "∞": "inf", "±": "+/-"}


def spell_out_what_the_encoding_lacks() -> None:
    codecs.register_error("scmsweep.spell_out", _spelt_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="scmsweep.spell_out")


def write(text: str, stream: TextIO) -> None:
    """After a failure the stream discards everything, or Python would fail on it again at exit."""
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())
        os.close(nowhere)
        raise


def remark(line: str) -> None:
    """A line on stderr. Work goes on although nobody can read it."""
    if sys.stderr is not None:
        with suppress(OSError):
            write(line + "\n", sys.stderr)


def _spelt_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character) or ascii(character)[1:-1], error.start + 1
