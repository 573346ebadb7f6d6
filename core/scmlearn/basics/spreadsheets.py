"""Keep users' text inert in a CSV file that a spreadsheet may open."""

import re

_SIGNED_NUMBER = re.compile(r"[+-](?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?)?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def for_csv(text: str) -> str:
    """The text with an apostrophe in front if a spreadsheet would run it as a formula.

    Signed numbers, and a sign alone, are no formulas and stay as they are.
    """
    if _SIGNED_NUMBER.fullmatch(text.strip(" ")):
        return text
    if text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS):
        return "'" + text
    return text
