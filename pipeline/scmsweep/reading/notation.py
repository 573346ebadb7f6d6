"""An old path, until its last user imports from `scmsweep.reading`."""

from scmsweep.reading.cells.notation import SECONDS as SECONDS
