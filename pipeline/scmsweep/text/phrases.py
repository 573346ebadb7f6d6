"""The wording that the reader's messages share."""

import json
import shlex
from collections.abc import Mapping, Sequence

from scmsweep.text.escaping import for_terminal

_LONGEST_VALUE = 60


def shortened(text: str) -> str:
    """A user's text, fit for a message."""
    return for_terminal(text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…")


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def listed(items: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def listed_names(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names])


def listed_counts(counts: Mapping[str, int]) -> str:
    return listed([f"{shortened(name)} ({count:,})" for name, count in counts.items()])


def cause_of(error: Exception) -> str:
    """What a format's library said, on one short line."""
    return for_terminal(str(error).strip().partition("\n")[0][:160]) or type(error).__name__


def setting(key: str, value: str | int | list[str]) -> str:
    """The option that sets a key of `[data]`, ready to be pasted into a shell."""
    return for_terminal(f"--set data.{key}={shlex.quote(json.dumps(value, ensure_ascii=False))}")
