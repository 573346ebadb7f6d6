"""What new rows show of a claim, bound by bound."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from scmlearn.measures.intervals import highest_rate, lowest_rate

Verdict = Literal["kept", "broken", "undecided"]
Side = Literal["at least", "at most"]


@dataclass(frozen=True)
class Finding:
    """One promised bound, beside the figure on `rows` new rows and the range that they allow."""

    name: str
    side: Side
    promised: float
    value: float | None
    low: float
    high: float
    rows: int
    verdict: Verdict
    is_share: bool

    @classmethod
    def of(
        cls,
        name: str,
        side: Side,
        promised: float,
        value: float | None,
        allowed: tuple[float, float],
        rows: int,
        is_share: bool = True,
    ) -> Self:
        """It is kept or broken only if the whole range is on one side of the bound."""
        holds = {end >= promised if side == "at least" else end <= promised for end in allowed}
        verdict: Verdict = "undecided" if len(holds) > 1 else "kept" if True in holds else "broken"
        return cls(name, side, promised, value, *allowed, rows, verdict, is_share)


@dataclass(frozen=True)
class Limit:
    """A promised bound on a rate, and k of n new rows that show that rate."""

    n: int
    k: int
    promised: float
    name: str = "rate"
    side: Side = "at most"


def findings_of(limits: Sequence[Limit], level: float) -> list[Finding]:
    """Any one limit breaks a claim, so they share the level for that.

    To keep it all must pass, so for that each has the whole level (an intersection-union test).
    """
    findings = []
    for limit in limits:
        n, k, tails = limit.n, limit.k, (level / len(limits), level)
        below, above = tails if limit.side == "at most" else tails[::-1]
        allowed = lowest_rate(n, k, below), highest_rate(n, k, above)
        value = k / n if n else None
        findings.append(Finding.of(limit.name, limit.side, limit.promised, value, allowed, n))
    return findings


def verdict_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of them all together."""
    found = set(verdicts)
    return "broken" if "broken" in found else "kept" if found == {"kept"} else "undecided"
