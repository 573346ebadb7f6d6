"""A classifier's form, drawn in HTML so that a person can apply it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

from markupsafe import Markup, escape

from scmlearn.basics.wording import ClassNames, written
from scmlearn.forms import Form, RiskCard
from scmlearn.forms.balls import BallRules
from scmlearn.forms.card_lines import about_codes, printed_factors
from scmlearn.forms.conditions import Condition
from scmlearn.forms.legend import NO_LEGEND, Legend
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
    RiskCard: "tally",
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
    letter: str | None  # what stands for it at the head of a column, if the names would not fit


def answers(names: Sequence[str]) -> list[Answer]:
    fit = max(map(len, names)) <= {2: 14, 3: 9}.get(len(names), 2)
    letters = ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))
    return [Answer(name, code, None if fit else next(letters)) for code, name in enumerate(names)]


@dataclass(frozen=True)
class Diagram:
    html: Markup
    # The line with data-line="i" lights up for a case that meets all the conditions of lines[i].
    lines: list[Path]

    @property
    def quotes_missing(self) -> bool:
        """Whether it names a category that is spelt like the word for an empty cell."""
        return str(escape(written("missing"))) in self.html.lower()

    @property
    def excludes_categories(self) -> bool:
        """Whether a line says what a category is not, which leaves an empty cell in doubt."""
        return any(c.test == "not in" for path in self.lines for c in path) and any(
            words in self.html for words in ("anything but ", " is not ", " is none of ")
        )


def diagram(
    form: Form, classes: Sequence[Answer], label: str, legend: Legend = NO_LEGEND
) -> Diagram | None:
    """`classes` go by the form's own codes. None for a classifier that is better put in words."""
    if type(form) not in _TEMPLATES or not 0 < len(form.columns) <= MOST_COLUMNS:
        return None
    lines: list[Path] = []

    def line(conditions: Sequence[Condition]) -> int:
        lines.append(tuple(conditions))
        return len(lines) - 1

    paths = leaves(form.root) if isinstance(form, Tree) else ()
    factors = printed_factors(form.items, legend) if isinstance(form, Tally | ClassTallies) else []
    html = render(
        f"forms/{_TEMPLATES[type(form)]}.html",
        form=form,
        classes=classes,
        names=ClassNames(tuple(each.name for each in classes)),
        label=label,
        line=line,
        legend=legend,
        factors=factors,
        about_codes=about_codes(factors),
        leaf_numbers={path: number for number, path in enumerate(paths, 1)},
    )
    return Diagram(Markup(html), lines)


def leaves(node: Question | Leaf, path: Path = ()) -> Iterator[Path]:
    """The conditions that lead to each leaf, from the top of the drawing down."""
    if isinstance(node, Leaf):
        yield path
    else:
        yield from leaves(node.yes, (*path, node.condition))
        yield from leaves(node.no, (*path, node.condition.negated()))
