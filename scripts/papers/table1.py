"""Table 1 of Laviolette, Marchand and Shah, with our means over random splits beside its figures.

DIR holds breastw.csv, bupa.csv and so on; docs/papers.md says how they are prepared. The output is
Markdown. Running the same command again resumes it.
"""

from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd
from tabulate import tabulate

import scmsweep
from scmsweep.cli.interrupts import resumable
from scmsweep.comparison.exports import as_markdown
from scmsweep.comparison.methods import ALL_DATASETS, BEST, with_methods
from scmsweep.configuration.settings import merged, nested, parse_assignments
from scmsweep.text.escaping import for_terminal

SWEEP_FILE = Path(__file__).parents[2] / "conf" / "table1.toml"
METHODS = {
    "svm-cv": "SVM",
    "scm1/cv": "SCM1-cv",
    "scm1/bound": "SCM1-b",
    "scm2/cv": "SCM2-cv",
    "scm2/bound": "SCM2-b",
}
SCMS = list(METHODS)[1:]
# The paper's columns as (method, column of the results, heading), and its figures in that order.
COLUMNS = [
    ("svm-cv", "train_rows", "train"),
    ("svm-cv", "test_rows", "test"),
    ("svm-cv", "C", "SVM C"),
    ("svm-cv", "gamma", "SVM γ"),
    ("svm-cv", "size", "SVs"),
    ("svm-cv", "test_errors", "SVM"),
    *(
        (method, column, f"{METHODS[method]} {heading}".strip())
        for method in SCMS
        for column, heading in (("size", "b"), ("l_star", "l\\*"), ("test_errors", ""))
        if column != "l_star" or method.startswith("scm2")
    ),
]
PAPER = {
    "breastw": (343, 340, 1, 0.1, 38, 15, 2, 11, 1, 12, 1, 3, 12, 1, 1, 12),
    "bupa": (170, 175, 2, 3.0, 169, 66, 2, 71, 2, 70, 2, 7, 69, 11, 7, 67),
    "credit": (353, 300, 100, 0.25, 282, 51, 12, 65, 1, 57, 11, 6, 49, 8, 5, 46),
    "haberman": (144, 150, 2, 0.5, 81, 39, 2, 41, 1, 39, 8, 2, 36, 2, 2, 37),
    "pima": (400, 368, 0.5, 0.02, 241, 96, 1, 108, 1, 105, 4, 1, 107, 13, 5, 103),
    "usvotes": (235, 200, 1, 0.02, 53, 13, 8, 26, 3, 19, 7, 3, 19, 4, 2, 15),
    "heart": (150, 147, 1, 3.0, 64, 26, 1, 28, 1, 23, 1, 2, 24, 1, 2, 23),
    "glass": (107, 107, 10, 3.0, 51, 29, 4, 20, 4, 19, 7, 6, 19, 3, 5, 18),
}
# The pairs of which the paper says that the first is as good or better.
CLAIMS = [
    ("scm1/bound", "scm1/cv"),
    ("scm2/bound", "scm2/cv"),
    ("scm2/cv", "scm1/cv"),
    ("scm2/bound", "scm1/bound"),
    *((method, "svm-cv") for method in SCMS),
]


def markdown(rows: list[list[str]], headings: list[str]) -> str:
    sides = ["left", *["right"] * (len(headings) - 1)]
    return tabulate(rows, headings, "pipe", disable_numparse=True, colalign=sides)


def beside_the_paper(results: pd.DataFrame, columns: set[str], totals: bool) -> str:
    """Each cell is our figure, and then the paper's in brackets."""
    shown = [(i, *column) for i, column in enumerate(COLUMNS) if column[1] in columns]
    datasets = {name: [name] for name in PAPER} | ({"total": list(PAPER)} if totals else {})
    rows = []
    for title, names in datasets.items():
        cells = [title]
        for position, method, column, _ in shown:
            chosen = results[results["dataset"].isin(names) & (results["method"] == method)]
            ours = _over_splits(chosen.groupby("repeat")[column].sum(), column, len(names) > 1)
            cells.append(f"{ours} ({sum(PAPER[name][position] for name in names):g})")
        rows.append(cells)
    return markdown(rows, ["data set", *(heading for *_, heading in shown)])


