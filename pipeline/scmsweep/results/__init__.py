"""Read a run folder: its progress, its table and its winners."""
