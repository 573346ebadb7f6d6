"""The JSON files that we store. Each has a format version, and a checksum of all the rest."""

import hashlib
import json

from scmlearn.basics.record import Record
from scmsweep import __version__
from scmsweep.configuration.checking import Checked, checked
from scmsweep.errors import InputError
from scmsweep.storage.old_formats.documents import Document, upgraded

FORMAT_VERSION = 3


def digest(value: object) -> str:
    """The SHA-256 of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def dump_document(record: Record) -> bytes:
    document = {"format_version": FORMAT_VERSION, **record.model_dump(mode="json")}
    document["checksum"] = digest(document)
    return (json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def load_record(kind: type[Checked], content: bytes, place: str) -> Checked:
    document, intact = load_document(content, place)
    if not intact:
        raise InputError(f"{place} does not match its checksum. Restore it, or start anew.")
    return checked(kind, document, place)


def load_document(content: bytes, place: str) -> tuple[Document, bool]:
    """Its fields in today's format, and whether they match the checksum."""
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{place}{line}: this is damaged, or not JSON. Restore it, or make it again."
        ) from None
    version = document.get("format_version") if isinstance(document, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{place}: it has no format_version, so scmsweep did not write it.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{place}: its format version is {version}, and scmsweep {__version__} reads up to "
            f"{FORMAT_VERSION}. Upgrade scmsweep."
        )
    intact = document.pop("checksum", None) == digest(document)
    del document["format_version"]
    try:
        return document if version == FORMAT_VERSION else upgraded(document, version), intact
    except InputError as error:
        raise InputError(f"{place} is damaged: {error}") from None
