import click
from click.core import ParameterSource

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("select", short_help="Choose a classifier from a run, and save it as a model.")
@click.argument("folder", metavar="RUN")
@click.option(
    "--by",
    default="bound",
    metavar="SELECTOR",
    show_default=True,
    help="certificate, goal, risk, bound[:NAME], first-rise[:NAME], balanced, cv, cv-1se or "
    "module:function.",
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
    by: str,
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
    from scmsweep.results.shown import shown_selection

    run = open_run(folder)
    by_default = click.get_current_context().get_parameter_source("by") is ParameterSource.DEFAULT
    if by_default and cutoff is not None:  # only a risk score has cut-offs
        by, by_default = "risk", False
    if by_default and run._store.config.sweep.quick:  # which has nothing to choose by bound
        by, by_default = shown_selection(run, partial=partial).by, False
    selection = run.select(by, learner=learner, per_class=per_class, partial=partial, cutoff=cutoff)
    note(selection.notices)
    if by_default and (first := shown_selection(run, partial=partial).by) != by:
        note([f"this is the choice by {by}. For the one that `run` showed, add `--by {first}`."])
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
        show([f"Next: {summary.command('predict', model_file, 'FILE')}"])
    if run._store.manifest.terms.goal is not None and selection.best.get("goal_bound") is None:
        saving = [] if model_file is None else ["--model", model_file]
        command = summary.command("select", run.path, "--by", "goal", *saving)
        show([f"This is not the goal's model, and need not meet the goal. For that one: {command}"])
