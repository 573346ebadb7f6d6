"""Read a card's file. A mistake gets one message, which names its place."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from scmsweep.configuration.checking import checked
from scmsweep.errors import InputError
from scmsweep.models.cards.card import Card, with_open_ends
from scmsweep.models.cards.entries import Entry, Question
from scmsweep.models.model_file import FromCard
from scmsweep.reading import encoding_of
from scmsweep.text.phrases import quoted

MOST_BYTES = 4 * 2**20
_ENTRY = re.compile(r"\s*\[\[\s*points\s*\]\]")
_OWN_KEY = re.compile(r"^\ufeff?\s*(?:(?:label|cutoff)\s*=|\[\[points\]\])", re.MULTILINE)


def is_card(name: str, content: bytes) -> bool:
    """Whatever its name, unless it is JSON."""
    start = content[:10_000].replace(b"\0", b"").decode(errors="ignore")
    is_json = start.lstrip().startswith("{")
    return not is_json and (name.lower().endswith(".toml") or bool(_OWN_KEY.search(start)))


def read_card(content: bytes, name: str) -> tuple[Card, dict[str, str]]:
    """The card, and the place in its file that first names each column."""
    if len(content) > MOST_BYTES:
        raise InputError(f"{name}: a card may have at most 4 MiB.")
    try:
        text = content.decode(encoding_of(content)).lstrip("\ufeff")
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: this is not TOML in UTF-8 or UTF-16: {error}.") from None
    if "reading" in document:
        document["reading"] = with_open_ends(document["reading"])
    lines = [number for number, line in enumerate(text.split("\n"), 1) if _ENTRY.match(line)]
    return _checked(document, name, lines)


def card_in(origin: FromCard) -> Card:
    """The card that a model file holds. Raise InputError if that is damaged."""
    return _checked(origin.card, "the model's origin.card", ())[0]


def _checked(
    document: dict[str, Any], name: str, lines: Sequence[int]
) -> tuple[Card, dict[str, str]]:
    """`lines` are those at which the entries start, if they are known."""
    given = document.get("points")
    entries = given if isinstance(given, list) else []
    places = [_place(name, entries, index, lines) for index in range(len(entries))]
    for entry, place in zip(entries, places, strict=True):
        with _at(place):
            _require_own_keys(entry)
            _require_conditions(entry)
            checked(Entry, entry, "")
    with _at(name):
        if isinstance(given, dict):
            raise ValueError("write [[points]] above each entry, with two pairs of brackets")
        card = checked(Card, document, "")
    for entry, place in zip(card.points, places, strict=True):
        with _at(place):
            entry.items(card.width)
            entry.descriptions()
    for index, conflict in card.conflicts():
        raise InputError(f"{places[index]}: {conflict}.")
    with _at(name):
        _ = card.input, card.original.unpacked()
    last_first = zip(card.points[::-1], places[::-1], strict=True)
    return card, {column: place for entry, place in last_first for column, _ in entry.kinds}


def _require_own_keys(entry: object) -> None:
    """In TOML, a key that follows [[points]] belongs to it."""
    for key in entry if isinstance(entry, dict) else ():
        if key in Card.model_fields and key not in Entry.model_fields:
            raise ValueError(
                f"{key} is a key of the whole card. Move it above the first [[points]]"
            )


def _require_conditions(entry: object) -> None:
    """One by one, so that a mistake names which."""
    for key, asked in entry.items() if isinstance(entry, dict) else ():
        if key in ("all", "any") and isinstance(asked, list):
            for number, question in enumerate(asked, 1):
                with _at(f"condition {number} of {key}"):
                    if not isinstance(question, dict):
                        raise ValueError('write it as a table, such as { column = "a", over = 1 }')
                    checked(Question, question, "")


def _place(name: str, entries: list[Any], index: int, lines: Sequence[int]) -> str:
    line = f", line {lines[index]}" if len(lines) == len(entries) else ""
    column = entries[index].get("column") if isinstance(entries[index], dict) else None
    subject = f" ({quoted(column)})" if isinstance(column, str) else ""
    return f"{name}{line}, [[points]] {index + 1}{subject}"


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        message = str(error)
        raise InputError(f"{place}: {message}{'' if message[-1] in '.?' else '.'}") from None
