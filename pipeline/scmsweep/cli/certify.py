"""The `certify` command."""

from collections.abc import Sequence

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json


@click.command("certify", short_help="Give a card that a person wrote or edited its promises.")
@click.argument("card", metavar="CARD")
@click.argument("file", metavar="FILE_OR_DRAFT")
@click.option("--model", "model_file", metavar="OUT.json", help="Save the certified model.")
@click.option("--labels", metavar="FILE", help="The file of labels, if FILE has none.")
@click.option("--anyway", is_flag=True, help="Certify a card that seems to have a mistake.")
@options.assignments
@options.as_json
def command(
    card: str,
    file: str,
    model_file: str | None,
    labels: str | None,
    anyway: bool,
    assignments: Sequence[str],
    as_json: bool,
) -> None:
    """Prove bounds on a card's error, AUC, tiers and cut-offs, from rows that it never met.

    FILE must have had no part in making the card. A draft's held-out rows certify only one card, so
    finish editing first.
    """
    from scmsweep.configuration.settings import merged, nested
    from scmsweep.models.cards.certifying import as_winner
    from scmsweep.models.drafts.folder import DraftFolder
    from scmsweep.models.model import Model
    from scmsweep.models.predictor import Predictor
    from scmsweep.results import summary
    from scmsweep.results.editing import certified_on
    from scmsweep.results.opening import open_predictor
    from scmsweep.text.commands import command as command_line

    given = merged(
        options.gather_settings(assignments=assignments), nested({"data.labels": labels})
    )
    found, notices = certified_on(open_predictor(card), file, options.read_options(given), anyway)
    model, draft = Model(Predictor(found)), DraftFolder.at(file)
    note(notices)
    if model_file is not None:
        model.save(model_file)
        note([summary.saved(model_file, 0)])
    saved = model_file or (draft and draft.folder.shown)
    if as_json:
        note(found.training.warnings)
        show_json(as_winner(found))
    elif saved:
        show([*str(model).split("\n"), f"Next: {command_line('predict', saved, 'FILE')}"])
    else:
        show([*str(model).split("\n"), "To save the model, run this again with --model OUT.json."])
