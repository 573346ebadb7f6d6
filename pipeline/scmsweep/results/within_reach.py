"""When a least sensitivity or specificity costs nearly all of the other, find one that does not."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from scmlearn.basics.wording import percent_above
from scmlearn.certificates.budget import Share
from scmlearn.certificates.goals import allowed_errors
from scmlearn.certificates.theorems import held_out_bound
from scmlearn.claims.claim import Answers
from scmlearn.claims.least_rate import LeastRate
from scmsweep.errors import IncompleteRunError, NoModelError, NothingQualifiesError
from scmsweep.results.run import Selection

# Guessing gets a share r of one class right at an error rate of r on the other. A promise is weak
# unless its rate exceeds its bound on that error by this much.
LEAST_LEAD = 0.1
_RATES = np.arange(50, 100, 5) / 100


def lower_goal(selection: Selection) -> Iterator[str]:
    """A sentence, if the model's promise is weak and its rows suggest a rate that would not be."""
    for claim in selection.model._predictor.file.claims:
        if not isinstance(claim, LeastRate) or claim.least - claim.bound >= LEAST_LEAD:
            continue
        share = Share(selection.delta, Fraction(claim.share))
        offers = [
            (rate, _bound_at(rate, answers, claim.guarded, share))
            for answers in _held_out_answers(selection)
            for rate in _RATES[claim.least > _RATES].tolist()
        ]
        rate, bound = max(offers, key=lambda offer: offer[0] - offer[1], default=(0.0, 1.0))
        if rate - bound >= LEAST_LEAD:
            name, errors = [("specificity", "misses"), ("sensitivity", "false alarms")][
                claim.guarded
            ]
            yield (
                f"This goal asks too much of these columns. A {name} of about {rate:.0%} could be "
                f"promised, with {errors} of about {percent_above(bound)}: try "
                f"--min-{name} {rate:g}. A second run on these rows spends δ again."
            )


def _held_out_answers(selection: Selection) -> Iterator[Answers]:
    """Its model's, and those of the winner by certificate, since its own may be a constant."""
    run, winners = selection._run, [selection]
    with suppress(IncompleteRunError, NothingQualifiesError):
        winners.append(run.select("certificate"))
    problem = run._store.problem
    for winner in winners:
        with suppress(NoModelError):
            model = winner.model._predictor
            rows = problem.parts(model.file.split).held_out
            yield Answers.of(model.fitted, problem.raw.take(rows), problem.labels[rows])


def _bound_at(rate: float, answers: Answers, guarded: int, share: Share) -> float:
    """The bound on the other class's errors, after the walk that a goal of this rate would take."""
    walk, test = share.walk_and_test()
    scores = (answers.said if answers.scores is None else answers.scores) * (1 if guarded else -1)
    own, others = np.sort(scores[answers.labels == guarded]), scores[answers.labels != guarded]
    if (allowed := allowed_errors(len(own), rate, walk.level)) < 0:
        return 1.0
    return held_out_bound(len(others), int(np.count_nonzero(others >= own[allowed])), test)
