"""What every greedy cover maximises."""

from scmlearn.kernels import helper


@helper
def utility_of(q: int, r: int, p: float) -> float:
    """Of a rule that covers q negatives and r positives. Here ∞ × 0 is 0."""
    return q - p * r if r else float(q)
