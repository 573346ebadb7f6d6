"""From settings and a table to a finished run folder."""
