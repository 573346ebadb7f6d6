import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("select", short_help="Choose a classifier from a run, and save it as a model.")
@click.argument("folder", metavar="RUN")
@click.option(
    "--by",
    metavar="SELECTOR",
    help="certificate, goal, risk, bound[:NAME], first-rise[:NAME], balanced, cv, cv-1se or "
    "module:function. By default bound, or in a quick run the one that it showed.",
)
@click.option("--learner", metavar="NAME", help="Choose among this learner's classifiers only.")
@click.option("--model", "model_file", metavar="OUT.json", help="Save the winner.")
@click.option("--cutoff", type=int, metavar="T", help="Use this one of a risk score's cut-offs.")
@click.option("--equivalents", metavar="OUT.csv", help="Save all the columns that could stand in.")
@click.option("--per-class", is_flag=True, help="Certify each class's error rate too.")
@click.option("--partial", is_flag=True, help="Choose among what an incomplete run has finished.")
@options.as_json
def command(
    folder: str,
    by: str | None,
    learner: str | None,
    model_file: str | None,
    cutoff: int | None,
    equivalents: str | None,
    per_class: bool,
    partial: bool,
    as_json: bool,
) -> None:
    """Choose each learner's winner, and the best of them. Nothing is trained again."""
    from scmlearn.basics.wording import counted
    from scmsweep.results import summary
    from scmsweep.results.run import open_run
    from scmsweep.results.shown import default_selector
    from scmsweep.text.commands import command as command_line

    run = open_run(folder)
    by, shown = default_selector(run, partial, cutoff) if by is None else (by, by)
    selection = run.select(by, learner=learner, per_class=per_class, partial=partial, cutoff=cutoff)
    note(selection.notices)
    if shown != by:
        note([f"this is the choice by {by}. For the one that `run` showed, add `--by {shown}`."])
    if model_file is not None:
        selection.model.save(model_file)
        note([summary.saved(model_file, selection.model._predictor.file.rows_held)])
    if equivalents is not None:
        count = counted(selection.save_equivalents(equivalents), "equivalent")
        note([f"saved {equivalents}, with {count}."])
    if as_json:
        show_json(selection)
        return
    table = summary.winners_table([selection], run._store)
    heading = f"Best by {selection.by}: {selection.best['learner']}"
    show([*table, "", *summary.shown_model(selection, heading, in_full=True)])
    if model_file is not None:
        show([f"Next: {command_line('predict', model_file, 'FILE')}"])
    if run._store.manifest.terms.goal is not None and selection.best.get("goal_bound") is None:
        saving = [] if model_file is None else ["--model", model_file]
        again = command_line("select", run.path, *["--partial"] * partial, "--by", "goal", *saving)
        show([f"This is not the goal's model, and need not meet the goal. For that one: {again}"])
