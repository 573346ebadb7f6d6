"""An upper bound on the mean cost of a row, where a false positive costs 1."""

import math
from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field

from scmlearn.basics.wording import digits_above
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import Aim
from scmlearn.certificates.plain_bounds import plain_binomial, plain_kl
from scmlearn.claims.claim import Answers, Trial
from scmlearn.claims.findings import Finding
from scmlearn.claims.promise import Wording
from scmlearn.claims.two_errors import TwoErrors
from scmlearn.measures.intervals import loss_interval

# From this ratio of the two costs on, bounding each kind of error beats bounding their mean.
JOINT_FROM_RATIO = 4.0


class MeanCost(TwoErrors):
    aim = Aim.COST
    kind: Literal["cost"] = "cost"
    false_negative_cost: float = Field(gt=0)

    @classmethod
    def counted(cls, trial: Trial, share: Share) -> Self:
        cost = trial.goal.false_negative_cost or 1.0
        rows, errors = cls.counts(trial.answers)
        return cls(
            share=float(share.fraction),
            bound=cost_bound(sum(rows), *errors, cost, share.nats),
            rows=rows,
            errors=errors,
            false_negative_cost=cost,
        )

    def sentence(self, words: Wording) -> str:
        constant, cheaper = self._cheaper_constant(words)
        link = "; " if self.is_useful(words) else ", which is no better than a constant: "
        return (
            f"on {words.population}, this model costs at most {digits_above(self.bound)} a row, "
            f"where missing a case of {words.classes.positive} costs {self.false_negative_cost:g} "
            f"and a false alarm 1{link}always saying {words.classes.of(cheaper)} costs "
            f"{constant:.3g} on the training rows."
        )

    def evidence(self, words: Wording) -> str:
        return f"Of those held out, {self.found()}"

    def is_useful(self, words: Wording) -> bool:
        return self.bound < self._cheaper_constant(words)[0]

    def findings(self, new: Answers, level: float) -> list[Finding]:
        (rows, (alarms, misses)), cost = self.counts(new), self.false_negative_cost
        n, losses = sum(rows), np.array([0.0, 1.0, cost])
        mean, met = (
            (alarms + cost * misses) / n if n else None,
            [n - alarms - misses, alarms, misses],
        )
        interval = partial(loss_interval, losses, np.array(met), max(cost, 1.0))
        return [
            Finding.of("mean cost", "at most", self.bound, mean, n, interval, level, is_share=False)
        ]

    def _cheaper_constant(self, words: Wording) -> tuple[float, int]:
        """Its cost on the training rows, and its class."""
        negatives, positives = words.counts
        costs = positives * self.false_negative_cost, negatives
        return min((cost / (negatives + positives), code) for code, cost in enumerate(costs))


def cost_bound(
    n: int, false_positives: int, false_negatives: int, cost: float, nats: float
) -> float:
    """On the mean cost of a row, from n rows that were drawn blind to their labels."""
    if max(cost, 1 / cost) >= JOINT_FROM_RATIO:
        rates = [
            plain_binomial(n, k, nats + math.log(2)) for k in (false_positives, false_negatives)
        ]
        return min(rates[0] + cost * rates[1], max(cost, 1.0))
    scale = max(cost, 1.0)
    return scale * plain_kl(n, (false_positives + cost * false_negatives) / (scale * n), nats)
