"""`run --draft`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
    from scmsweep.text.console import Console


def show_draft(
    settings: Mapping[str, Any],
    out: str | None,
    data: str | None,
    console: "Console",
    dry_run: bool,
    as_json: bool,
) -> None:
    from scmsweep.models.drafts.drafting import Drafting
    from scmsweep.models.drafts.folder import CARD, HELD_OUT, TRAINING
    from scmsweep.results.drafted import drafted_lines

    with console.waiting("reading the table"):
        drafting = Drafting.of(settings, out, data)
    for line in drafting.remarks:
        console.say(line)
    folder = drafting.folder
    draft = None if dry_run else drafting.written(console)
    if as_json:
        rows = {"m": len(drafting.tables[TRAINING]), "valid_rows": len(drafting.tables[HELD_OUT])}
        show_json({"run": folder.shown, "card": folder.child(CARD).shown, **rows})
    else:
        show(
            drafted_lines(draft) if draft else [f"{folder.shown}: one risk score would be drafted"]
        )
