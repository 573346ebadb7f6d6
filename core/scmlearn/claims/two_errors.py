"""What the claims of the goals count: the errors on each of two classes."""

from typing import Any

from pydantic import Field

from scmlearn.basics.wording import counted
from scmlearn.claims.claim import Answers, HeldOutClaim


class TwoErrors(HeldOutClaim):
    bound: float = Field(ge=0)  # what the goal minimises
    rows: tuple[int, int]  # held out, of the negative class and of the positive
    errors: tuple[int, int]  # on those

    @staticmethod
    def counts(answers: Answers) -> tuple[tuple[int, int], tuple[int, int]]:
        """`rows` and `errors`."""
        (negatives, alarms), (positives, misses) = answers.in_class(0), answers.in_class(1)
        return (negatives, positives), (alarms, misses)

    def found(self) -> str:
        return (
            f"it misses {self.errors[1]:,} of {counted(self.rows[1], 'positive')} and flags "
            f"{self.errors[0]:,} of {counted(self.rows[0], 'negative')}. Its overall error is not "
            "certified."
        )

    def row(self) -> dict[str, Any]:
        return {"goal_bound": self.bound}
