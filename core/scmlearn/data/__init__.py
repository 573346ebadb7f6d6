"""Rows, how they are split, and what is fitted on them before any learner sees them."""
