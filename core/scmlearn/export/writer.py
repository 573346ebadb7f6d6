"""Write any form in any language, with the arithmetic of its `predict`, step for step."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from scmlearn.data.preprocessing import NumericFeature
from scmlearn.export.inputs import Input
from scmlearn.export.language import Cases, Comparison, Decision, ExportError, Language, Scores
from scmlearn.forms import BallRules, ClassTallies, Form, Rules, Tally, TiedSum, Tree, WeightedSum
from scmlearn.forms.balls import Nearness, within
from scmlearn.forms.bands import Factor
from scmlearn.forms.card_lines import printed_factors
from scmlearn.forms.conditions import Condition, exact_value
from scmlearn.forms.legend import NO_LEGEND
from scmlearn.forms.tally import Item
from scmlearn.forms.tied_sum import TIE
from scmlearn.forms.tree import Leaf, Node, Question
from scmlearn.forms.true_cut import last_float
from scmlearn.forms.weighted_sum import DECIMALS, Summand

WRITTEN_FORMS = (Rules, BallRules, Tree, Tally, ClassTallies, WeightedSum)


@dataclass(frozen=True)
class Writer:
    language: Language
    columns: Mapping[str, Input]

    def label(self, form: Form, labels: Sequence[str]) -> Decision:
        """`labels` has an expression for each of the form's class codes."""
        language = self.language
        match form:
            case Rules():
                return _any_of(list(map(self.condition, form.conditions)), form.label, labels)
            case BallRules():
                return _any_of(self._balls(form), form.label, labels)
            case Tree():
                return self._subtree(form.root, lambda leaf: labels[leaf.label])
            case Tally():
                return _any_of([f"{self.total(form)} > {form.cutoff}"], 1, labels)
            case ClassTallies():
                items = [(self._all(item.conditions), item.points) for item in form.items]
                return language.highest(Scores(self._totals(form), form.start, items), labels)
            case TiedSum():
                return _any_of([self._tied_sum(form)], 1, labels)
            case WeightedSum():
                limit = form.threshold + form.allowance
                return _any_of([language.compared(self._sum(form), ">", limit)], 1, labels)
        raise ExportError(f"a model of the shape {form.shape} cannot be exported.")

    def scores(self, form: Form) -> Sequence[Decision]:
        """The form's one score, or one for each of more than two classes, or none."""
        language = self.language
        match form:
            case Rules(scored_by=TiedSum() as card):
                return self.scores(card)
            case Tree() if classes := len(form.leaves[0].counts):
                return [self._shares(form, code) for code in range(classes == 2, classes)]
            case Tally():
                return [self.total(form)]
            case ClassTallies():
                return self._totals(form)
            case TiedSum():
                return [self._tied_terms(form)[0]]
            case WeightedSum():
                tens = language.number(10.0**DECIMALS)
                return [f"{language.rounded(f'{self._sum(form)} * {tens}')} / {tens}"]
        return []

    def total(self, form: Tally) -> str:
        return self.language.named("total", self._points(form.items, 0, 0))

    def condition(self, condition: Condition) -> str:
        language, column, test = self.language, self.columns[condition.column], condition.test
        if test == ">" or test == "<=":
            passes = language.passes(column, test, condition.cut)
            return language.unless_missing(column, passes, condition.if_missing)
        if test in ("in", "not in"):
            return language.is_among(column, condition.categories, test == "in")
        return language.is_missing(column, test == "missing")

    def _all(self, conditions: Sequence[Condition]) -> str:
        return self._joined(list(map(self.condition, conditions)), True)

    def _subtree(self, node: Node, at_leaf: Callable[[Leaf], str]) -> Decision:
        """A list of cases goes on into the answer that nests deeper, and nests the other.

        So a tree of n leaves nests at most log₂ n deep. SQLite's parser overflows at 19.
        """
        if not isinstance(node, Question):
            return at_leaf(node)
        condition = node.condition
        nested, rest = self._subtree(node.yes, at_leaf), self._subtree(node.no, at_leaf)
        if _depth(nested) > _depth(rest):
            condition, nested, rest = condition.negated(), rest, nested
        first = (self.condition(condition), nested)
        if isinstance(rest, str):
            return Cases([first], rest)
        return Cases([first, *rest.cases], rest.otherwise)

    def _shares(self, tree: Tree, code: int) -> Decision:
        number = self.language.number
        return self.language.double(self._subtree(tree.root, lambda at: number(at.shares[code])))

    def _totals(self, form: ClassTallies) -> list[str]:
        return [self._points(form.items, code, start) for code, start in enumerate(form.start)]

    def _points(self, items: Sequence[Item], code: int, start: int) -> str:
        """One class's total: a term for each part of the printed card."""
        printed = printed_factors(items, NO_LEGEND)
        scoring = [f for f in printed if any(band.points[code] for band in f.bands)]
        terms = [self.language.chosen(self._factor(factor, code)) for factor in scoring]
        return self.language.added([*([str(start)] if start else []), *terms])

    def _factor(self, factor: Factor, code: int) -> Cases:
        language, (*bands, last) = self.language, factor.bands
        if factor.is_joined:
            return Cases([(self._all(last.conditions), str(last.points[code]))], "0")
        column = self.columns[factor.title]
        if column.kind == "category":
            cases = [(self._all(band.conditions), str(band.points[code])) for band in bands]
            return Cases(cases, str(last.points[code]))
        # The last band is for a missing number. With that one first, and then each band of a single
        # number, such as a code, every other needs only its top.
        cases = [(language.is_missing(column, True), str(last.points[code]))]
        *lower, top = (band for band in bands if exact_value(band.conditions) is None)
        for band in bands:
            if (number := exact_value(band.conditions)) is not None:
                above = language.passes(column, ">", band.conditions[0].cut)
                test = language.joined([above, language.passes(column, "<=", number)], "and")
                cases.append((test, str(band.points[code])))
        for band in lower:
            test = language.passes(column, "<=", band.conditions[-1].cut)
            cases.append((test, str(band.points[code])))
        return Cases(cases, str(top.points[code]), in_turn=True)

    def _sum(self, form: WeightedSum) -> str:
        terms = list(map(self._summand, form.summands))
        return self.language.named("total", self.language.added(terms))

    def _joined(self, tests: Sequence[str], every: bool) -> str:
        return (
            tests[0] if len(tests) == 1 else self.language.joined(tests, "and" if every else "or")
        )

    def _summand(self, summand: Summand) -> str:
        language, column = self.language, self.columns[summand.column]
        points = language.number(summand.points)
        if summand.category is not None:
            has_it = language.is_among(column, [summand.category], True)
            return language.expression(language.double(language.when(has_it, points, "0")))
        value = language.filled(column, summand.fill)
        return f"{points} * {language.clipped(value, summand.lowest, summand.highest)}"

    def _tied_terms(self, form: TiedSum) -> tuple[str, list[str]]:
        """The total, and the size of each of its terms."""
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
        return language.named("total", language.added(terms)), sizes

    def _tied_sum(self, form: TiedSum) -> str:
        language, (total, sizes) = self.language, self._tied_terms(form)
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


def _any_of(tests: Sequence[str], code: int, labels: Sequence[str]) -> Decision:
    cases = [(test, labels[code]) for test in tests]
    return Cases(cases, labels[1 - code]) if cases else labels[1 - code]


def _depth(decision: Decision) -> int:
    return 0 if isinstance(decision, str) else decision.depth
