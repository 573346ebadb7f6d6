"""Tables of points that rank well: a smooth teacher is fitted, and a table then imitates it."""

from scmlearn.learners.ranking.search import ranking_table

__all__ = ["ranking_table"]
