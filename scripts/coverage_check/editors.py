"""An editor who tries many cards on a draft, and certifies the one with the fewest errors."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from coverage_check.records import PEEKING, Checked
from coverage_check.risk_claims import beside_truth
from coverage_check.sources import Population
from scmlearn.claims import claim_figures
from scmlearn.forms import RiskCard
from scmlearn.search.problem import Examples
from scmsweep.models.cards.card import Card
from scmsweep.models.cards.certifying import Occasion, certified
from scmsweep.models.cards.rows import Rows, draft_parts
from scmsweep.reading import ReadOptions

EDITS = 300


def editors_claims(
    table: Examples, population: Population, seed: int, rng: np.random.Generator
) -> Iterator[Checked]:
    """Those of an honest editor, and of one who tries the cards on the held-out rows."""
    rows = Rows(table.raw, table.labels)
    parts = draft_parts(len(rows), None, seed)
    for name, tried_on in (("an edited card", parts.training), (PEEKING, parts.held_out)):
        card = _Editor(rows.take(tried_on), rng).best_card()
        model = certified(card, rows, Occasion(ReadOptions(), draft_seed=seed))
        figures, said = claim_figures(model.claims), model.fitted.predict(population.raw)
        assert isinstance(model.form, RiskCard)
        yield Checked(name, "card", figures["certificate"], population.rates(said)[0])
        for each in beside_truth(model.form, figures, population):
            yield Checked(name, "card", each.bound, each.truth)


@dataclass(frozen=True)
class _Editor:
    rows: Rows
    rng: np.random.Generator

    def best_card(self) -> Card:
        """Each edit that does no harm is kept. The tiers and cut-offs follow the totals seen."""
        entries = [self._entry(name) for name in self.rows.raw.names]
        best = {"label": "y", "positive": "1", "negative": "0", "cutoff": 0, "points": entries}
        fewest = self._errors(best)
        for _ in range(EDITS):
            if (errors := self._errors(edited := self._edited(best))) <= fewest:
                best, fewest = edited, errors
        totals = Card.model_validate(best).fitted.score(self.rows.raw)
        assert totals is not None
        edges = sorted({int(edge) for edge in np.quantile(totals, [0.25, 0.5, 0.75])})
        return Card.model_validate(best | {"tiers": edges, "cutoffs": edges})

    def _edited(self, card: dict[str, Any]) -> dict[str, Any]:
        """With one column's cuts and points written anew, or with the cut-off moved."""
        card, place = deepcopy(card), self.rng.integers(len(card["points"]) + 1)
        if place == len(card["points"]):
            card["cutoff"] += int(self.rng.choice([-1, 1]))
        else:
            card["points"][place] = self._entry(card["points"][place]["column"])
        return card

    def _entry(self, column: str) -> dict[str, Any]:
        cuts = np.unique(self.rng.choice(self.rows.raw.column(column), 2)).tolist()
        points = self.rng.integers(-2, 3, len(cuts) + 1).tolist()
        return {"column": column, "at_least": cuts, "points": points}

    def _errors(self, card: dict[str, Any]) -> int:
        said = Card.model_validate(card).fitted.predict(self.rows.raw)
        return int(np.count_nonzero(said != self.rows.labels))
