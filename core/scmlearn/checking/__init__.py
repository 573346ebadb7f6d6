"""Work a model out again from the data: recount it, and then rebuild or retrain it."""
