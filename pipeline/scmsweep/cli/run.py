from typing import TYPE_CHECKING, Any

import click

from scmsweep.cli import options
from scmsweep.cli.draft import show_draft
from scmsweep.cli.interrupts import resumable
from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
    from scmsweep.execution.jobs import Placement
    from scmsweep.results.run import Run
    from scmsweep.storage.folder import Folder
    from scmsweep.sweeping.sweep import Sweep


@click.command("run", short_help="Find the best small model for a table, and show it.")
@click.argument("sweep_file", metavar="[SWEEP.toml]", required=False)
@click.option("--data", metavar="FILE", help="The table. Without one, a built-in example is swept.")
@options.columns
@click.option("--out", metavar="RUN", help="The run folder or URI. By default one under runs/.")
@click.option("--quick", is_flag=True, help="Train only what the shown model needs.")
@click.option(
    "--draft",
    is_flag=True,
    help="Write a risk score to edit, and keep half the rows to certify it.",
)
@options.sweeping
def command(
    sweep_file: str | None,
    data: str | None,
    out: str | None,
    quick: bool,
    draft: bool,
    cpus: int | None,
    address: str | None,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Try many small models on a table, and show the best one with what it promises.

    Running the same command again resumes a sweep that was cut short.
    """
    with resumable():
        from scmsweep.configuration.settings import merged
        from scmsweep.execution.jobs import Placement
        from scmsweep.results.run import Run
        from scmsweep.sweeping.sweep import Sweep
        from scmsweep.text.console import Console

        placement = Placement(cpus, address)
        settings, console = options.gather_settings(sweep_file, **flags), Console()
        settings = merged(settings, {"sweep": {"quick": True}} if quick else {})
        if draft:
            show_draft(settings, out, data, console, dry_run, as_json)
            return
        sweep, folder = Sweep.with_folder(settings, out, data, console=console)
        if dry_run:
            _show_plan(sweep, folder, placement, as_json)
        else:
            _show_winners(Run(sweep.run(folder, placement, console)), as_json)


def _show_plan(sweep: "Sweep", folder: "Folder", placement: "Placement", as_json: bool) -> None:
    from tabulate import tabulate

    from scmsweep.execution.resources import in_gib
    from scmsweep.text.console import Console, duration

    for line in sweep.prepared.remarks:
        Console().say(line)
    left = sweep.unfinished(folder)
    sweep.require_memory(placement, left)
    learners = {}
    for name in sweep.config.sweep.learners:
        tasks = [task for task in sweep.manifest.tasks if task.learner == name]
        learners[name] = {
            "table_rows": sum(task.rows for task in tasks),
            "tasks": len(tasks),
            "cpu_seconds": sum(task.seconds for task in tasks),
            "task_memory": max(task.memory for task in tasks),
        }
    if as_json:
        totals = {
            key: sum(row[key] for row in learners.values()) for key in ("table_rows", "tasks")
        }
        plan = {"run": folder.shown, **totals, "tasks_left": len(left)}
        show_json({**plan, **vars(sweep.estimate(left, placement)), "learners": learners})
        return
    rows = [
        (
            name,
            f"{rows:,}" if rows else "on halves",
            f"{tasks:,}",
            duration(seconds),
            in_gib(memory),
        )
        for name, figures in learners.items()
        for rows, tasks, seconds, memory in [figures.values()]
    ]
    headers = ["learner", "classifiers", "tasks", "CPU time", "memory of a task"]
    table = tabulate(rows, headers, disable_numparse=True, colalign=["left", *["right"] * 4])
    show([*table.splitlines(), "", sweep.outline(left, folder, placement)])


def _show_winners(run: "Run", as_json: bool) -> None:
    from scmsweep.results.answer import answer
    from scmsweep.results.shown import usual_selections

    selections = usual_selections(run)
    if as_json:
        show_json(
            {
                "run": run.path,
                "shown": selections[0].by,
                "selections": {each.by: each for each in selections},
            }
        )
    else:
        show(answer(selections))
