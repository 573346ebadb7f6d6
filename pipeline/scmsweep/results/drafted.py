"""A draft as a person reads it: its card, what the training part shows of that, and what to do."""

from itertools import pairwise

from scmlearn.basics.wording import aligned
from scmlearn.certificates.betting import observed_auc
from scmlearn.forms import RiskCard
from scmlearn.forms.risk_card import tier_words
from scmsweep.models.cards.card import Card
from scmsweep.models.cards.certifying import uncertified
from scmsweep.models.cards.rows import Rows
from scmsweep.models.drafts.certifying import plain_reader
from scmsweep.models.drafts.folder import CARD, MODEL, DraftFolder
from scmsweep.models.predictor import Predictor
from scmsweep.text.commands import command


def drafted_lines(draft: DraftFolder) -> list[str]:
    """Of the card as it was drafted, whatever has become of card.toml."""
    card = Card.model_validate(draft.record.card)
    model = Predictor(uncertified(card))
    rows = plain_reader(card).rows_of(draft.training_part())
    assert isinstance(model.form, RiskCard)
    return [
        "",
        "The card as it was drafted:",
        *(f"  {line}" for line in model.lines()),
        "",
        *model.cautions(),
        *model.file.promise.lines(),
        *_seen(model.form, rows),
        "",
        draft.state(),
        *_next_steps(draft),
    ]


def _next_steps(draft: DraftFolder) -> list[str]:
    if draft.folder.read(MODEL):
        return [f"Next: {command('predict', draft.folder.shown, 'FILE')}"]
    path = draft.folder.child(CARD).shown
    return [
        f"Edit: {path}",
        f"Try it, as often as you like: {command('evaluate', path, draft.folder.shown)}",
        f"Then, once: {command('certify', path, draft.folder.shown)}",
    ]


def _seen(card: RiskCard, rows: Rows) -> list[str]:
    totals, positive = card.score(rows.raw), rows.labels == 1
    table = [("tier", "total", "seen positive", "")]
    for number, (start, end) in enumerate(pairwise([None, *card.tiers, None]), 1):
        inside = positive[card.tiers_of(totals) == number]
        share = f"{inside.mean():.1%}" if len(inside) else ""
        table.append(
            (str(number), tier_words(start, end), f"{inside.sum():,} of {len(inside):,}", share)
        )
    auc = observed_auc(totals[positive], totals[~positive])
    return [
        f"On the {len(rows):,} rows that trained it, which flatter it, its AUC is {auc:.3f}.",
        *aligned(table),
    ]
