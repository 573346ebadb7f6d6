"""A model as SQL, Python, a spreadsheet formula or a table, which answers as the model does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scmlearn.export.card_table import card_table
from scmlearn.export.deployed import Deployed
from scmlearn.export.excel import Excel
from scmlearn.export.inputs import Input
from scmlearn.export.language import Decision, ExportError, Language, Result
from scmlearn.export.python import Python
from scmlearn.export.writer import WRITTEN_FORMS, Writer
from scmlearn.forms import RiskCard

__all__ = ["Deployed", "Export", "ExportError", "Input", "export"]

TARGETS = ("sql", "python", "excel", "csv")
RESULTS = ("label", "score", "probability", "tier")
# A sum nests as deep as it is long, and SQLite and DuckDB stop at 1,000 levels.
MOST_COLUMNS = 900
MOST_TOTALS = 2000


@dataclass(frozen=True)
class Export:
    """The text of an export, and what it takes for granted about the table that it reads."""

    text: str
    assumptions: Sequence[str]


def export(model: Deployed, to: str, what: str = "label", dialect: str | None = None) -> Export:
    """Write the model, or raise ExportError.

    Parameters
    ----------
    model : Deployed
    to : {"sql", "python", "excel", "csv"}
    what : {"label", "score", "probability", "tier"}
        What the expression gives.
    dialect : str or None
        For SQL, sqlglot's name for the database. None is standard SQL.
    """
    for name, value, known in (("target", to, TARGETS), ("result", what, RESULTS)):
        if value not in known:
            raise ExportError(f'there is no {name} "{value}". Choose from {", ".join(known)}.')
    if dialect is not None and to != "sql":
        raise ExportError(f"only sql has a dialect. Give none for {to}.")
    if not isinstance(model.form, WRITTEN_FORMS):
        raise ExportError(
            "this model is no list of conditions or terms, so it cannot be exported. Predict with "
            "it as it is, or choose another learner."
        )
    if to == "csv":
        if what != "label":
            raise ExportError(f"csv is the card itself, and gives no {what}. Export that to sql.")
        return Export(*card_table(model))
    if len(model.inputs) > MOST_COLUMNS:
        raise ExportError(
            f"this model uses {len(model.inputs):,} columns, and an export takes at most "
            f"{MOST_COLUMNS}. Predict with it as it is, or choose another learner."
        )
    language = _language(model, to, dialect)
    writer = Writer(language, {column.name: column for column in model.inputs})
    text = language.program(_result(model, writer, what), model.inputs)
    return Export(text, language.assumptions)


def _language(model: Deployed, to: str, dialect: str | None) -> Language:
    if to == "sql":
        from scmlearn.export.sql import Sql  # sqlglot takes a while to import

        return Sql(dialect)
    return Python(model.missing_words) if to == "python" else Excel()


def _result(model: Deployed, writer: Writer, what: str) -> Result:
    if what == "label":
        return writer.label(model.form, list(map(writer.language.text, model.own_classes)))
    return _scores(model, writer) if what == "score" else _risk(model, writer, what)


def _risk(model: Deployed, writer: Writer, what: str) -> Decision:
    """The tier or the estimated risk, looked up by the total, so that the language needs no exp."""
    card, language = model.form, writer.language
    if not isinstance(card, RiskCard):
        raise ExportError(f"only a risk score has a {what}, and this model is none.")
    totals = card.possible_totals()
    if len(totals) > MOST_TOTALS:
        raise ExportError(
            f"this card has {len(totals):,} possible totals, and an export looks up at most "
            f"{MOST_TOTALS:,}. Export its score, or give it smaller points."
        )
    if what == "tier":
        tiers = card.tiers_of(np.array(totals)).tolist()
        return language.looked_up(writer.total(card), dict(zip(totals, tiers, strict=True)))
    if card.curve is None:
        raise ExportError("this card has no estimated risk. Export its tier, or its score.")
    language.assume("The probability is an estimate. Only each tier's range of risk is certified.")
    risks = dict(zip(totals, card.curve.at(np.array(totals)).tolist(), strict=True))
    return language.double(language.looked_up(writer.total(card), risks))


def _scores(model: Deployed, writer: Writer) -> Decision | Mapping[str, Decision]:
    """As `Fitted.score` gives them, less any class that the form never names."""
    language, own = writer.language, writer.scores(model.form)
    if not own:
        raise ExportError("this model gives labels but no score. A table of points has one.")
    if len(model.classes) == 2:
        if model.codes[1] == 1:
            return own[0]
        language.assume(
            f"The score is 0 less the printed one, so it rises with {model.classes[1]}."
        )
        return f"0 - ({language.expression(own[0])})"
    if len(own) == 1:
        own = [language.number(model.form.score_cutoff), *own]
    by_class = dict(zip(model.own_classes, own, strict=True))
    return {name: by_class[name] for name in model.classes if name in by_class}
