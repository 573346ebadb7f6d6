"""Lengths of time, as pandas, Python and Excel spell them, in seconds."""

import re
from datetime import timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from scmsweep.reading.table import TEXT, Cells

NO_DAYS = "0 days, "
_CLOCK = r"(-?)([0-9]{1,9}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,9})?)"
_DAYS = r"(-?[0-9]{1,9}) days?"
_DURATION = re.compile(rf"(?:{_DAYS},? ?\+?)?(?:{_CLOCK})?")
# 19:00:00 alone may be a time of day, and "3 days" an answer in a survey.
_SURELY_DURATION = rf"^(?:{_DAYS},? \+?{_CLOCK}|(?:2[5-9]|[3-9][0-9]|[1-9][0-9]{{2,8}}):\d\d:\d\d)$"


def spelt_duration(value: timedelta) -> str:
    """Always with its days, which tell it from a time of day."""
    return str(value) if value.days else f"{NO_DAYS}{value}"


def are_durations(head: list[str], text: Cells) -> bool:
    """`head` has the first few of the cells that `text` has."""
    if not head or not all(map(_DURATION.fullmatch, head)):
        return False
    return bool(pc.any(pc.match_substring_regex(text, _SURELY_DURATION)).as_py())


def in_seconds(text: Cells) -> Cells:
    """Each duration as its number of seconds, and every other cell as it is."""
    encoded = pc.dictionary_encode(text)
    return pa.array(map(_seconds, encoded.dictionary.to_pylist()), TEXT).take(encoded.indices)


def _seconds(cell: str) -> str:
    if not (match := _DURATION.fullmatch(cell)):
        return cell
    days, sign, hours, minutes, seconds = match.groups("0")
    clock = 3600 * int(hours) + 60 * int(minutes) + Decimal(seconds)
    # In nanoseconds with an exponent, the number is the same under either decimal mark.
    return f"{86400 * int(days) + (-clock if sign == '-' else clock):.9f}".replace(".", "") + "e-9"
