"""Spark ML's vectors, dense or sparse, as one column for each entry."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scmsweep.errors import InputError
from scmsweep.reading.table import Cells
from scmsweep.text.phrases import quoted

_SPARSE = 0
_FIELDS = {"type", "size", "indices", "values"}  # a file saved again may have them in another order


def is_vector(kind: pa.DataType) -> bool:
    return bool(pa.types.is_struct(kind)) and set(kind.names) == _FIELDS


def size_of(vectors: pa.Array) -> int:
    return int(_sizes(vectors.drop_null()).max(initial=0))


def entries(vectors: pa.Array, size: int, place: str, name: str) -> list[Cells]:
    """A null vector gives missing values."""
    valid = vectors.is_valid().to_numpy(zero_copy_only=False)
    vectors = vectors.drop_null()
    if (_sizes(vectors) != size).any():
        raise InputError(
            f"{place}: the vectors in {quoted(name)} differ in size. "
            "Save their entries as columns, with vector_to_array."
        )
    values, sparse = vectors.field("values"), _is_sparse(vectors)
    rows = pc.list_parent_indices(values).to_numpy()
    positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
    if sparse.any():
        positions[sparse[rows]] = pc.list_flatten(vectors.field("indices").filter(sparse))
    table = np.tile(np.where(valid, 0.0, np.nan), (size, 1))
    table[positions, np.flatnonzero(valid)[rows]] = pc.list_flatten(values)
    return [pa.array(column) for column in table]


def _is_sparse(vectors: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(pc.equal(vectors.field("type"), _SPARSE), dtype=bool)


def _sizes(vectors: pa.Array) -> NDArray[np.int64]:
    stated = vectors.field("size").cast(pa.int64()).fill_null(0)
    counted = pc.list_value_length(vectors.field("values"))
    return np.asarray(np.where(_is_sparse(vectors), stated, counted), dtype=np.int64)
