"""Pack a NumPy array or a SciPy sparse matrix of 0s and 1s, a few columns at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.arrays import Array, spans
from scmlearn.data.bits import WORD, BitRows, Bits, Bytes, ColumnNames, words_for

_CELLS = 2**20  # at a time, so that the work stays in the cache


def read_only(array: Array) -> Array:
    """Arrays reach workers read-only, and a kernel is compiled once for each kind of array."""
    view = array.view()
    view.flags.writeable = False
    return view


def name_hashes(text: Bytes, starts: NDArray[np.int64]) -> Bits:
    from scmlearn.kernels.bits.text import hash_names

    hashes = np.empty(len(starts) - 1, np.uint64)
    hash_names(read_only(text), read_only(starts), hashes)
    return hashes


def require_distinct(names: ColumnNames) -> None:
    """Raise ValueError if two of the names are the same, or hash alike."""
    ordered = np.sort(names.hashes)
    if len(repeats := ordered[1:][ordered[1:] == ordered[:-1]]):
        first, second = (names[i] for i in np.flatnonzero(names.hashes == repeats[0])[:2])
        if first == second:
            raise ValueError(f"two features are called {first[:100]!r}. Give each its own name")
        raise ValueError(f"the names {first[:100]!r} and {second[:100]!r} hash alike. Change one")


def _distinct_names(text: Bytes, starts: NDArray[np.int64]) -> ColumnNames:
    names = ColumnNames(text, starts, name_hashes(text, starts))
    require_distinct(names)
    return names


def listed_names(names: Iterable[object]) -> ColumnNames:
    encoded = [str(name).encode() for name in names]
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return _distinct_names(np.frombuffer(b"".join(encoded), np.uint8), starts)


def numbered_names(count: int) -> ColumnNames:
    """x0, x1, …, without a Python string for each."""
    texts, lengths = [], [np.zeros(1, np.int64)]
    for digits in range(1, len(str(count)) + 1):
        numbers = np.arange(10 ** (digits - 1) * (digits > 1), min(10**digits, count), dtype="u4")
        text = np.full((len(numbers), 1 + digits), ord("x"), np.uint8)
        for digit in range(digits):
            text[:, digits - digit] = numbers // 10**digit % 10 + ord("0")
        texts.append(text.ravel())
        lengths.append(np.full(len(numbers), 1 + digits))
    return _distinct_names(np.concatenate(texts), np.cumsum(np.concatenate(lengths)))


def is_sparse(matrix: object) -> bool:
    return hasattr(matrix, "tocsr")


def pack(matrix: Any, names: Iterable[object] | None = None) -> BitRows | None:
    """Of matrix[row, column]. None if it has a value other than 0 and 1."""
    if matrix.dtype.kind not in "biuf":
        return None
    rows, columns = matrix.shape
    words = np.zeros((columns, words_for(rows)), np.uint64)
    if not (_fill_from_sparse if is_sparse(matrix) else _fill_from_array)(words, matrix):
        return None
    named = numbered_names(columns) if names is None else listed_names(names)
    return BitRows.of(named, words, np.arange(rows))


def _fill_from_array(words: Bits, matrix: Array) -> bool:
    rows, columns = matrix.shape
    packed, by_column = words.view(np.uint8), matrix.strides[0] < matrix.strides[1]
    for span in spans(columns, _CELLS // rows if by_column else max(_CELLS // rows, 8192)):
        block = matrix[:, span]
        ones = block if block.dtype.kind == "b" else block == 1
        if ones is not block and np.count_nonzero(ones) + np.count_nonzero(block == 0) < ones.size:
            return False
        if by_column:
            eights = np.packbits(ones, axis=0, bitorder="little")
        else:  # packbits is slow across the rows of an array that is stored row by row
            eights = ones[::8].astype(np.uint8)
            for bit in range(1, 8):
                eights[: len(ones[bit::8])] |= ones[bit::8].view(np.uint8) * np.uint8(1 << bit)
        packed[span, : len(eights)] = eights.T
    return True


def _fill_from_sparse(words: Bits, matrix: Any) -> bool:
    if matrix.format not in ("csr", "csc") or not matrix.has_canonical_format:
        matrix = matrix.tocsc(copy=True)
        matrix.sum_duplicates()
    for span in spans(matrix.nnz, _CELLS):
        values = matrix.data[span]
        if not ((values == 0) | (values == 1)).all():
            return False
        first, last = np.searchsorted(matrix.indptr, [span.start, span.stop - 1], "right") - 1
        lengths = np.diff(np.clip(matrix.indptr[first : last + 2], span.start, span.stop))
        major, minor = np.repeat(np.arange(first, last + 1), lengths), matrix.indices[span]
        row, column = (major, minor) if matrix.format == "csr" else (minor, major)
        bits = values.astype(np.uint64) << (row % WORD).astype(np.uint64)
        # No bit comes twice, so adding is an OR, and NumPy has a fast path for it.
        np.add.at(words.reshape(-1), column.astype(np.int64) * words.shape[1] + row // WORD, bits)
    return True
