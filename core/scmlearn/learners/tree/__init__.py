"""Small trees: a few yes-or-no questions about single columns, whose leaves name classes.

`planting` runs the stages. Missing values have a bin of their own, and so has each category. Sets
of categories come from ordering them by a class's share, for each of a leaf's 8 commonest classes.
`prices` has what `search` minimises, and its ties go to the earlier column and the smaller tree.
`effort` caps the work, and `imitation` makes a half's extra rows. In `placing`, a cut of all m rows
may fit 2 nats worse to be one that the `prior` finds cheaper.
"""

from scmlearn.learners.tree.learner import Trees, TreeSettings

__all__ = ["TreeSettings", "Trees"]
