"""From a card to a model file: with no claims, or with those that rows which it never met prove."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scmlearn.basics.wording import ClassNames, counted
from scmlearn.claims import claim_figures
from scmlearn.data.rows import RawRows
from scmlearn.data.sample import UNSEEN
from scmlearn.forms import RiskCard
from scmlearn.search.by_hand import card_problem, certify_card
from scmlearn.search.problem import Problem
from scmlearn.splits import Fresh
from scmsweep import __version__
from scmsweep.configuration.settings import merged
from scmsweep.errors import InputError
from scmsweep.models.cards.card import Card
from scmsweep.models.cards.rows import DRAFT_SPLIT, Reader, Rows
from scmsweep.models.legend import settings_for
from scmsweep.models.model_file import CARD, FromCard, ModelFile
from scmsweep.models.new_rows import Differences
from scmsweep.reading import Data, ReadOptions, doubts_about_independence
from scmsweep.storage.provenance import Fingerprint, Provenance, counts_by_role
from scmsweep.sweeping.labelling import typed_labels
from scmsweep.text.phrases import listed, listed_names

# The keys of [data] that say how a file is laid out. The card settles the rest.
FILE_FORM = {"format", "encoding", "separator", "decimal", "header", "sheet", "features_in_rows"}


@dataclass(frozen=True)
class Occasion:
    """How the rows that certify a card were come by."""

    options: ReadOptions
    draft_seed: int | None = None  # None for fresh rows
    warnings: Sequence[str] = ()

    @property
    def seed(self) -> int:
        return self.draft_seed or 0

    def reader(self, card: Card) -> Reader:
        """Only the card says what is missing, as it alone will in `predict`."""
        form = self.options.model_dump(include={*FILE_FORM, "labels"})
        return Reader(card.input, card.own_classes, card.group, ReadOptions(**form))


def file_form(training: Provenance) -> ReadOptions:
    return ReadOptions(**{k: v for k, v in training.config["data"].items() if k in FILE_FORM})


def uncertified(card: Card) -> ModelFile:
    occasion, names = Occasion(ReadOptions()), tuple(card.input.features)
    kinds = tuple(card.preprocessing.categorical.tolist())
    rows = Rows(RawRows(names, kinds, np.empty((0, len(names))), {}), np.empty(0, np.int16))
    return ModelFile(
        **_source(card),
        form=card.fitted.form,
        class_codes=card.fitted.codes,
        claims=(),
        split=Fresh(),
        trained_on=0,
        errors={},
        training=_provenance(card, rows, _problem(card, rows, occasion), occasion),
    )


def certified(card: Card, rows: Rows, occasion: Occasion) -> ModelFile:
    """`rows` has one row of each group. Of a draft, it has both parts."""
    problem = _problem(card, rows, occasion)
    split = Fresh() if occasion.draft_seed is None else DRAFT_SPLIT
    found = certify_card(card.fitted, split, problem)
    training = _provenance(card, rows, problem, occasion)
    return ModelFile.of(_source(card), found, card.preprocessing, training, problem)


def on_fresh_rows(
    card: Card, data: Data, options: ReadOptions, anyway: bool
) -> tuple[ModelFile, list[str]]:
    """The model, and notices. Raise InputError if these rows cannot certify the card."""
    card, occasion = _with_options(card, options), Occasion(options)
    reader = occasion.reader(card)
    rows = reader.rows_of(data)
    require_new(card, data, options)
    _require_classes(card, rows)
    notices = [*rows.notices, *misfits(card, rows.raw)]
    if not anyway:
        require_no_doubts(unreachable(card))
    if strange := int((rows.labels == UNSEEN).sum()):
        notices.append(
            f"{counted(strange, 'row')} with none of the card's classes count as errors."
        )
    occasion = replace(occasion, warnings=doubts(data, reader))
    return certified(card, rows.independent(occasion.seed), occasion), notices


def was_made_from(card: Card, data: Data, options: ReadOptions, but: str | None = None) -> bool:
    """As far as it can tell. `but` is the hash of an original that shares no row with these."""
    reader = Occasion(options).reader(card)
    return any(each.is_in(data, reader) for each in card.original.unpacked() if each.sha256 != but)


def require_new(card: Card, data: Data, options: ReadOptions, but: str | None = None) -> None:
    if was_made_from(card, data, options, but):
        raise InputError(
            "the model that this card was made from was trained or certified on many of these "
            "rows, so they cannot certify it. Give rows that had no part in making the card. With "
            "only one table, start from `scmsweep run --draft`."
        )


def misfits(card: Card, raw: RawRows) -> list[str]:
    """Notices of rows that are not as the card expects. Raise InputError at a misspelt category."""
    found = Differences(card.preprocessing.features, None, card.legend, card=card.items)
    found.add(raw)
    for notice in found.unmet.misspelt():
        raise InputError(f"{notice} Correct the card.")
    return found.notices(telling_rows=1)


def unreachable(card: Card) -> list[str]:
    """Sentences on the cut-offs and tiers that lie beyond every total."""
    form, names = card.fitted.form, ClassNames(card.own_classes.names)
    return [*form.never_changes(names), *_out_of_reach(card)] if isinstance(form, RiskCard) else []


def require_no_doubts(found: Sequence[str]) -> None:
    """A warning beside the result would come too late: the same rows certify no other card."""
    if found:
        raise InputError(
            f"nothing is certified yet, since the card may have a mistake. {' '.join(found)} "
            "Correct the card, or if it is as you mean it, add --anyway (anyway=True in Python)."
        )


def doubts(data: Data, reader: Reader) -> list[str]:
    own = {"label": reader.schema.label, "group": reader.group}
    return doubts_about_independence(data, reader.options.model_copy(update=own))


def as_winner(file: ModelFile) -> dict[str, Any]:
    """The keys of a winner that apply to a certified card."""
    (error, *_), figures = file.claims, claim_figures(file.claims)
    evidence = {name: value for claim in file.claims[:2] for name, value in claim}
    return {
        "learner": file.learner,
        "size": file.form.size,
        **dict.fromkeys(["cell", "cv_errors", "auc_bound", "tiers", "cutoffs", "cutoff"]),
        "half": None if isinstance(file.split, Fresh) else 0,
        "weight": 1.0,
        "m": file.trained_on,
        "valid_rows": dict(error)["n"],
        "valid_positives": evidence.get("positives"),
        **file.errors,
        **figures,
        "score": figures["certificate"],
    }


def _with_options(card: Card, options: ReadOptions) -> Card:
    """The model must read every later table as it read this one, so these become the card's."""
    if others := options.model_fields_set - {*FILE_FORM, "labels", "group", "missing"}:
        raise InputError(f"data.{min(others)} does not apply here: the card says what is read.")
    missing = {
        "missing": list(options.missing_everywhere),
        "missing_by_column": {name: list(v) for name, v in options.missing_by_column.items()},
    }
    card = card.reading_also({key: values for key, values in missing.items() if values})
    return Card.model_validate(card.document | {"group": options.group or card.group})


