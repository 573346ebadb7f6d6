"""Read tables as people really have them. Other packages import from this module alone.

    read_for_training, inspect_table   infer a `Schema`, in `survey`
    read_batches                       applies a `Schema` to a new table, as a stream

Both pass through these stages:

    formats/    a file or a frame becomes a `Table` of cells as they stand
    cases/      it gets a row for each case
    columns/    each column gets a name and a role
    cells/      its cells become numbers or categories
    labels/     the label's values become classes
    warnings/   what the user should know of the result
    wide/       the short cut for a table of 0s and 1s with very many features

Names are imported on first use, so that the configuration can use `ReadOptions` without pandas.
"""

from typing import TYPE_CHECKING

from scmlearn.basics.lazy import lazy_exports

if TYPE_CHECKING:
    from scmsweep.reading import builtin as builtin
    from scmsweep.reading.arrays import RowHash as RowHash
    from scmsweep.reading.arrays import as_raw_rows as as_raw_rows
    from scmsweep.reading.aside import Aside as Aside
    from scmsweep.reading.batches import Batch as Batch
    from scmsweep.reading.batches import read_batches as read_batches
    from scmsweep.reading.cells.notation import SECONDS as SECONDS
    from scmsweep.reading.cells.text import NO_NUMBER as NO_NUMBER
    from scmsweep.reading.cells.text import as_category as as_category
    from scmsweep.reading.cells.text import is_missing as is_missing
    from scmsweep.reading.columns.names import is_position as is_position
    from scmsweep.reading.columns.names import name_key as name_key
    from scmsweep.reading.dataset import Dataset as Dataset
    from scmsweep.reading.dataset import PackedDataset as PackedDataset
    from scmsweep.reading.dataset import read_dataset as read_dataset
    from scmsweep.reading.editions import likely_cause as likely_cause
    from scmsweep.reading.formats.encodings import encoding_of as encoding_of
    from scmsweep.reading.formats.source import Source as Source
    from scmsweep.reading.inspection import Inspection as Inspection
    from scmsweep.reading.inspection import doubts_about_independence as doubts_about_independence
    from scmsweep.reading.inspection import inspect_table as inspect_table
    from scmsweep.reading.labels.classes import AnyClasses as AnyClasses
    from scmsweep.reading.labels.classes import Classes as Classes
    from scmsweep.reading.labels.classes import ManyClasses as ManyClasses
    from scmsweep.reading.labels.classes import choose_classes as choose_classes
    from scmsweep.reading.labels.classes import class_key as class_key
    from scmsweep.reading.labels.classes import class_order as class_order
    from scmsweep.reading.labels.classes import list_classes as list_classes
    from scmsweep.reading.options import Edition as Edition
    from scmsweep.reading.options import ReadOptions as ReadOptions
    from scmsweep.reading.options import Text as Text
    from scmsweep.reading.options import Texts as Texts
    from scmsweep.reading.schema import AS_STORED as AS_STORED
    from scmsweep.reading.schema import Kind as Kind
    from scmsweep.reading.schema import Schema as Schema
    from scmsweep.reading.training import has_features_in_rows as has_features_in_rows
    from scmsweep.reading.training import read_for_training as read_for_training
    from scmsweep.reading.wide.as_bits import Packing as Packing
    from scmsweep.reading.wide.gathering import read_once as read_once
    from scmsweep.reading.wide.layouts import feature_lines as feature_lines
    from scmsweep.reading.wide.matrix import Data as Data
    from scmsweep.reading.wide.matrix import Matrix as Matrix
    from scmsweep.reading.wide.matrix import as_data as as_data
    from scmsweep.reading.wide.sequences import is_sequence as is_sequence
    from scmsweep.reading.wide.sequences import other_strands as other_strands

_NAMES = {
    "arrays": ["RowHash", "as_raw_rows"],
    "aside": ["Aside"],
    "batches": ["Batch", "read_batches"],
    "builtin": ["builtin"],
    "cells.notation": ["SECONDS"],
    "cells.text": ["NO_NUMBER", "as_category", "is_missing"],
    "columns.names": ["is_position", "name_key"],
    "dataset": ["Dataset", "PackedDataset", "read_dataset"],
    "formats.encodings": ["encoding_of"],
    "formats.source": ["Source"],
    "inspection": ["Inspection", "doubts_about_independence", "inspect_table"],
    "labels.classes": [
        "AnyClasses",
        "Classes",
        "ManyClasses",
        "choose_classes",
        "class_key",
        "class_order",
        "list_classes",
    ],
    "options": ["Edition", "ReadOptions", "Text", "Texts"],
    "editions": ["likely_cause"],
    "schema": ["AS_STORED", "Kind", "Schema"],
    "training": ["has_features_in_rows", "read_for_training"],
    "wide.as_bits": ["Packing"],
    "wide.gathering": ["read_once"],
    "wide.layouts": ["feature_lines"],
    "wide.matrix": ["Data", "Matrix", "as_data"],
    "wide.sequences": ["is_sequence", "other_strands"],
}
__getattr__ = lazy_exports(
    __name__, {name: module for module, names in _NAMES.items() for name in names}
)
