"""Certify one card on a draft's held-out rows."""

from collections.abc import Iterator

import numpy as np

from scmlearn.certificates.betting import observed_auc
from scmlearn.forms import RiskCard
from scmlearn.forms.missing_points import missing_warnings
from scmsweep.errors import InputError
from scmsweep.models.cards.card import Card
from scmsweep.models.cards.certifying import (
    Occasion,
    certified,
    file_form,
    misfits,
    require_new,
    require_no_doubts,
    unreachable,
)
from scmsweep.models.cards.rows import Reader, Rows, draft_parts
from scmsweep.models.cards.writing import as_toml, group_of, reading_of
from scmsweep.models.drafts.folder import CERTIFIED, HELD_OUT, MODEL, DraftFolder
from scmsweep.models.model_file import FromCard, ModelFile, read_model_file
from scmsweep.reading import ReadOptions, name_key
from scmsweep.storage.claims import claim_for_good
from scmsweep.storage.documents import dump_document
from scmsweep.storage.provenance import Provenance
from scmsweep.text.phrases import listed, quoted

_AS = {"numeric": "numbers: give at_least or over", "categorical": "categories: give categories"}


def on_held_out_rows(card: Card, draft: DraftFolder, anyway: bool) -> tuple[ModelFile, list[str]]:
    """The model, and notices. A card that is refused spends nothing.

    No figure from the held-out rows is written or returned until the folder is this card's.
    """
    training = draft.record.training
    card = _as_the_draft_reads(card, training)
    reader = plain_reader(card)
    known = reader.rows_of(draft.training_part())
    _require_features(card, training)
    if len(np.unique(known.labels)) < 2:
        raise InputError("the card's classes do not part the draft's rows. Check their spelling.")
    notices = misfits(card, known.raw)
    is_its_own = _has_certified(draft, card)
    if not (is_its_own or anyway):
        require_no_doubts(_new_doubts(card, known, draft))

    held_out = draft.frame(HELD_OUT)
    ungrouped = Card.model_validate(card.document | {"group": None})
    require_new(ungrouped, held_out, reader.options, but=training.fingerprint.sha256)
    options = file_form(training)
    occasion = Occasion(options, draft.record.seed, training.warnings)
    model = certified(card, _in_order(known, reader.rows_of(held_out), occasion.seed), occasion)
    if not is_its_own:
        text = f"{as_toml(card)}\n".encode()
        if not claim_for_good(draft.folder.child(CERTIFIED), card.sha256[:16], ".toml", text):
            raise _spent(draft)
        draft.folder.write(MODEL, dump_document(model))
    return model, notices


def plain_reader(card: Card) -> Reader:
    """For a draft's stored rows, which are one of each group already."""
    return Reader(card.input, card.own_classes, None, ReadOptions())


def _new_doubts(card: Card, known: Rows, draft: DraftFolder) -> list[str]:
    """Those that the card as it was drafted does not share, and so came with the editing."""
    if not (found := list(_doubts(card, known))):
        return []
    drafted = Card.model_validate(draft.record.card)
    shared = set(_doubts(drafted, plain_reader(drafted).rows_of(draft.training_part())))
    return [doubt for doubt in found if doubt not in shared]


def _doubts(card: Card, known: Rows) -> Iterator[str]:
    """All that looks wrong from the card and the training part."""
    form = card.fitted.form
    yield from misfits(card, known.raw)
    yield from missing_warnings(form, card.legend, opening="A")
    yield from (beyond := unreachable(card))
    if not isinstance(form, RiskCard):
        return
    totals, positive = form.score(known.raw), known.labels == 1
    least, most = int(totals.min()), int(totals.max())
    idle = [str(edge) for edge in sorted({*form.tiers, *form.cutoffs}) if not least < edge <= most]
    if idle and not beyond:
        yield (
            f"In the training part, totals run from {least} to {most}, so a tier or a cut-off at "
            f"{listed(idle)} parts no rows."
        )
    if (auc := observed_auc(totals[positive], totals[~positive])) < 0.5:
        yield (
            f"In the training part its AUC is {auc:.3f}, so higher totals speak against "
            f"{quoted(card.own_classes.names[1])}."
        )


def _has_certified(draft: DraftFolder, card: Card) -> bool:
    """Whether this card has its certificate already. Raise InputError if another has."""
    if (content := draft.folder.read(MODEL)) is None:
        return False
    try:
        origin = read_model_file(content, MODEL).file.origin
    except InputError:  # it is damaged, so the claim in CERTIFIED decides
        return False
    if not isinstance(origin, FromCard) or origin.sha256 != card.sha256:
        raise _spent(draft)
    return True


def _spent(draft: DraftFolder) -> InputError:
    return InputError(
        f"the held-out rows of {draft.folder.shown} have gone to another card, which is in "
        f"{CERTIFIED}/ there. They certify only one, since a second is chosen after the first "
        "one's result. Certify this card on fresh rows: scmsweep certify CARD FILE."
    )


def _as_the_draft_reads(card: Card, training: Provenance) -> Card:
    """The draft's rows are stored as they were read, so the model must read new ones likewise."""
    group = group_of(training)
    if card.group is not None and name_key(card.group) != name_key(group or ""):
        raise InputError(
            f"the card's group is {quoted(card.group)}, and the draft was not split by that. "
            "Start a new draft with data.group."
        )
    card = card.reading_also(reading_of(training.input, card.kinds))
    return Card.model_validate(card.document | {"group": group})


def _require_features(card: Card, training: Provenance) -> None:
    schema = training.input
    if card.label != schema.label:
        raise InputError(f"the draft's label is {quoted(schema.label)}. Name that in the card.")
    for name, kind in card.kinds.items():
        if name not in schema.features:
            raise InputError(
                f"the draft has no feature called {quoted(name)}. Spell it as the table does. If "
                "the draft left that column out, start a new one that keeps it."
            )
        if kind != schema.features[name]:
            raise InputError(f"the draft reads {quoted(name)} as {_AS[schema.features[name]]}.")


def _in_order(known: Rows, held_out: Rows, seed: int) -> Rows:
    """As the table had them."""
    parts = draft_parts(len(known) + len(held_out), None, seed)
    both = Rows(known.raw.followed_by(held_out.raw), np.append(known.labels, held_out.labels))
    return both.take(np.argsort(np.append(parts.training, parts.held_out)))
