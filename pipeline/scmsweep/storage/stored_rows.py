"""The rows in a run folder: each one's role and fold, and the values that models need."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa

from scmlearn.basics.arrays import Column, Words
from scmlearn.certificates.budget import Budget
from scmlearn.data.bits import BitRows
from scmlearn.data.draws import ALL_ROWS, Role, Roles
from scmlearn.data.rows import RawRows
from scmlearn.search.problem import Problem, Protocol
from scmsweep.storage import sealing, stored_bits
from scmsweep.storage.provenance import Provenance

ROWS, VALUES, HALVES = "data/rows.parquet", "data/values.parquet", "data/halves.parquet"
_ROLES = [role.name.lower() for role in Role]


def role_tables(problem: Problem) -> dict[str, pa.Table]:
    roles, raw, two_classes = problem.roles, problem.raw, problem.terms.classes == 2
    rows = {
        "row": problem.ids,
        "role": pa.DictionaryArray.from_arrays(roles.role, _ROLES),
        "fold": pa.array(roles.fold, mask=roles.fold == ALL_ROWS),
        **({"positive": problem.positive} if two_classes else {"class": problem.labels}),
    }
    tables = {ROWS: pa.table(rows | ({"bit": raw.places} if isinstance(raw, BitRows) else {}))}
    numbers = (half for track in Budget(problem.terms).tracks for half in track.splits)
    if halves := [_half_table(problem, half) for half in numbers]:
        tables[HALVES] = pa.concat_tables(halves)
    return tables


def value_tables(raw: RawRows) -> Iterable[tuple[str, pa.Table]]:
    if isinstance(raw, BitRows):
        return stored_bits.to_tables(raw)
    values = {}
    for name, is_text, column in zip(raw.names, raw.categorical, raw.values.T, strict=True):
        if is_text:
            encoded = pa.array(column).dictionary_encode()
            words = [raw.texts[code] for code in encoded.dictionary.to_pylist()]
            values[name] = pa.DictionaryArray.from_arrays(encoded.indices, words)
        else:
            values[name] = pa.array(column)
    return [(VALUES, pa.table(values))]


def _half_table(problem: Problem, half: int) -> pa.Table:
    held_out = np.zeros(len(problem.ids), np.bool_)
    held_out[problem.half(half).held_out] = True
    used = problem.roles.role != Role.TEST
    halves = np.full(used.sum(), half, np.int32)
    return pa.table({"row": problem.ids[used], "half": halves, "held_out": held_out[used]})


def same_rows(stored: bytes, rows: pa.Table) -> bool:
    """Shards made on different splits must never mix, whatever version drew them."""
    table = sealing.read_table(stored)
    return bool(table.equals(rows.cast(table.schema)))


def from_tables(
    read: Callable[[str], pa.Table], provenance: Provenance, protocol: Protocol
) -> Problem:
    rows = read(ROWS)
    role = _words(rows["role"])
    roles = Roles(
        role=np.array([_ROLES.index(word) for word in role.words], np.int8)[role.codes],
        fold=rows["fold"].fill_null(ALL_ROWS).to_numpy(),
    )
    return Problem(
        raw=_raw_rows(read, rows, provenance.input.packed_columns),
        labels=rows["positive" if provenance.terms.classes == 2 else "class"]
        .to_numpy()
        .astype(np.int16),
        ids=rows["row"].to_numpy(),
        roles=roles,
        preprocessing=provenance.preprocessing,
        terms=provenance.terms,
        protocol=protocol,
    )


def _raw_rows(read: Callable[[str], pa.Table], rows: pa.Table, packed_columns: int) -> RawRows:
    if packed_columns:
        return stored_bits.from_tables(read, packed_columns, rows["bit"].to_numpy())
    values = read(VALUES)
    columns: dict[str, Column] = {
        name: _words(column) if pa.types.is_string(column.type) else column.to_numpy()
        for name, column in zip(values.column_names, values.columns, strict=True)
    }
    return RawRows.from_columns(columns)


def _words(column: pa.ChunkedArray) -> Words:
    encoded = column.combine_chunks().dictionary_encode()
    return Words(encoded.indices.to_numpy(), tuple(encoded.dictionary.to_pylist()))
