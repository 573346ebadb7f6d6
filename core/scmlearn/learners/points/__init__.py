"""Tables of points: whole points for each condition that holds, added up."""

from scmlearn.learners.points.learner import Points
from scmlearn.learners.points.settings import PointsSettings

__all__ = ["Points", "PointsSettings"]
