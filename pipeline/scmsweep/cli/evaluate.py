"""The `evaluate` command."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json

if TYPE_CHECKING:
    from scmsweep.models.evaluation import Errors, Evaluation


@click.command("evaluate", short_help="Count a model's errors on new labelled rows.")
@click.argument("model_file", metavar="MODEL")
@click.argument("file", metavar="FILE")
@click.option("--labels", metavar="FILE", help="The file of labels, if FILE has none.")
@options.assignments
@options.as_json
def command(
    model_file: str, file: str, labels: str | None, assignments: Sequence[str], as_json: bool
) -> None:
    """Show the confusion counts on FILE, and the test-set bound that they give.

    FILE needs only the label and the columns that the model uses.
    """
    from scmsweep.models.evaluation import evaluate
    from scmsweep.results.opening import open_predictor

    model = open_predictor(model_file)
    reading = options.read_options(options.gather_settings(assignments=assignments))
    found = evaluate(model, file, reading.model_copy(update={"labels": labels or reading.labels}))
    note(found.notices)
    if as_json:
        show_json(found)
    else:
        promised = ["From training:", *model.cautions(), *model.file.promise.lines()]
        promised += [f"On these rows its claim ({c.kind}) is {c.verdict}." for c in found.claims]
        show([*_confusion(found), "", *_figures(found), "", *promised])


def _confusion(found: "Evaluation") -> list[str]:
    from scmlearn.basics.wording import aligned

    names = found.classes
    order = (1, 0) if len(names) == 2 else range(len(names))
    counts = [(f"is {names[i]}", *(f"{found.confusion[i][j]:,}" for j in order)) for i in order]
    return aligned([("", *(f"says {names[j]}" for j in order)), *counts])


def _figures(found: "Evaluation") -> Iterator[str]:
    from scmlearn.basics.wording import percent_above
    from scmlearn.claims.promise import confidence
    from scmsweep.text.phrases import quoted

    taken = "" if found.group is None else f" on one random row of each {quoted(found.group)}"
    unseen = f", of which {found.unseen_labels:,} with a new label" if found.unseen_labels else ""
    yield (
        f"Errors{taken}: {_errors(found)}{unseen}. "
        f"Majority class: {found.majority_errors / found.rows:.1%}."
    )
    figures = [
        ("Sensitivity", found.sensitivity, ".1%"),
        ("Specificity", found.specificity, ".1%"),
        ("Mean cost of a row", found.mean_cost, ".3g"),
    ]
    if known := [f"{name}: {value:{form}}." for name, value, form in figures if value is not None]:
        yield " ".join(known)
    if found.test_bound is not None:
        yield (
            f"Test-set bound on the error{taken}: at most {percent_above(found.test_bound)}, with "
            f"{confidence(found.delta)} confidence, if these {'groups' if taken else 'rows'} had "
            "no part in making the model."
        )
    if taken:
        yield f"Errors on all rows, which no bound covers: {_errors(found.all_rows)}."


def _errors(counts: "Errors") -> str:
    return f"{counts.errors:,} of {counts.rows:,} ({counts.error_rate:.1%})"
