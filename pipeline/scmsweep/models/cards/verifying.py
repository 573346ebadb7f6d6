"""Check a certified card: certify it again on the same table, and compare the two files."""

import json

from scmlearn.basics.wording import counted
from scmlearn.checking.differences import require_same
from scmlearn.learners.protocol import Mismatch
from scmlearn.splits import Fresh
from scmsweep.errors import InputError
from scmsweep.models.cards.certifying import Occasion, certified, doubts, file_form
from scmsweep.models.cards.reading import card_in
from scmsweep.models.model_file import FromCard, ModelFile
from scmsweep.reading import Data


def check_card(
    file: ModelFile, origin: FromCard, data: Data, labels: str | None, tolerance: float
) -> tuple[list[str], list[str]]:
    """What was checked, and what is taken on trust. Raise Mismatch at the first difference."""
    try:
        card = card_in(origin)
    except InputError as error:
        raise Mismatch(str(error).rstrip(".")) from None
    config, is_fresh = file.training.config, isinstance(file.split, Fresh)
    occasion = Occasion(
        file_form(file.training).model_copy(update={"labels": labels}),
        None if is_fresh else config["sweep"]["seed"],
        file.training.warnings,
    )
    reader = occasion.reader(card)
    rows = reader.rows_of(data).independent(occasion.seed)
    if rows.sha256(rows.raw.names) != file.training.fingerprint.sha256:
        raise Mismatch(
            f"this is not the table that certified the card: the fingerprint of its "
            f"{counted(len(rows), 'row')} differs from that of the "
            f"{file.training.fingerprint.rows:,} there, so some value, label or order does"
        )
    claimed, found = (
        each.model_dump(exclude={"package_version"})
        for each in (file, certified(card, rows, occasion))
    )
    require_same("claims", claimed.pop("claims"), found.pop("claims"), tolerance)
    require_same("", claimed, found)
    agreed = [
        f"the fingerprint of the card's columns and label, over {counted(len(rows), 'row')}",
        "that the model's form, classes and way of reading are the card's",
        *(f"the claim ({c.kind}): its counts, share of delta and bounds" for c in file.claims),
    ]
    trusted = [*_trusted(file, origin, occasion), *(f"despite: {w}" for w in doubts(data, reader))]
    return agreed, trusted


def _trusted(file: ModelFile, origin: FromCard, occasion: Occasion) -> list[str]:
    rows = "these rows" if occasion.draft_seed is None else "the draft's held-out rows"
    elsewhere = "" if occasion.draft_seed is None else ", in a copy of the folder or otherwise"
    settings = json.dumps(file.training.config, ensure_ascii=False)
    warnings = json.dumps(occasion.warnings, ensure_ascii=False)
    return [
        f"that the card, whose SHA-256 is {origin.sha256}, was fixed before {rows} were seen",
        f"that no other card was tried on them{elsewhere}",
        "that the rows were drawn independently, from the source that the model will meet",
        f"that their order, the columns' kinds and the settings were fixed beforehand: {settings}",
        f"that scmsweep {file.package_version} wrote it (package_version)",
        *([f"that certifying gave warnings = {warnings}"] if occasion.warnings else []),
    ]
