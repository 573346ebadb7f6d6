"""Feather, which is Arrow's own file format."""

from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from scmsweep.errors import InputError
from scmsweep.reading.formats.arrow_table import ArrowSource, table_of
from scmsweep.reading.formats.damage import damage_explained
from scmsweep.reading.table import Table


def open_feather(path: Path, name: str, files: ExitStack) -> Table:
    import pyarrow.dataset as ds

    file = files.enter_context(pa.OSFile(str(path)))
    if file.read(4) == b"FEA1":
        raise InputError(f"{name}: this is Feather's old version 1. Save it anew, as version 2.")
    with damage_explained(name, "Feather file"):
        reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
        rows = ds.IpcFileFormat().make_fragment(file).count_rows()  # without unpacking any
        batches = map(reader.get_batch, range(reader.num_record_batches))
        source = ArrowSource(name, "feather", "Feather", reader.schema, batches, rows)
    return table_of(source)
