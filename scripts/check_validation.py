"""How often `evaluate`, `monitor` and `predict` raise an alarm on rows from the training source.

It fails if more than one sample in twenty gets a "broken" verdict, or a shift.
"""

import tempfile
import warnings
from collections import Counter
from typing import Any

import click
import numpy as np
import pandas as pd
from scipy.special import expit

import scmsweep

GOALS: dict[str, dict[str, Any]] = {
    "risk": {"goal.risk": True},
    "sensitivity": {"goal.min_sensitivity": 0.9},
    "cost": {"goal.false_negative_cost": 10},
    "error": {},
}
ALARMS = ("broken", "shifted", "noted by predict")


def loans(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """Skewed numbers, gaps, a rare flag and uneven categories. About one loan in seven is bad."""
    usage, income = random.beta(2, 3, rows), random.lognormal(10.8, 0.5, rows)
    bureau, arrears = random.normal(680, 50, rows), random.random(rows) < 0.04
    home = random.choice(["rent", "own", "family", "other"], rows, p=[0.5, 0.4, 0.08, 0.02])
    odds = 4 * usage - (bureau - 680) / 60 - np.log(income / 5e4) + 2 * arrears + (home == "rent")
    return pd.DataFrame(
        {
            "usage": (100 * usage).round(),
            "income": income.round(-2),
            "bureau": np.where(random.random(rows) < 0.05, np.nan, bureau.round()),
            "arrears": arrears.astype(int),
            "home": home,
            "bad": (random.random(rows) < expit(odds - 4.6)).astype(int),
        }
    )


def alarms(model: scmsweep.Model, rows: pd.DataFrame) -> list[str]:
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        claims, watched = model.evaluate(rows).claims, model.monitor(rows)
    raised = (
        any(claim["verdict"] == "broken" for claim in claims),
        watched.shifted or watched.score_shifted,
        any(
            "has shifted" in str(each.message) for each in notices
        ),  # evaluate reads as predict does
    )
    return [name for name, is_raised in zip(ALARMS, raised, strict=True) if is_raised]


@click.command(help=__doc__)
@click.option("--samples", default=200, show_default=True)
@click.option("--rows", "sizes", multiple=True, default=(30, 200, 2000), show_default=True)
def main(samples: int, sizes: tuple[int, ...]) -> None:
    random, most = np.random.default_rng(0), 0
    print(f"| Goal | Rows | {' | '.join(ALARMS)} |")
    for goal, settings in GOALS.items():
        with tempfile.TemporaryDirectory() as folder:
            run = scmsweep.run(
                data=loans(3000, random),
                label="bad",
                settings=settings,
                out=folder,
                cpus=1,
                quiet=True,
                quick=True,
            )
            model = run.select("goal" if settings else "certificate").model
        for size in sizes:
            found = Counter(a for _ in range(samples) for a in alarms(model, loans(size, random)))
            print(f"| {goal} | {size} | {' | '.join(str(found[a]) for a in ALARMS)} |", flush=True)
            most = max([most, *found.values()])
    raise SystemExit(int(most > samples / 20))


if __name__ == "__main__":
    main()
