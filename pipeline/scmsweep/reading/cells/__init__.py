"""What a cell means: a category, a number, a duration or a missing value."""

# An old path, until its last user imports from `scmsweep.reading`.
from scmsweep.reading.cells.text import NO_NUMBER as NO_NUMBER
from scmsweep.reading.cells.text import is_missing as is_missing
