"""Keep users' text inert where we write it: in a terminal and in a spreadsheet."""

import unicodedata

from scmlearn.basics.spreadsheets import for_csv

__all__ = ["can_encode", "for_csv", "for_terminal"]

# Controls, invisible formatting (bidi overrides), lone surrogates, line and paragraph breaks.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, Indic scripts and emoji are misspelt without the two joiners, which move nothing.
_JOINERS = "\u200c\u200d"


def for_terminal(text: str) -> str:
    """The text on one line, with control, escape and bidi characters spelt out."""
    if text.isprintable():
        return text
    return "".join(_visible(character) for character in text)


def can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _visible(character: str) -> str:
    if unicodedata.category(character) in _HIDDEN_CATEGORIES and character not in _JOINERS:
        return character.encode("unicode_escape").decode("ascii")
    return character
