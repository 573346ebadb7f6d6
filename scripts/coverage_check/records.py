"""A bound beside the truth, and the names of the bounds that are wrong on purpose."""

from dataclasses import dataclass

from coverage_check.sources import ALL_ROWS_COVERED, SEEDS_OWN_STREAM

# Bounds that are wrong on purpose, to show that the check can fail.
NO_NATS, NO_WEIGHTS, NO_ALLOWANCE = "nats = 0", "weights = 1", "no allowance for chance"
DELONG, NO_UNION = "DeLong's interval", "no union over cut-offs"
PEEKING = "cards tried on the held-out rows"
WRONG = (
    NO_NATS,
    NO_WEIGHTS,
    NO_ALLOWANCE,
    DELONG,
    NO_UNION,
    SEEDS_OWN_STREAM,
    ALL_ROWS_COVERED,
    PEEKING,
)


@dataclass(frozen=True)
class Checked:
    selector: str
    learner: str
    bound: float
    truth: float