def _over_splits(values: "pd.Series[float]", column: str, with_spread: bool) -> str:
    if column in ("C", "gamma", "l_star", "train_rows", "test_rows"):
        return f"{values.quantile(0.5, interpolation='lower'):g}"
    spread = f" ± {values.std():.0f}" if with_spread and len(values) > 1 else ""
    return f"{values.mean():.1f}{spread if column == 'test_errors' else ''}"


def bound_ratios(results: pd.DataFrame) -> str:
    """The bound is Eq. 6, by which the paper selects."""
    rows = results[results["method"].isin(["scm1/bound", "scm2/bound"])]
    table = []
    for name, splits in [*rows.groupby("dataset", sort=False), ("all", rows)]:
        cells = [str(name)]
        for _, own in splits.groupby("method"):
            bound, error = own["bound"], own["error_rate"]
            cells += [
                f"{bound.mean():.3f}",
                f"{(bound / error).median():.1f}",
                f"{(bound <= 3 * error).sum()} of {len(own)}",
            ]
        table.append(cells)
    headings = [f"SCM{n}-b {what}" for n in (1, 2) for what in ("bound", "ratio", "within 3")]
    return markdown(table, ["data set", *headings])


def claimed_differences(comparison: scmsweep.Comparison) -> str:
    parts = [
        comparison.differences(baseline).query(f"method == {method!r}")
        for method, baseline in CLAIMS
    ]
    table = pd.concat(parts)
    return as_markdown(table[table["dataset"] == ALL_DATASETS].drop(columns="dataset"))


def totals(results: pd.DataFrame) -> str:
    """A dash stands for a method that has no certificate."""
    rows = []
    for method, own in results.groupby("method", sort=False):
        sums = own[["test_errors", "certificate", "size", "cpu_seconds"]].sum(skipna=False)
        errors, certificate, size, seconds = sums / own["repeat"].nunique()
        certified = "–" if pd.isna(certificate) else f"{certificate:.2f}"
        rows.append([str(method), f"{errors:.1f}", certified, f"{size:.1f}", f"{seconds:.1f}"])
    return markdown(rows, ["method", "test errors", "certificates", "size", "CPU s"])


def sections(comparison: scmsweep.Comparison) -> Iterator[str]:
    results = with_methods(comparison.results[comparison.results["learner"] != BEST])
    yield "Test errors: our mean (the paper's). ± is the standard deviation of one split's total."
    yield beside_the_paper(results, {"train_rows", "test_rows", "test_errors"}, totals=True)
    yield "Support vectors and balls: our mean (the paper's)."
    yield beside_the_paper(results, {"size"}, totals=True)
    yield "Chosen parameters: our median (the paper's)."
    yield beside_the_paper(results, {"C", "gamma", "l_star"}, totals=False)
    yield "The mean bound, its median ratio to the test error, and the splits where that is ≤ 3."
    yield bound_ratios(results)
    yield "Differences in test error rate, averaged over the data sets, with 95% intervals."
    yield claimed_differences(comparison)
    yield "Sums over the data sets, for one split."
    yield totals(results)


@click.command(help=__doc__)
@click.option("--data-dir", metavar="DIR", type=Path, help="By default data/ in the checkout.")
@click.option(
    "--scaling",
    type=click.Choice(["train", "reference"]),
    default="train",
    show_default=True,
    help="Only reference is certified.",
)
@click.option("--repeats", default=10, show_default=True, help="Splits of each data set.")
@click.option("--set", "assignments", multiple=True, metavar="KEY=TOML", help="Override a setting.")
@click.option("--out", metavar="DIR", help="By default comparisons/table1-SCALING.")
@click.option("--cpus", type=int, metavar="N", help="Cores to use. All allowed, by default.")
@click.option("--address", metavar="HOST:PORT", help="Use this running Ray cluster.")
def main(
    data_dir: Path | None,
    scaling: str,
    repeats: int,
    assignments: tuple[str, ...],
    out: str | None,
    cpus: int | None,
    address: str | None,
) -> None:
    try:
        with resumable():
            comparison = scmsweep.compare(
                SWEEP_FILE,
                repeats=repeats,
                settings=merged(
                    nested({"data.scaling": scaling, "compare.data_dir": data_dir}),
                    parse_assignments(assignments),
                ),
                out=out or f"comparisons/table1-{scaling}",
                cpus=cpus,
                address=address,
            )
        click.echo("\n\n".join(sections(comparison)))
    except scmsweep.SweepError as error:
        click.echo(f"error: {for_terminal(str(error))}", err=True)
        raise SystemExit(error.exit_status) from None


if __name__ == "__main__":
    main()
