"""The `verify` command."""

import sys

import click

from scmsweep.cli import options
from scmsweep.cli.output import show, show_json


@click.command("verify", short_help="Recompute a model's certificate from its training file.")
@click.argument("model_file", metavar="MODEL.json")
@click.argument("file", metavar="FILE")
@click.option("--labels", metavar="FILE", help="The file of labels, if training had one.")
@options.as_json
def command(model_file: str, file: str, labels: str | None, as_json: bool) -> None:
    """Rebuild the classifier from FILE, count its errors, and recompute its certificate.

    The exit status is 0 if all agrees, and 1 if not.
    """
    from scmlearn.basics.wording import percent_above
    from scmsweep.models.model_file import read_model_file
    from scmsweep.models.verification import verify

    found = verify(model_file, file, labels)
    if as_json:
        show_json(found)
    elif found.verified:
        result = "the model is what it says, but it is not certified"
        if found.certificate is not None:
            result = f"the certificate of {percent_above(found.certificate)} holds"
        elif read_model_file(model_file)[0].goal_bound is not None:
            result = "the promise about its goal holds"
        checked, trusted = (
            [f"  {line}" for line in part] for part in (found.checked, found.trusted)
        )
        show(
            [
                "Checked:",
                *checked,
                "Taken on trust:",
                *trusted,
                found.promise or "",
                f"Verified: {result}.",
            ]
        )
    else:
        show([f"NOT verified: {found.difference}."])
    sys.exit(0 if found.verified else 1)
