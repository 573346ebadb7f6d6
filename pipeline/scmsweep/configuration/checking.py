"""Validate settings and stored files, and say in one message what is wrong and where."""

import difflib
from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scmsweep.errors import InputError

Checked = TypeVar("Checked", bound=BaseModel)
_IN_WORDS_OF_TOML = {
    "model_type": "it must be a table of keys",
    "dict_type": "it must be a table, as in { name = … }",
    "tuple_type": "it must be a list, in [ ]",
}


def checked(model: type[Checked], values: object, place: str) -> Checked:
    """`place` starts the faulty key's name, as in "grid.v"."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(_explained(error.errors()[0], model, place)) from None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := difflib.get_close_matches(name.rpartition(".")[2], known, n=1):
        return f'there is no {what} "{name}". Did you mean "{close[0]}"?'
    return f'there is no {what} "{name}". Choose from {", ".join(known)}.'


def _explained(fault: ErrorDetails, model: type[BaseModel], place: str) -> str:
    # pydantic also lists the member of a union that it tried.
    named = [part for part in fault["loc"] if isinstance(part, str) and "[" not in part]
    parts = [part for part in named if part not in ("str", "int", "bool", "float")]
    key = ".".join(filter(None, [place, *parts]))
    if fault["type"] == "extra_forbidden":
        if len(parts) == 1:
            return unknown("key", key, model.model_fields)
        return f'there is no key "{key}".'
    if fault["type"] == "missing":
        return f"{key} is missing."
    reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
    reason = _IN_WORDS_OF_TOML.get(fault["type"], reason)
    reason += "" if reason.endswith((".", "?")) else "."
    if not parts and fault["type"] == "value_error":
        return f"{key}: {reason}" if key else reason
    given = repr(fault["input"])
    if "\n" in given:
        given = f"a {type(fault['input']).__name__}"
    return f"{key} cannot be {given if len(given) <= 60 else given[:59] + '…'}: {reason}"
