"""A classifier's form, drawn in HTML so that a person can apply it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from scmlearn.forms import Form
from scmlearn.forms.balls import BallRules
from scmlearn.forms.bands import factors
from scmlearn.forms.conditions import Condition
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import ClassTallies, Tally
from scmlearn.forms.tied_sum import TiedSum
from scmlearn.forms.tree import Leaf, Question, Tree
from scmlearn.forms.weighted_sum import WeightedSum
from scmsweep.report.page import render

Path = tuple[Condition, ...]
_TEMPLATES: dict[type, str] = {
    Rules: "rules",
    BallRules: "balls",
    Tree: "tree",
    Tally: "tally",
    ClassTallies: "class_tallies",
    WeightedSum: "weighted_sum",
    TiedSum: "weighted_sum",
}
MOST_COLUMNS = 150


@dataclass(frozen=True)
class Answer:
    """A class, and the run's code for it, which gives it one colour all over the page."""

    name: str
    code: int


@dataclass(frozen=True)
class Diagram:
    html: Markup
    # The line with data-line="i" lights up for a case that meets all the conditions of lines[i].
    lines: list[Path]


def diagram(form: Form | None, classes: Sequence[Answer], label: str) -> Diagram | None:
    """`classes` go by the form's own codes. None for a classifier that is better put in words."""
    if form is None or type(form) not in _TEMPLATES or not 0 < len(form.columns) <= MOST_COLUMNS:
        return None
    lines: list[Path] = []

    def line(conditions: Sequence[Condition]) -> int:
        lines.append(tuple(conditions))
        return len(lines) - 1

    html = render(
        f"forms/{_TEMPLATES[type(form)]}.html",
        form=form,
        classes=classes,
        label=label,
        line=line,
        factors=factors,
    )
    return Diagram(Markup(html), lines)


def leaves(node: Question | Leaf, path: Path = ()) -> Iterator[Path]:
    """The conditions that lead to each leaf, from the top of the drawing down."""
    if isinstance(node, Leaf):
        yield path
    else:
        yield from leaves(node.yes, (*path, node.condition))
        yield from leaves(node.no, (*path, node.condition.negated()))
