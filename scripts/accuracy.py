"""The accuracy suite of conf/suite.toml, with each data set beside its peers. Output is Markdown.

DIR holds the data sets, at any depth. Running the same command again resumes it. The folder keeps
what an earlier version of a learner found, so give a new --out after changing one.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import pandas as pd

import scmsweep
from scmlearn.learners import LEARNERS
from scmsweep.cli.interrupts import resumable
from scmsweep.comparison.exports import as_markdown
from scmsweep.comparison.goals import goal_of
from scmsweep.comparison.methods import BASELINE, BEST, of_single_learners
from scmsweep.configuration.settings import merged, nested, parse_assignments, read_sweep_file
from scmsweep.text.escaping import for_terminal

SWEEP_FILE = Path(__file__).parent.parent / "conf" / "suite.toml"
MULTICLASS = ["dermatology", "iris", "methods", "nursery", "segment", "thyroid"]
MEASURES = {"error_rate": ".1%", "certificate": ".1%", "size": ",.1f"}
# The sets on which goals are measured, and their test rows: all but min(¾ of them, 3,000).
FOR_GOALS = {
    "pima": 192,
    "german": 250,
    "euthyroid": 791,
    "adult": 5000,
    "abalone": 1177,
    "masses": 241,
    "heart": 75,
}
QUICK_GOAL = {
    "sweep.folds": 0,
    "compare.repeats": 10,
    "compare.selectors": ["goal"],
    "compare.baselines": [],
}


def suite(multiclass: bool, goal: bool, only: str | None) -> dict[str, Any]:
    settings = read_sweep_file(SWEEP_FILE)
    if goal:
        learners = [name for name, learner in LEARNERS.items() if learner.traits.scores_finely]
        settings = merged(settings, nested(QUICK_GOAL | {"sweep.learners": learners or None}))
        settings["datasets"] = [{"path": f"{n}.csv", "test_rows": t} for n, t in FOR_GOALS.items()]
    if multiclass:
        settings["datasets"] = [{"path": f"{name}.csv"} for name in MULTICLASS]
    if only:
        listed = {Path(dataset["path"]).stem: dataset for dataset in settings["datasets"]}
        settings["datasets"] = [listed.get(n, {"path": f"{n}.csv"}) for n in only.split(",")]
    return settings


def our_means(results: pd.DataFrame) -> pd.DataFrame:
    """The leading selector's overall winner and the baselines, on each data set."""
    baselines = results[results["selector"] == BASELINE]
    rows = pd.concat([leading(results).assign(learner="scmsweep"), baselines])
    rows = rows.assign(method=rows["learner"], error_rate=rows["test_errors"] / rows["test_rows"])
    means: pd.DataFrame = rows.groupby(["dataset", "method"], sort=False)[list(MEASURES)].mean()
    return means.reset_index()


def leading(results: pd.DataFrame) -> pd.DataFrame:
    first = results["selector"].iloc[0]
    rows: pd.DataFrame = results[(results["learner"] == BEST) & (results["selector"] == first)]
    return rows


def peers_means(file: Path, datasets: "pd.Series[str]") -> pd.DataFrame:
    peers = pd.read_csv(file).rename(columns={"data": "dataset", "test_error": "error_rate"})
    return peers[peers["dataset"].isin(datasets)].assign(method=lambda t: "peer " + t["method"])


def side_by_side(means: pd.DataFrame, measure: str) -> str:
    table = means.pivot(index="dataset", columns="method", values=measure)
    table = table.loc[means["dataset"].unique(), means["method"].unique()]
    table.loc["mean"] = table.mean(skipna=False)
    return str(table.to_markdown(floatfmt=MEASURES[measure]))


def wins(results: pd.DataFrame) -> str:
    counts = leading(results)["winner"].value_counts()
    return ", ".join(f"{learner} {count}" for learner, count in counts.items())


def sections(comparison: scmsweep.Comparison, peers: Path | None) -> Iterator[str]:
    results, summary = comparison.results, comparison.summary()
    yield f"scmsweep is the winner by `{results['selector'].iloc[0]}`: {wins(results)}."
    if goal_of(results):
        yield as_markdown(summary[~of_single_learners(summary["method"])])
    else:
        means = our_means(results)
        if peers:
            means = pd.concat([means, peers_means(peers, means["dataset"])])
        for measure in MEASURES:
            yield f"{measure}\n\n{side_by_side(means, measure)}"
    overall = summary[summary["dataset"] == summary["dataset"].iloc[-1]]
    yield f"Every method\n\n{as_markdown(overall)}"


@click.command(help=__doc__)
@click.option("--data-dir", required=True, metavar="DIR")
@click.option(
    "--peers",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file with the columns method, data, test_error, certificate and size.",
)
@click.option("--multiclass", is_flag=True, help="The six sets with more than two classes.")
@click.option("--min-sensitivity", type=float, help="Measure this goal, on seven of the sets.")
@click.option("--false-negative-cost", type=float, help="Measure this goal, on the same sets.")
@click.option("--only", metavar="A,B", help="Only these data sets, from the suite or not.")
@click.option("--first-seed", default=0, show_default=True)
@click.option("--seeds", type=int, help="How many: 3 by default, and 10 for a goal.")
@click.option("--learners", metavar="A,B", help="By default, all.")
@click.option("--no-baselines", is_flag=True, help="Train only scmsweep's own learners.")
@click.option("--set", "assignments", multiple=True, metavar="KEY=TOML", help="Override a setting.")
@click.option("--out", metavar="DIR", help="By default one under comparisons/.")
@click.option("--cpus", type=int, metavar="N", help="Cores to use. All allowed, by default.")
def main(**given: Any) -> None:
    goal = nested({f"goal.{key}": given[key] for key in ("min_sensitivity", "false_negative_cost")})
    flags = {
        "compare.data_dir": given["data_dir"],
        "compare.repeats": given["seeds"],
        "compare.baselines": [] if given["no_baselines"] else None,
        "sweep.seed": given["first_seed"],
        "sweep.learners": given["learners"] and given["learners"].split(","),
    }
    try:
        settings = merged(
            suite(given["multiclass"], bool(goal), given["only"]),
            goal,
            nested(flags),
            parse_assignments(given["assignments"]),
        )
        with resumable():
            comparison = scmsweep.compare(settings=settings, out=given["out"], cpus=given["cpus"])
    except scmsweep.SweepError as error:
        click.echo(f"error: {for_terminal(str(error))}", err=True)
        raise SystemExit(error.exit_status) from None
    click.echo("\n\n".join(sections(comparison, given["peers"])))


if __name__ == "__main__":
    main()
