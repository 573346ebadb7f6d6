"""Test errors, certificates and sizes of each learner's winner on the SCM paper's eight data sets.

DIR holds breastw.csv, bupa.csv and so on: numeric features, and a last column `label` of 1 or 0.
Every setting is the default. Each figure is a mean over the splits.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd
from tabulate import tabulate
from tqdm import tqdm

from scmlearn.data.rows import RawRows
from scmlearn.data.splits import Draw, chosen
from scmlearn.learners import LEARNERS
from scmlearn.learners.protocol import Row
from scmlearn.search.in_memory import MemorySweep
from scmlearn.search.problem import Examples, Protocol, prepare
from scmlearn.search.selectors import ByBound

# Laviolette, Marchand and Shah, Table 1.
TEST_ROWS = {
    "breastw": 340,
    "bupa": 175,
    "credit": 300,
    "glass": 107,
    "haberman": 150,
    "heart": 147,
    "pima": 368,
    "usvotes": 200,
}
FIGURES = ["test_errors", "certificate", "size"]
OVERALL = "lowest certificate"


def split(frame: pd.DataFrame, test_rows: int, seed: int) -> Examples:
    features = frame.drop(columns="label")
    raw = RawRows.from_columns({name: features[name].to_numpy() for name in features.columns})
    test = chosen(len(frame), test_rows, seed, Draw.TEST)
    return Examples(raw, frame["label"].to_numpy() == 1, test, np.arange(len(frame)))


def winners(examples: Examples, names: Sequence[str], seed: int) -> dict[str, Row]:
    """One run of these learners, which share δ."""
    learners = [LEARNERS[name](LEARNERS[name].settings_type()) for name in names]
    problem = prepare(examples, learners, Protocol(seed=seed))
    choice = MemorySweep(problem, learners).select(ByBound())
    assert choice is not None
    return dict(choice.winners)


def measure(data_dir: Path, seeds: range) -> Iterator[dict[str, object]]:
    for name, test_rows in TEST_ROWS.items():
        frame = pd.read_csv(data_dir / f"{name}.csv")
        for seed in tqdm(seeds, name, leave=False, disable=None):
            examples = split(frame, test_rows, seed)
            rows = winners(examples, list(LEARNERS), seed)
            rows[OVERALL] = min(rows.values(), key=lambda row: (row["certificate"], row["size"]))
            rows["ivm in a run of its own"] = winners(examples, ["ivm"], seed)["ivm"]
            for method, row in rows.items():
                figures = {figure: row[figure] for figure in ["learner", *FIGURES]}
                yield {"data": name, "seed": seed, "method": method, **figures}


def totals(results: pd.DataFrame) -> str:
    per_split = results.groupby(["method", "seed"], sort=False)[FIGURES].sum()
    by_method = per_split.groupby("method", sort=False)
    mean, error = by_method.mean(), by_method.sem()
    rows = [
        (
            method,
            f"{mean['test_errors'][method]:.1f} ± {error['test_errors'][method]:.1f}",
            f"{mean['certificate'][method]:.3f} ± {error['certificate'][method]:.3f}",
            f"{mean['size'][method] / len(TEST_ROWS):.1f}",
        )
        for method in mean.index
    ]
    headers = ["Winner", "Test errors", "Sum of certificates", "Mean size"]
    return tabulate(rows, headers, "github", disable_numparse=True)


def overall_by_data_set(results: pd.DataFrame) -> str:
    rows = [
        (
            name,
            f"{runs['test_errors'].mean() / TEST_ROWS[str(name)]:.3f}",
            f"{runs['certificate'].mean():.3f}",
            f"{runs['size'].mean():.1f}",
            ", ".join(f"{who} {wins}" for who, wins in runs["learner"].value_counts().items()),
        )
        for name, runs in results[results["method"] == OVERALL].groupby("data")
    ]
    headers = ["Data", "Test error rate", "Certificate", "Size", "Splits won"]
    return tabulate(rows, headers, "github", disable_numparse=True)


@click.command(help=__doc__)
@click.option(
    "--data-dir",
    required=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--first-seed", default=0, show_default=True, type=click.IntRange(0))
@click.option("--splits", default=10, show_default=True, type=click.IntRange(2))
def main(data_dir: Path, first_seed: int, splits: int) -> None:
    if missing := [name for name in TEST_ROWS if not (data_dir / f"{name}.csv").is_file()]:
        raise click.UsageError(f"{data_dir} has no {missing[0]}.csv")
    seeds = range(first_seed, first_seed + splits)
    results = pd.DataFrame(measure(data_dir, seeds))
    click.echo(
        f"Seeds {seeds[0]} to {seeds[-1]}, with {sum(TEST_ROWS.values()):,} test rows a split. "
        f"± is the standard error over splits.\n\n{totals(results)}\n\n"
        f"The {OVERALL}, by data set:\n\n{overall_by_data_set(results)}"
    )


if __name__ == "__main__":
    main()
