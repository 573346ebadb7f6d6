"""Learners, selectors and baselines over data sets and repeated splits: a folder of runs."""
