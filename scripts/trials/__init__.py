"""Trials with real programs, too slow or too demanding for the tests. `trial` offers each."""
