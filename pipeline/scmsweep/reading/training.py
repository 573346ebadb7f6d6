"""Read a table for training: as a frame, or as bits if it is two-valued and wide."""

from scmsweep.reading.dataset import Dataset, read_dataset
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.wide.as_bits import (
    Packing,
    frame_as_bits,
    lines_as_bits,
    matrix_if_large,
    read_matrix,
)
from scmsweep.reading.wide.layouts import self_describing_lines
from scmsweep.reading.wide.matrix import Data, Matrix, as_data


def has_features_in_rows(data: Data, options: ReadOptions) -> bool:
    """Whether the user says so, or the file's format does."""
    return options.features_in_rows or self_describing_lines(data, options) is not None


def read_for_training(data: Data, options: ReadOptions, packing: Packing) -> Dataset:
    data = matrix_if_large(as_data(data), options)
    if isinstance(data, Matrix):
        return read_matrix(data, options, packing)
    options = options.model_copy(update={"features_in_rows": has_features_in_rows(data, options)})
    if not (options.features_in_rows or packing.asked or packing.any_layout):
        return read_dataset(data, options)
    packed = lines_as_bits(data, options, packing)
    return packed or frame_as_bits(read_dataset(data, options), packing)
