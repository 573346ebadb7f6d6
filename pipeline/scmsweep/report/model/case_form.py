"""The form that scores one case in the page. Its logic comes from the exports' writer."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from scmlearn.data.preprocessing import Feature
from scmlearn.forms import BallRules
from scmsweep.models.export import javascript, javascript_condition
from scmsweep.models.predictor import Predictor
from scmsweep.report.model.diagram import Path
from scmsweep.report.page import render
from scmsweep.text.escaping import for_terminal

MOST_FIELDS = 200


@dataclass(frozen=True)
class Field:
    column: str
    categories: list[str] | None  # None for a number
    unit: str = ""
    missing: tuple[float, ...] = ()  # the numbers that stand for a missing value

    @property
    def choices(self) -> list[str | None] | None:
        """What each line of its menu stands for: missing, each category, and any other."""
        if self.categories is None:
            return None
        return [None, *self.categories, max(self.categories, key=len, default="") + "?"]


@dataclass(frozen=True)
class CaseForm:
    fields: list[Field]
    script: Markup


def case_form(model: Predictor, lines: Sequence[Path]) -> CaseForm | None:
    """None if the model reads no column, or too many, or cannot be written in JavaScript."""
    if not 0 < len(model.columns) <= MOST_FIELDS or (decide := javascript(model)) is None:
        return None
    features = {feature.name: feature for feature in model.training.preprocessing.features}
    in_drawn_order = dict.fromkeys([*(c.column for path in lines for c in path), *model.columns])
    fields = [_field(features[column], model) for column in in_drawn_order]
    classes = model.training.class_names
    script = render(
        "case_form.js",
        fields=[
            {"column": field.column, "choices": field.choices, "missing": field.missing}
            for field in fields
        ],
        classes=list(map(for_terminal, classes.names)),
        scored_classes=list(map(for_terminal, model.fitted.own_names(classes).names)),
        lines=[
            _inert(" && ".join(f"({javascript_condition(c)})" for c in path) or "true")
            for path in lines
        ],
        decide=_inert(decide),
    )
    return CaseForm(fields, Markup(script))


def _field(feature: Feature, model: Predictor) -> Field:
    """A menu names no category that the model file does not."""
    if feature.type == "numeric":
        schema = model.training.input
        words = pd.Series([*schema.missing, *schema.missing_by_column.get(feature.name, ())])
        codes = tuple(pd.to_numeric(words, errors="coerce").dropna().tolist())
        return Field(feature.name, None, schema.units.get(feature.name, ""), codes)
    kept = set[str]()
    if isinstance(form := model.form, BallRules):
        place = form.scaling.names.index(feature.name)
        kept = {str(ball.center[place] or "") for ball in form.balls}
    return Field(feature.name, sorted({*feature.categories, *kept} - {""}))


def _inert(code: str) -> Markup:
    """In a script, HTML heeds only </ and <!, and the writer has those only inside strings."""
    return Markup(code.replace("</", r"\u003c/").replace("<!", r"\u003c!"))
