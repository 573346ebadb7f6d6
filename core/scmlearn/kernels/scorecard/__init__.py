"""The scorecard's compiled searches."""
