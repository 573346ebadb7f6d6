"""Read tables as people really have them.

    file or DataFrame → formats (cells as they stand) → dataset (infers a schema, for training)
                                                      → batches (applies a schema, streaming)

Names are imported on first use, so that the configuration can use `options` without pandas.
"""

from typing import TYPE_CHECKING

from scmlearn.basics.lazy import lazy_exports

if TYPE_CHECKING:
    from scmsweep.reading.batches import Batch, read_batches
    from scmsweep.reading.classes import Classes, choose_classes
    from scmsweep.reading.dataset import Dataset, read_dataset
    from scmsweep.reading.options import ReadOptions
    from scmsweep.reading.schema import Schema
    from scmsweep.reading.source import Source

__all__ = [
    "Batch",
    "Classes",
    "Dataset",
    "ReadOptions",
    "Schema",
    "Source",
    "choose_classes",
    "read_batches",
    "read_dataset",
]

_MODULES = {
    "Batch": "batches",
    "Classes": "classes",
    "Dataset": "dataset",
    "ReadOptions": "options",
    "Schema": "schema",
    "Source": "source",
    "choose_classes": "classes",
    "read_batches": "batches",
    "read_dataset": "dataset",
}
__getattr__ = lazy_exports(__name__, _MODULES)
