"""The scorecard of a half. No prior pays for it, so it can afford finer points and more terms."""

from scmlearn.learners.scorecard.linear.card import LinearCard
from scmlearn.learners.scorecard.linear.search import linear_card, linear_cost

__all__ = ["LinearCard", "linear_card", "linear_cost"]
