"""What new rows show of a claim, bound by bound."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

from scmlearn.measures.intervals import TAIL, rate_interval

Verdict = Literal["kept", "broken", "undecided"]
Side = Literal["at least", "at most"]


@dataclass(frozen=True)
class Finding:
    """One promised bound, beside the figure on `rows` new rows and its 95% interval."""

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
        rows: int,
        interval: Callable[[float], tuple[float, float]],
        level: float,
        is_share: bool = True,
    ) -> Self:
        """`interval` gives the two ends, from the chance that the truth is beyond each.

        To keep a promise every bound must pass, so the ordinary interval serves however many they
        are (an intersection-union test). Any one breaks it, so that takes a share of the level.
        """

        def holds(tail: float) -> list[bool]:
            ends = interval(tail)
            return [end >= promised if side == "at least" else end <= promised for end in ends]

        verdict: Verdict = "kept"
        if not all(holds(TAIL)):
            verdict = "undecided" if any(holds(min(level, TAIL))) else "broken"
        return cls(name, side, promised, value, *interval(TAIL), rows, verdict, is_share)


@dataclass(frozen=True)
class Limit:
    """A promised bound on a rate, and k of n new rows that show that rate."""

    n: int
    k: int
    promised: float
    name: str = "rate"
    side: Side = "at most"


def findings_of(limits: Sequence[Limit], level: float) -> list[Finding]:
    findings = []
    for each in limits:
        value, interval = (
            each.k / each.n if each.n else None,
            partial(rate_interval, each.n, each.k),
        )
        share = level / len(limits)
        findings.append(
            Finding.of(each.name, each.side, each.promised, value, each.n, interval, share)
        )
    return findings


def verdict_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Of them all together."""
    found = set(verdicts)
    return "broken" if "broken" in found else "kept" if found == {"kept"} else "undecided"
