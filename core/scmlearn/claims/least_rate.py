"""A least sensitivity or specificity, and a bound on the other class's error rate."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from scmlearn.basics.wording import percent_above
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim, allowed_errors
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.claim import Answers, Trial, Unproven
from scmlearn.claims.findings import Limit
from scmlearn.claims.promise import Wording
from scmlearn.claims.two_errors import TwoErrors


class LeastRate(TwoErrors):
    """The guarded class's held-out rows set the cut-off, and the other class's have no say."""

    aim = Aim.LEAST_RATE
    kind: Literal["least rate"] = "least rate"
    guarded: int = Field(ge=0, le=1)
    least: float = Field(gt=0, lt=1)  # the share of the guarded class that it gets right

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        guarded, least = trial.goal.guarded, trial.goal.least_rate or 0.0
        rows, errors = cls.counts(trial.answers)
        walk, test = share.walk_and_test()
        if errors[guarded] > allowed_errors(rows[guarded], least, walk.level):
            raise Unproven(
                f"{errors[guarded]:,} errors on {rows[guarded]:,} held-out rows are too many to "
                f"prove a rate of {least:g}"
            )
        return cls(
            share=float(share.fraction),
            bound=held_out_bound(rows[1 - guarded], errors[1 - guarded], test),
            rows=rows,
            errors=errors,
            guarded=guarded,
            least=least,
        )

    def sentence(self, words: Wording) -> str:
        right, wrong = [("clears", "misses"), ("finds", "raises a false alarm on")][self.guarded]
        chance = "" if self.is_useful(words) else ", which is no better than chance"
        return (
            f"on {words.population}, this model {right} at least {100 * self.least:.10g}% of those "
            f"that are {words.classes.of(self.guarded)}, and {wrong} at most "
            f"{percent_above(self.bound)} of those that are {words.classes.of(1 - self.guarded)}"
            f"{chance}."
        )

    def evidence(self, words: Wording) -> str:
        return f"Of those held out, which also set its cut-off, {self.found()}"

    def is_useful(self, words: Wording) -> bool:
        return self.bound < self.least

    def limits(self, new: Answers) -> Sequence[Limit]:
        kept, paid = [
            ("specificity", "false negative rate"),
            ("sensitivity", "false positive rate"),
        ][self.guarded]
        rows, errors = new.in_class(self.guarded)
        return [
            Limit(rows, rows - errors, self.least, kept, "at least"),
            Limit(*new.in_class(1 - self.guarded), self.bound, paid),
        ]
