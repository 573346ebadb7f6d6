"""Scorecards: a few columns, small whole weights and a coarse threshold, all paid for in nats."""

from scmlearn.learners.scorecard.learner import Scorecards, ScorecardSettings

__all__ = ["ScorecardSettings", "Scorecards"]
