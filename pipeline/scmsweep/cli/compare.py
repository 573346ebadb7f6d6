from typing import TYPE_CHECKING, Any

import click

from scmsweep.cli import options
from scmsweep.cli.interrupts import resumable
from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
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
@click.option(
    "--label",
    "labels",
    metavar="COL",
    multiple=True,
    help="The label column. Repeat it to make each of several a data set.",
)
@options.columns_beside_label
@click.option("--repeats", type=int, metavar="N", help="Splits of each data set. 10 by default.")
@click.option("--out", metavar="DIR", help="The folder or URI. By default one under comparisons/.")
@options.sweeping
def command(
    sweep_file: str | None,
    data: tuple[str, ...],
    data_dir: str | None,
    labels: tuple[str, ...],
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
        label = list(labels) if len(labels) > 1 else next(iter(labels), None)
        settings = options.gather_settings(sweep_file, label=label, **flags)
        if isinstance(settings.get("compare", {}), dict):
            own = {"compare.repeats": repeats, "compare.data_dir": data_dir}
            settings = merged(settings, nested(own))
        study, folder = Study.with_folder(settings, out, sweep_file, data or None)
        if dry_run:
            _show_plan(study, folder, study.placed(placement), as_json)
        else:
            by_class = any(dataset.labels for dataset in study.config.datasets)
            _show_results(study.run(folder, placement, Console()), by_class, as_json)


def _show_plan(study: "Study", folder: "Folder", placement: "Placement", as_json: bool) -> None:
    from scmsweep.comparison.remaining import estimate
    from scmsweep.text.console import Console

    remaining = study.survey(folder, placement, Console())
    if as_json:
        counts = {"tasks": study.tasks, "tasks_left": sum(map(len, remaining))}
        show_json({"comparison": folder.shown, **counts, **vars(estimate(remaining, placement))})
    else:
        show([study.outline(remaining, folder, placement)])


def _show_results(comparison: "Comparison", by_class: bool, as_json: bool) -> None:
    from scmsweep.comparison.overview import overview
    from scmsweep.text.commands import command

    if as_json:
        tables = {"summary": comparison.summary(), "differences": comparison.differences()}
        records = {name: table.to_dict("records") for name, table in tables.items()}
        show_json({"comparison": comparison.path, **records})
    else:
        show([*overview(comparison, by_class), f"Next: {command('report', comparison.path)}"])
