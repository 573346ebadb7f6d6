"""Train learners on a problem, tabulate their classifiers, select among them and audit one."""
