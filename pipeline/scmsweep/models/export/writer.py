"""Write any form in any language, with the arithmetic of its `predict`, step for step."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scmlearn.data.preprocessing import NumericFeature
from scmlearn.forms import Form
from scmlearn.forms.balls import BallRules, Nearness, within
from scmlearn.forms.conditions import Condition
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.forms.tied_sum import TIE, TiedSum
from scmlearn.forms.tree import Leaf, Question, Tree
from scmlearn.forms.true_cut import last_float
from scmlearn.forms.weighted_sum import Summand, WeightedSum
from scmsweep.models.export.language import Choice, Comparison, Input, Language, Scores


@dataclass(frozen=True)
class Writer:
    language: Language
    columns: Mapping[str, Input]
    labels: Sequence[str]  # an expression for each of the form's class codes

    def program(self, form: Form) -> str:
        return self.language.program(self._decision(form), list(self.columns.values()))

    def condition(self, condition: Condition) -> str:
        column, test = self.columns[condition.column], condition.test
        if test == ">" or test == "<=":
            return self.language.passes(column, test, condition.cut, condition.if_missing)
        if test in ("in", "not in"):
            return self.language.is_among(column, condition.categories, test == "in")
        return self.language.is_missing(column, test == "missing")

    def _decision(self, form: Form) -> Choice | str:
        match form:
            case Rules():
                return self._any_of(list(map(self.condition, form.conditions)), form.label)
            case BallRules():
                return self._any_of(self._balls(form), form.label)
            case Tree():
                return self._subtree(form.root)
            case Tally():
                total = self.language.total(self._scores((0,), form.items))
                return self._any_of([f"{self.language.named('total', total)} > {form.cutoff}"], 1)
            case ClassTallies():
                return self.language.highest(self._scores(form.start, form.items), self.labels)
            case TiedSum():
                return self._any_of([self._tied_sum(form)], 1)
            case WeightedSum():
                total = self.language.added(list(map(self._summand, form.summands)))
                total = self.language.named("total", total)
                limit = form.threshold + form.allowance
                return self._any_of([self.language.compared(total, ">", limit)], 1)
        raise TypeError(f"no export for {form.shape}")

    def _any_of(self, tests: Sequence[str], code: int) -> Choice | str:
        cases = [(test, self.labels[code]) for test in tests]
        return Choice(cases, self.labels[1 - code]) if cases else self.labels[1 - code]

    def _subtree(self, node: Question | Leaf) -> Choice | str:
        cases = []
        while isinstance(node, Question):
            cases.append((self.condition(node.condition), self._subtree(node.yes)))
            node = node.no
        return Choice(cases, self.labels[node.label]) if cases else self.labels[node.label]

    def _scores(self, start: Sequence[int], items: Sequence[Item]) -> Scores:
        tests = (self._joined(list(map(self.condition, item.conditions)), True) for item in items)
        return Scores(start, [(test, item.points) for test, item in zip(tests, items, strict=True)])

    def _joined(self, tests: Sequence[str], every: bool) -> str:
        return (
            tests[0] if len(tests) == 1 else self.language.joined(tests, "and" if every else "or")
        )

    def _summand(self, summand: Summand) -> str:
        language, column = self.language, self.columns[summand.column]
        points = language.number(summand.points)
        if summand.category is not None:
            return language.when(language.is_among(column, [summand.category], True), points, "0")
        value = language.filled(column, summand.fill)
        return f"{points} * {language.clipped(value, summand.lowest, summand.highest)}"

    def _tied_sum(self, form: TiedSum) -> str:
        language, terms, sizes = self.language, [], []
        for place, (summand, scale) in enumerate(zip(form.summands, form.scales, strict=True)):
            if scale is None:
                terms.append(self._summand(summand))
                sizes.append(
                    self._summand(summand.model_copy(update={"points": abs(summand.points)}))
                )
                continue
            stretched = f"{self._scaled(scale)} * {language.number(scale.span)}"
            value = language.named(f"x{place}", self._plus(stretched, scale.low))
            size = self._plus(language.absolute(value), abs(scale.low))
            terms.append(f"{language.number(summand.points)} * {value}")
            sizes.append(f"{language.number(abs(summand.points))} * ({size})")
        total = language.named("total", language.added(terms))
        size = language.named("size", language.added(sizes))
        allowance = f"{size} / {language.number(1 / TIE)}"
        if form.tie_is_positive:
            return language.compared(f"{total} + {allowance}", ">=", form.threshold)
        return language.compared(f"{total} - {allowance}", ">", form.threshold)

    def _balls(self, form: BallRules) -> list[str]:
        scaled = {
            feature.name: self.language.named(f"x{place}", self._scaled(feature))
            for place, feature in enumerate(form.scaling.features)
            if feature.type == "numeric" and form.balls
        }
        return [self._ball(form, ball, scaled) for ball in form.balls]

    def _ball(self, form: BallRules, ball: Nearness, scaled: Mapping[str, str]) -> str:
        language, gaps = self.language, []
        measure = language.squared if form.metric == "l2" else language.absolute
        places = zip(form.scaling.names, ball.center, form.scaled_center(ball), strict=True)
        for name, value, at in places:
            if name in scaled:
                gaps.append(measure(self._plus(scaled[name], -at)))
            else:
                same = language.is_among(self.columns[name], [str(value)], True)
                gaps.append(language.when(same, "0", "1"))
        test: Comparison = "<=" if ball.inside else ">"
        limit = _largest_inside(ball, form.metric)
        if form.metric == "linf":
            return self._joined([language.compared(gap, test, limit) for gap in gaps], ball.inside)
        total = language.named(f"from_row_{ball.row}", language.added(gaps))
        return language.compared(total, test, limit)

    def _scaled(self, feature: NumericFeature) -> str:
        value = self.language.filled(self.columns[feature.name], feature.fill)
        return f"({self._plus(value, -feature.low)}) / {self.language.number(feature.span)}"

    def _plus(self, value: str, amount: float) -> str:
        sign = "-" if amount < 0 else "+"
        return f"{value} {sign} {self.language.number(abs(amount))}" if amount else value


def _largest_inside(ball: Nearness, metric: str) -> float:
    """For l2 it limits the sum of squares, so that the language need have no square root."""
    root = math.sqrt if metric == "l2" else float
    last = last_float(
        lambda total: total < 0 or bool(within(root(total), ball.radius, ball.closed))
    )
    return -1.0 if last is None or last < 0 else last
