"""Parquet files that carry their own checksum, so that one atomic write stores both.

The footer's `scmsweep.seal` is the SHA-256 of the file's own name and of all its bytes, taken with
zeros in the seal's place. A file that is cut, changed or put under another name fails the check.
"""

import hashlib
import io
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_MARK = b"sha256:"
_BLANK = b"0" * 64


def seal(
    table: pa.Table, name: str, notes: Mapping[str, str] | None = None, **options: Any
) -> bytes:
    sink = io.BytesIO()
    # Without Arrow's own schema, dictionary columns are read back as plain text.
    with pq.ParquetWriter(sink, table.schema, store_schema=False, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({**(notes or {}), "scmsweep.seal": (_MARK + _BLANK).decode()})
    with sink.getbuffer() as content:  # which is sealed in place, since it can be large
        footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
        start = footer + bytes(content[footer:]).rindex(_MARK) + len(_MARK)
        content[start : start + len(_BLANK)] = _checksum(content, start, name)
    return sink.getvalue()


def is_sealed(content: bytes, name: str) -> bool:
    start = content.rfind(_MARK) + len(_MARK)
    return content[start : start + len(_BLANK)] == _checksum(content, start, name)


def _checksum(content: bytes | memoryview, start: int, name: str) -> bytes:
    digest, view = hashlib.sha256(name.encode()), memoryview(content)
    for part in (view[:start], _BLANK, view[start + len(_BLANK) :]):
        digest.update(part)
    return digest.hexdigest().encode()


def read_table(content: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(columns, use_threads=False)


def read_note(content: bytes, key: str) -> str:
    return str(pq.read_metadata(pa.BufferReader(content)).metadata[key.encode()].decode())
