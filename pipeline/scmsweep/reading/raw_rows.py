"""An old path, until its last user imports from `scmsweep.reading`."""

from scmsweep.reading.arrays import as_raw_rows

raw_rows = as_raw_rows
