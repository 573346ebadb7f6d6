"""A model's claims in plain words. Every output takes its sentences from here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scmlearn.basics.wording import ClassNames, aligned, counted
from scmlearn.claims.claim import Claim


def confidence(delta: float) -> str:
    return f"{100 * (1 - delta):.10g}%" if delta >= 1e-9 else f"1 − {delta:g}"


@dataclass(frozen=True)
class Guess:
    """Always saying the training rows' commonest class, which any model should beat."""

    label: str
    error: float
    rows: str = "the training rows"  # on which it has that error

    def compared_with(self, certificate: float) -> str:
        """The end of a sentence that has stated the certificate."""
        always = f"always saying {self.label} errs on {self.error:.1%} of {self.rows}."
        if certificate < self.error:
            return f"; {always}"
        return f", which is no better than the majority class: {always}"


@dataclass(frozen=True)
class Wording:
    """What a claim's sentence needs to know of the run."""

    delta: float
    classes: ClassNames
    counts: Sequence[int]  # the training rows of each class
    group: str | None = None  # the column, if training took one row of each group
    columns_from_rows: bool = False
    unlabelled: int = 0  # rows of the table that were left out for want of a label
    by_hand: bool = False  # whether a person wrote the model, so that no row need have trained it

    @property
    def guess(self) -> Guess:
        commonest = max(range(len(self.counts)), key=self.counts.__getitem__)
        total = sum(self.counts)
        guess = Guess(self.classes.of(commonest), (total - self.counts[commonest]) / total)
        return replace(guess, rows="the table's rows") if self.by_hand else guess

    @property
    def positive(self) -> str:
        return self.classes.in_full(1)

    @property
    def negative(self) -> str:
        return self.classes.in_full(0)

    @property
    def population(self) -> str:
        """Whom the claims cover. With groups the theorem says nothing of all rows."""
        source = "from the same source" + (" that have a label" if self.unlabelled else "")
        if self.group is None:
            return f"new rows {source}"
        return f'cases {source}, counting one random row from each new group of "{self.group}"'


@dataclass(frozen=True)
class Promise:
    """The claims of one model, which hold together."""

    claims: Sequence[Claim]
    words: Wording
    provisos: Sequence[str] = ()  # what they rest on beyond the theorems

    def sentences(self) -> list[str]:
        """One for each claim, or one that says why there is none, and then the provisos."""
        return [*self._claims_in_words(), *self._scope(), *self.provisos]

    def _claims_in_words(self) -> list[str]:
        if not self.claims:
            return [self._why_not_certified()]
        first, *others = (claim.sentence(self.words) for claim in self.claims)
        opening = f"With {confidence(self.words.delta)} confidence, {first}"
        return [opening, *(f"As part of the same promise, {each}" for each in others)]

    def lines(self) -> list[str]:
        """The sentences, each followed by its table if it has one."""
        tables = [aligned(claim.table(self.words)) for claim in self.claims] or [[]]
        pairs = zip(self._claims_in_words(), tables, strict=True)
        each = [line for sentence, table in pairs for line in ("", sentence, *table)]
        return [*each[1:], *self._scope(), *self.provisos]

    def _scope(self) -> list[str]:
        """What the claims take on trust of a card, or whom they do not cover."""
        if self.claims and self.words.by_hand:
            return [
                "That holds if the card was fixed before the rows that certify it were seen, and "
                "no other card was tried on them. Nothing is promised of cases that have no label."
            ]
        if not (self.claims and self.words.unlabelled):
            return []
        return [
            f"The table had {counted(self.words.unlabelled, 'row')} with no label. Nothing is "
            "promised of such cases, which may differ from the others."
        ]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    @property
    def is_useful(self) -> bool:
        return bool(self.claims) and all(claim.is_useful(self.words) for claim in self.claims)

    def evidence(self, trained_on: int) -> list[str]:
        """What the claims rest on, if there are any."""
        counts = filter(None, (claim.evidence(self.words) for claim in self.claims))
        trained = f"It was trained on {counted(trained_on, 'row')}."
        if not trained_on:
            trained = f"It was certified on {counted(sum(self.words.counts), 'fresh row')}."
        return [" ".join([trained, *counts])] if self.claims else []

    def cost(self) -> list[str]:
        """What the claims spend of δ, for those who ask, if there are any."""
        share = sum(claim.share for claim in self.claims)
        nats = sum(claim.nats_paid for claim in self.claims)
        choice = f", and pays {nats:.1f} nats for the choice of model" if nats else ""
        told = share and not self.words.by_hand  # a card has all of δ, and no run
        return [f"Its promise uses {100 * share:.3g}% of the run's δ{choice}."] if told else []

    def _why_not_certified(self) -> str:
        if self.words.by_hand:
            return (
                "Not certified: a card promises nothing until `scmsweep certify` has tried it on "
                "rows that had no part in making it."
            )
        if self.words.columns_from_rows:
            return (
                "Not certified: the columns are listed because some row has them "
                "(columns_from_rows), so only a model that is selected by certificate, from a "
                "half, has a bound."
            )
        return "Not certified: the scaling was fitted on the training rows, which no bound covers."
