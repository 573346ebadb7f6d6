"""Keep a name that reads from right to left from moving the signs and numbers beside it."""

import re

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# A word has such a letter. The marks that our own sentences put around a name are not part of it.
_WORD = rf"(?:[^\s({{“][^\s]*)?{_LETTER}(?:[^\s]*[^\s,:.?)}}”])?"
_NAME = re.compile(rf"(?<![^\s({{“]){_WORD}(?: (?:{_WORD}|\d+(?![^\s,:?)}}”])))*")
# Users' text is escaped, so every < starts a tag. The first four can hold no other tag.
_MARKUP = re.compile(r"(<(script|style|title|option)\b.*?</\2>|<[^>]*>)", re.DOTALL)


def with_names_isolated(html: str) -> str:
    """Without this, "גיל > 13" shows as "13 < גיל" does, and a row of points changes its order."""
    pieces = _MARKUP.split(html)
    del pieces[2::3]  # the tags' names
    pieces[::2] = [_NAME.sub(r"<bdi>\g<0></bdi>", text) for text in pieces[::2]]
    return "".join(filter(None, pieces))
