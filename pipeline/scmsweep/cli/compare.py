from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from scmsweep.cli import options
from scmsweep.cli.interrupts import resumable
from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
    import pandas as pd

    from scmsweep.comparison.results import Comparison
    from scmsweep.comparison.study import Study
    from scmsweep.execution.jobs import Placement
    from scmsweep.storage.folder import Folder


@click.command("compare", short_help="Compare selectors and baselines over data sets and splits.")
@click.argument("sweep_file", metavar="[SWEEP.toml]", required=False)
@click.option(
    "--data", metavar="FILE", multiple=True, help="A table, in place of [[datasets]]. Repeatable."
)
@click.option(
    "--data-dir", metavar="DIR", help="Find the files of [[datasets]] by name, here or below."
)
@options.columns
@click.option("--repeats", type=int, metavar="N", help="Splits of each data set. 10 by default.")
@click.option("--out", metavar="DIR", help="The folder or URI. By default one under comparisons/.")
@options.sweeping
def command(
    sweep_file: str | None,
    data: tuple[str, ...],
    data_dir: str | None,
    repeats: int | None,
    out: str | None,
    cpus: int | None,
    address: str | None,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Sweep each data set on repeated random splits, and compare the selectors' winners with one
    another, and with baselines such as an SVM.

    Running it again resumes it. Finished runs are reused when you add a data set, a repeat or a
    selector, as with --set 'compare.selectors=["bound", "cv", "cv-1se"]'. For learning curves,
    give --set 'compare.train_rows=[50, 100, 200]'.
    """
    with resumable():
        from scmsweep.comparison.study import Study
        from scmsweep.configuration.settings import merged, nested
        from scmsweep.execution.jobs import Placement
        from scmsweep.text.console import Console

        placement = Placement(cpus, address)
        settings = options.gather_settings(sweep_file, **flags)
        if isinstance(settings.get("compare", {}), dict):
            own = {"compare.repeats": repeats, "compare.data_dir": data_dir}
            settings = merged(settings, nested(own))
        study, folder = Study.with_folder(settings, out, sweep_file, data or None)
        if dry_run:
            _show_plan(study, folder, placement, as_json)
        else:
            _show_results(study.run(folder, placement, Console()), as_json)


def _show_plan(study: "Study", folder: "Folder", placement: "Placement", as_json: bool) -> None:
    from scmsweep.comparison.remaining import estimate
    from scmsweep.text.console import Console

    remaining = study.survey(folder, placement, Console())
    if as_json:
        counts = {"tasks": study.tasks, "tasks_left": sum(map(len, remaining))}
        show_json({"comparison": folder.shown, **counts, **vars(estimate(remaining, placement))})
    else:
        show([study.outline(remaining, folder, placement)])


def _show_results(comparison: "Comparison", as_json: bool) -> None:
    from scmsweep.comparison.exports import as_text
    from scmsweep.comparison.methods import ALL_DATASETS, of_single_learners
    from scmsweep.comparison.results import RESULTS
    from scmsweep.results.summary import command

    summary, differences = comparison.summary(), comparison.differences()
    if as_json:
        tables = {"summary": summary, "differences": differences}
        records = {name: table.to_dict("records") for name, table in tables.items()}
        show_json({"comparison": comparison.path, **records})
        return
    single = of_single_learners(summary["method"])
    lines = ["", "Means over the splits:", *as_text(summary[~single]).splitlines(), ""]
    if len(last := summary[single & (summary["dataset"] == summary["dataset"].iloc[-1])]):
        lines += ["Each learner's winners:", *as_text(last).splitlines(), ""]
    lines += [line for caveat in _caveats(comparison.results) for line in (caveat, "")]
    if (overall := differences["dataset"] == ALL_DATASETS).any():
        differences = differences[overall]
    if len(differences):
        heading = "Test error less the baseline's (below 0 is better), with a 95% interval:"
        if differences["low"].isna().all():
            heading = (
                "Test error less the baseline's (below 0 is better). An interval needs 2 or more "
                "random splits:"
            )
        lines += [heading, *as_text(differences).splitlines(), ""]
    show(
        [
            *lines,
            f"{comparison.path} holds {RESULTS}, and each data set's summary and differences as "
            ".csv, .md and .tex.",
            f"Next: {command('report', comparison.path)}",
        ]
    )


def _caveats(results: "pd.DataFrame") -> Iterator[str]:
    for_goal = results["goal_bound"].notna()
    if for_goal.any():
        yield "Only the selector goal pursues the goal. Its overall error is not certified."
    if (results["winner"].notna() & results["certificate"].isna() & ~for_goal).any():
        yield (
            'With scaling "train" or data.columns_from_rows, classifiers on all the rows are not '
            "certified."
        )
