"""Choose among the classifiers in a run folder."""
