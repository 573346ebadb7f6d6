"""How people write numbers. The patterns suit both Python's `re` and Arrow's RE2."""

import re

from scmsweep.reading.options import DecimalMark

UNITS = "$€£¥₹%"
SECONDS = "s"  # the unit of a column of durations
# Spaces of three widths, and the Swiss apostrophe.
GROUP_MARKS = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+"
    spaced = f"[1-9][0-9]{{0,2}}(?:[{GROUP_MARKS}][0-9]{{3}})+"
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    whole = f"(?:[0-9]+|{grouped}|{spaced}{lakhs})"
    return f"^[+-]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?$"


NUMBER: dict[DecimalMark, str] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# 1,234 and 1.234 are numbers under both marks, and differ a thousandfold.
AMBIGUOUS = "^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE][+-]?[0-9]+)?$"
INFINITE = "(?i)^[+-]?(?:inf|infinity|∞)$"

_ANY_NUMBER = re.compile("|".join(NUMBER.values()))


def looks_numeric(cell: str) -> bool:
    """A quick judgement of one cell, for finding the separator and the header."""
    bare = cell.strip().replace("−", "-").strip(UNITS + "() ")
    return len(bare) < 400 and _ANY_NUMBER.match(bare) is not None
