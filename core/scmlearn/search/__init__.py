"""Train learners on a problem, tabulate their classifiers and select among them."""
