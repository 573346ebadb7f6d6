"""A chosen classifier: its file, its predictions, and the checks on it."""
