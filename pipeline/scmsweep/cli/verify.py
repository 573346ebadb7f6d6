"""The `verify` command."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from scmsweep.cli import options
from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
    from scmsweep.models.verification import Verification


@click.command("verify", short_help="Recompute a model's certificate from its training file.")
@click.argument("model_file", metavar="MODEL")
@click.argument("file", metavar="FILE")
@click.option("--labels", metavar="FILE", help="The file of labels, if training had one.")
@click.option(
    "--recount-only", is_flag=True, help="Do not train a half's model again, but trust its search."
)
@click.option(
    "--learners",
    metavar="MODULE:CLASS",
    multiple=True,
    help="The code of the model's learner, if that is from outside scmsweep.",
)
@options.as_json
def command(
    model_file: str,
    file: str,
    labels: str | None,
    recount_only: bool,
    learners: tuple[str, ...],
    as_json: bool,
) -> None:
    """Count the model's errors on FILE again, recompute its claims, and then train it again.

    The exit status is 0 if all agrees, and 1 if not.
    """
    from scmsweep.models.verification import verify
    from scmsweep.results.opening import stored_model

    found = verify(stored_model(model_file), file, labels, recount_only, learners)
    if as_json:
        show_json(found)
    else:
        show([*_verified(found)] if found.verified else [f"NOT verified: {found.difference}."])
    sys.exit(0 if found.verified else 1)


def _verified(found: "Verification") -> Iterator[str]:
    from scmlearn.basics.wording import percent_above

    if found.retrained is False:
        yield f"Recounted only, so it is taken on trust {found.trusted[0]}."
    for heading, lines in (("Checked:", found.checked), ("Taken on trust:", found.trusted)):
        yield from (heading, *(f"  {line}" for line in lines))
    promise = found.promise or ""
    yield from promise.split("\n")
    if found.certificate is not None:
        yield f"Verified: the certificate of {percent_above(found.certificate)} holds."
    elif promise.startswith("Not certified"):
        yield "Verified: the model is what it says, but it is not certified."
    else:
        yield "Verified: its promise holds."
