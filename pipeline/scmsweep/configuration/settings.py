"""Gather settings from a sweep file, flags and `--set`, as nested tables, not yet checked."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from scmsweep.errors import InputError
from scmsweep.reading import encoding_of

Settings = dict[str, Any]
MOST_SWEEP_FILE_BYTES = 4 * 2**20
# No one value of these holds a comma, as a column's name, a label or a code for missing may.
_PARTED_BY_COMMAS = re.compile(r"data\.ranges|points\.(cuts|codes)|sweep\.learners|grid\.")


def read_sweep_file(file: str | os.PathLike[str] | None) -> Settings:
    """Its data paths are taken from the file's own folder."""
    if file is None:
        return {}
    if not isinstance(file, str | os.PathLike):
        raise InputError("the first argument is a sweep file's path. Give a table as data=….")
    path = Path(file)
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_SWEEP_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: the sweep file cannot be read: {error.strerror}.") from error
    way_out = "" if path.suffix == ".toml" else " To sweep a table, give it with --data."
    if len(content) > MOST_SWEEP_FILE_BYTES:
        raise InputError(f"{path}: a sweep file may have at most 4 MiB.{way_out}")
    try:
        settings = tomllib.loads(content.decode(encoding_of(content)).lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: this is not TOML in UTF-8 or UTF-16: {error}.{way_out}"
        ) from error
    datasets = settings.get("datasets")
    tables = [settings.get("data"), *(datasets if isinstance(datasets, list) else [])]
    for table in (table for table in tables if isinstance(table, dict)):
        for key in ("path", "test", "labels"):
            given = table.get(key)
            if isinstance(given, str) and not given.startswith(("builtin:", "~")):
                table[key] = str(path.parent / given)
    return settings


def parse_assignments(assignments: Iterable[str]) -> Settings:
    """Read KEY=TOML. A value that is not TOML is taken as text, since shells eat the quotes."""
    settings: Settings = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f'--set needs KEY=VALUE, such as grid.v=5, and got "{assignment}".')
        parsed = _toml_or_text(value)
        if parsed == value and value.lstrip().startswith(("[", "{")):
            raise InputError(
                f'--set {assignment}: the value is not TOML. Quote text in a list: ["a", "b"].'
            )
        if parsed == value and "," in value and _PARTED_BY_COMMAS.match(key.strip()):
            parsed = [_toml_or_text(part.strip()) for part in value.split(",")]
        settings = merged(settings, nested({key: parsed}))
    return settings


def taken_as_one(assignments: Iterable[str]) -> Iterator[str]:
    """Notices of values that may have been meant as lists, and that no later check would refuse."""
    for key, _, value in (assignment.partition("=") for assignment in assignments):
        is_text = "," in value and _toml_or_text(value) == value
        if is_text and key.strip().startswith(("data.missing", "data.categories")):
            several = json.dumps([part.strip() for part in value.split(",")], ensure_ascii=False)
            yield f"{key} has the one value {value}. For several, write --set '{key}={several}'."


def _toml_or_text(value: str) -> Any:
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return value


def nested(dotted: Mapping[str, Any]) -> Settings:
    """Turn {"grid.v": 5} into {"grid": {"v": 5}}, leaving out what is None."""
    settings: Settings = {}
    for key, value in dotted.items():
        if value is not None:
            # Only a column's name, the third part, can hold a dot.
            for part in reversed(key.strip().split(".", 2)):
                value = {part.strip('"'): value}
            settings = merged(settings, value)
    return settings


def over_remembered(given: Mapping[str, Any], remembered: Mapping[str, Any]) -> Settings:
    """A key that the user did not give takes the value that a folder remembers."""
    settings = dict(given)
    for section, keys in remembered.items():
        if isinstance(own := given.get(section, {}), Mapping):
            settings[section] = {**keys, **own}
    return settings


def merged(*layers: Mapping[str, Any]) -> Settings:
    """Later layers win, key by key."""
    settings: Settings = {}
    for layer in layers:
        for key, value in layer.items():
            below = settings.get(key)
            if isinstance(value, Mapping):
                value = merged(below if isinstance(below, Mapping) else {}, value)
            settings[key] = value
    return settings


def changed_settings(before: Settings, after: Settings) -> list[str]:
    """How two resolved settings differ, in words, in the keys that both have."""
    shared = (section for section in after if section in before)
    return [f"{name}.{each}" for name in shared for each in _changes(before[name], after[name])]


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for key in (key for key in after if key in before and before[key] != after[key]):
        old, new = before[key], after[key]
        if isinstance(old, Mapping) and isinstance(new, Mapping) and old.keys() == new.keys():
            yield from (f"{key}.{change}" for change in _changes(old, new))
        else:
            yield f"{key} was {json.dumps(old)} and is now {json.dumps(new)}"