def _require_classes(card: Card, rows: Rows) -> None:
    if not len(rows):
        raise InputError("the table has no labelled rows to certify on.")
    if card.classes and (rows.labels == UNSEEN).all():
        raise InputError(f"no row has one of the card's classes, {listed_names(card.classes)}.")
    if not (card.classes or card.negative or rows.labels.any()):
        raise InputError(f"no row has the card's positive label, {listed_names(card.positive)}.")


def _problem(card: Card, rows: Rows, occasion: Occasion) -> Problem:
    return card_problem(
        card.fitted, rows.raw, rows.labels, card.preprocessing, card.delta, occasion.seed
    )


def _source(card: Card) -> dict[str, Any]:
    origin = FromCard(card=card.document, sha256=card.sha256)
    return {"learner": CARD, "package_version": __version__, "origin": origin, "parameters": {}}


def _provenance(card: Card, rows: Rows, problem: Problem, occasion: Occasion) -> Provenance:
    form = occasion.options.model_dump(mode="json", include=FILE_FORM, exclude_defaults=True)
    settings = {
        "data": {"label": card.label, "group": card.group, **form},
        "sweep": {"seed": occasion.seed, "delta": card.delta},
    }
    return Provenance(
        config=merged(settings, settings_for(card.legend)),
        fingerprint=Fingerprint(
            rows=len(rows),
            sha256=rows.sha256(rows.raw.names),
            layout_sha256=hashlib.sha256(problem.ids.astype("<i8").data).hexdigest(),
        ),
        input=card.input,
        classes=card.own_classes,
        label_values=typed_labels(card.own_classes),
        counts=counts_by_role(problem),
        terms=problem.terms,
        preprocessing=card.preprocessing,
        warnings=tuple(dict.fromkeys([*_out_of_reach(card), *occasion.warnings])),
    )


def _out_of_reach(card: Card) -> Iterator[str]:
    """Dropping an entry can leave a tier or a cut-off beyond every total."""
    form = card.fitted.form
    if not isinstance(form, RiskCard) or not form.items:
        return
    totals = form.possible_totals()
    least, most = totals[0], totals[-1]
    for key in ("tiers", "cutoffs"):
        if beyond := [str(total) for total in getattr(card, key) if not least < total <= most]:
            yield f"Totals run from {least} to {most}, so {key} has no use for {listed(beyond)}."
