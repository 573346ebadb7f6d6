"""Keep users' text inert where we write it: in a terminal and in a spreadsheet."""

import re
import unicodedata

# Controls, invisible formatting (bidi overrides), lone surrogates, line and paragraph breaks.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, Indic scripts and emoji are misspelt without the two joiners, which move nothing.
_JOINERS = "\u200c\u200d"
_SIGNED_NUMBER = re.compile(r"[+-](?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?)?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def for_terminal(text: str) -> str:
    """The text on one line, with control, escape and bidi characters spelt out."""
    if text.isprintable():
        return text
    return "".join(_visible(character) for character in text)


def for_csv(text: str) -> str:
    """The text with an apostrophe in front if a spreadsheet would run it as a formula.

    Signed numbers, and a sign alone, are no formulas and stay as they are.
    """
    if _SIGNED_NUMBER.fullmatch(text.strip(" ")):
        return text
    if text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS):
        return "'" + text
    return text


def can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _visible(character: str) -> str:
    if unicodedata.category(character) in _HIDDEN_CATEGORIES and character not in _JOINERS:
        return character.encode("unicode_escape").decode("ascii")
    return character
