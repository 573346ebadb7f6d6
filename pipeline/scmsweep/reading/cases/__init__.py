"""A table with one row for each case, whichever way round it was saved."""
