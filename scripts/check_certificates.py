"""Test the promises themselves: how often does a chosen classifier's true error exceed its bound?

    python scripts/check_certificates.py [--draws 200]

Each draw is a run of all the learners on a reduced grid, selected as the product selects. The true
error is the mean of the known P(error | x) over 20,000 other rows, so it is off by under 0.004 (one
standard error). The exit status is 1 if any count passes δ, or if a wrong bound goes unnoticed.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain

import click
import numpy as np
import pandas as pd
from tabulate import tabulate

from coverage_check.claims import best_certificate, claims, goal_claims, risk_claims
from coverage_check.editors import editors_claims
from coverage_check.records import WRONG
from coverage_check.sources import SOURCES, Drafted

DELTA = 0.05
POPULATION = 20_000


def trials(name: str, draws: int) -> list[dict[str, object]]:
    source, rng = SOURCES[name], np.random.default_rng(list(SOURCES).index(name))
    population, rows = source.population(rng, POPULATION), []
    wrong = {n: (each, each.population(rng, POPULATION)) for n, each in source.wrongly().items()}
    for_goal = risk_claims if source.goal.risk else goal_claims
    for draw in range(draws):
        table, seed = source.run(rng)
        if isinstance(source, Drafted):
            found = list(editors_claims(table, population, seed, rng))
        elif source.goal:
            found = list(for_goal(table, population, source.goal))
        else:
            found = list(claims(table, population, seed))
        for fault, (other, its_population) in wrong.items():
            table, seed = other.run(rng)
            found.append(best_certificate(fault, table, its_population, seed))
        rows += [{"source": name, "draw": draw, **vars(claim)} for claim in found]
    return rows


def exceeded(results: pd.DataFrame, by: str) -> pd.Series:
    """The most draws, in any one source, in which some claim of the group failed."""
    keys = list(dict.fromkeys([by, "source"]))
    failed = results.assign(failed=results["truth"] > results["bound"])
    per_source = failed.groupby([*keys, "draw"], sort=False)["failed"].any()
    return per_source.groupby(keys, sort=False).sum().groupby(by, sort=False).max()


@click.command(help=__doc__)
@click.option("--draws", default=200, show_default=True, help="Training sets from each source.")
@click.option("--source", "sources", multiple=True, type=click.Choice(SOURCES), help="Only these.")
def main(draws: int, sources: tuple[str, ...]) -> None:
    with ProcessPoolExecutor() as pool:
        each_source = pool.map(partial(trials, draws=draws), sources or SOURCES)
        results = pd.DataFrame(chain.from_iterable(each_source))
    honest = results[~results["selector"].isin(WRONG)]
    # A classifier's bounds for each class spend its share again, so they are a promise apart.
    promises = honest.groupby(honest["selector"].str.endswith("per class"))
    table = pd.concat([exceeded(part, "source") for _, part in promises], axis=1).max(axis=1)
    by_source = table.to_frame("exceeded")
    tried = [name for name in WRONG if (results["selector"] == name).any()]
    for name in tried:
        by_source[f"if {name}"] = exceeded(results[results["selector"] == name], "source")
    others = (exceeded(honest, by).to_frame("exceeded") for by in ("learner", "selector"))
    for each in (by_source, *others):
        shown = each.astype(object).where(each.notna(), None)
        print(tabulate(shown, headers="keys", tablefmt="github", floatfmt="g"), end="\n\n")
    allowed = DELTA * draws
    holds = by_source["exceeded"].max() <= allowed
    caught = {name: by_source[f"if {name}"].max() > allowed for name in tried}
    print(f"Of {draws} draws from each source, δ allows {allowed:g} to exceed a bound.")
    print(f"The certificates {'hold' if holds else 'FAIL'}.")
    for name, is_caught in caught.items():
        print(f"The bound with {name} is {'caught' if is_caught else 'NOT caught'}.")
    sys.exit(0 if holds and all(caught.values()) else 1)


if __name__ == "__main__":
    main()
