from collections.abc import Sequence

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("evaluate", short_help="Count a model's errors on new labelled rows.")
@click.argument("model_file", metavar="MODEL.json")
@click.argument("file", metavar="FILE")
@options.assignments
@options.as_json
def command(model_file: str, file: str, assignments: Sequence[str], as_json: bool) -> None:
    """Show the confusion counts on FILE, and the test-set bound that they give."""
    from scmlearn.basics.wording import aligned, percent_above
    from scmlearn.certificates.promise import confidence
    from scmsweep.models.evaluation import evaluate
    from scmsweep.models.predictor import Predictor

    model = Predictor.load(model_file)
    reading = options.read_options(options.gather_settings(assignments=assignments))
    found = evaluate(model, file, reading)
    note(found.notices)
    if as_json:
        show_json(found)
        return
    classes = model.training.class_names
    confusion = [
        ("", f"says {classes.positive}", f"says {classes.negative}"),
        (f"is {classes.positive}", f"{found.true_positives:,}", f"{found.false_negatives:,}"),
        (f"is {classes.negative}", f"{found.false_positives:,}", f"{found.true_negatives:,}"),
    ]
    certificate = "not certified" if found.certificate is None else percent_above(found.certificate)
    lines = [
        *aligned(confusion),
        "",
        f"Errors: {found.errors:,} of {found.rows:,} ({found.error_rate:.1%}). Majority class: "
        f"{found.majority_errors / found.rows:.1%}. Certificate from training: {certificate}.",
    ]
    if found.test_bound is not None:
        lines.append(
            f"Test-set bound: at most {percent_above(found.test_bound)}, with "
            f"{confidence(found.delta)} confidence, if these rows had no part in making the model."
        )
    show(lines)
