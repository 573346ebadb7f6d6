"""Small trees: a few yes-or-no questions about single columns, whose leaves name classes."""

from scmlearn.learners.tree.learner import Trees, TreeSettings

__all__ = ["TreeSettings", "Trees"]
