"""The form that scores one case in the page. Its logic comes from the exports' writer."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from scmlearn.data.widened import DIGITS, SMALLEST
from scmlearn.export import Input
from scmlearn.export.javascript import JavaScript
from scmlearn.export.writer import WRITTEN_FORMS, Writer
from scmlearn.forms import BallRules, ClassTallies
from scmlearn.forms.legend import About
from scmsweep.models.export import input_of
from scmsweep.models.predictor import Predictor
from scmsweep.report.model.diagram import Answer, Path
from scmsweep.report.model.risks import Risks
from scmsweep.report.page import render
from scmsweep.text.escaping import for_terminal

MOST_FIELDS = 200


@dataclass(frozen=True)
class Field:
    column: Input
    categories: list[str] | None  # None for a number
    heading: str
    about: About

    @property
    def choices(self) -> list[str | None] | None:
        """What each line of its menu stands for: missing, each category, and any other."""
        if self.categories is None:
            return None
        return [None, *self.categories, max(self.categories, key=len, default="") + "?"]

    def for_script(self) -> dict[str, object]:
        return {
            "column": self.column.name,
            "choices": self.choices,
            "units": [unit for unit in (self.about.unit, self.column.unit) if unit],
            "range": self.about.range,
            "range_words": for_terminal(self.about.range_words),
            "codes": list(self.about.codes),
            "missing": self.column.missing_numbers,
            "missing_range": self.column.missing_range,
            "unwidened": self.column.unwidened,
        }


@dataclass(frozen=True)
class CaseForm:
    fields: list[Field]
    script: Markup


def case_form(
    model: Predictor, classes: Sequence[Answer], lines: Sequence[Path], risks: Risks | None
) -> CaseForm | None:
    """None if the model reads no column, or too many, or cannot be written in JavaScript."""
    form = model.form
    if not 0 < len(model.columns) <= MOST_FIELDS or not isinstance(form, WRITTEN_FORMS):
        return None
    in_drawn_order = dict.fromkeys([*(c.column for path in lines for c in path), *model.columns])
    fields = [_field(model, column) for column in in_drawn_order]
    writer = Writer(JavaScript(), {field.column.name: field.column for field in fields})
    decide = writer.language.program(writer.label(form, list(map(str, model.fitted.codes))), ())
    own_classes = [classes[code].letter or classes[code].name for code in model.fitted.codes]
    total_names = own_classes if isinstance(form, ClassTallies) else ["Total"]
    script = render(
        "case_form.js",
        fields=[field.for_script() for field in fields],
        classes=[for_terminal(each.name) for each in classes],
        total_names=list(map(for_terminal, total_names)),
        lines=[_inert(" && ".join(map(writer.condition, path)) or "true") for path in lines],
        decide=_inert(decide),
        risks=risks and risks.for_script(),
        single_digits=DIGITS,
        smallest_single=SMALLEST,
    )
    return CaseForm(fields, Markup(script))


def _field(model: Predictor, name: str) -> Field:
    """A menu names no category that the model file does not."""
    schema, form = model.training.input, model.form
    feature = next(feature for feature in model.features if feature.name == name)
    heading, about = model.legend.heading(name), model.legend[name]
    if feature.type == "numeric":
        sign = "" if about.unit else schema.units.get(name)
        return Field(
            input_of(schema, name), None, f"{heading} ({sign})" if sign else heading, about
        )
    known = set(feature.categories)
    if isinstance(form, BallRules):
        known |= {str(ball.center[form.scaling.names.index(name)] or "") for ball in form.balls}
    menu = [each for each in dict.fromkeys([*about.order, *sorted(known)]) if each]
    return Field(input_of(schema, name), menu, heading, about)


def _inert(code: str) -> Markup:
    """In a script, HTML heeds only </ and <!, and the writer has those only inside strings."""
    return Markup(code.replace("</", r"\u003c/").replace("<!", r"\u003c!"))
