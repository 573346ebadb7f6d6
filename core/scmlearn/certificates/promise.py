"""What a certificate promises, in plain words. Every output takes its sentence from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

from scmlearn.basics.wording import ClassNames, counted, percent_above
from scmlearn.certificates.budget import Budget, Terms
from scmlearn.certificates.goals import Goal


def confidence(delta: float) -> str:
    return f"{100 * (1 - delta):.10g}%" if delta >= 1e-9 else f"1 − {delta:g}"


@dataclass(frozen=True)
class Guess:
    """Always saying the training rows' commonest class, which any model should beat."""

    label: str
    error: float  # on the training rows

    def compared_with(self, certificate: float) -> str:
        """The end of a sentence that has stated the certificate."""
        always = f"always saying {self.label} errs on {self.error:.1%} of the training rows."
        if certificate < self.error:
            return f"; {always}"
        return f", which is no better than the majority class: {always}"


@dataclass(frozen=True)
class Promise:
    delta: float
    guess: Guess
    group: str | None = None  # the column, if training took one row of each group
    columns_from_rows: bool = False

    @property
    def opening(self) -> str:
        return f"With {confidence(self.delta)} confidence"

    @property
    def sampling(self) -> str:
        """With groups the theorem is about one row of each, and says nothing of all rows."""
        if self.group is None:
            return ""
        return f', counting one random row from each new group of "{self.group}"'

    def on_error(self, certificate: float | None) -> str:
        if certificate is None and self.columns_from_rows:
            return (
                "Not certified: the columns are listed because some row has them "
                "(columns_from_rows), so only a model that is selected by certificate, from a "
                "half, has a bound."
            )
        if certificate is None:
            return (
                "Not certified: the scaling was fitted on the training rows, which no bound covers."
            )
        return (
            f"{self.opening}, this model errs on at most {percent_above(certificate)} of "
            f"{'cases' if self.group else 'new rows'} from the same source{self.sampling}"
            f"{self.guess.compared_with(certificate)}"
        )

    def on_goal(self, goal: Goal, bound: float, classes: ClassNames, counts: Sequence[int]) -> str:
        """`counts` are the training rows of each class."""
        subject = f"{self.opening}, on {'cases' if self.group else 'new rows'} from the same source"
        if (cost := goal.false_negative_cost) is not None:
            constant = counts[1] * cost / sum(counts), counts[0] / sum(counts)
            cheaper = int(constant[1] < constant[0])
            link = "; " if bound < constant[cheaper] else ", which is no better than a constant: "
            return (
                f"{subject}{self.sampling}, this model costs at most {digits_above(bound)} a row, "
                f"where missing a case of {classes.positive} costs {cost:g} and a false alarm 1"
                f"{link}always saying {classes.of(cheaper)} costs {constant[cheaper]:.3g} on the "
                "training rows."
            )
        rate = f"{100 * (goal.least_rate or 0):.10g}%"
        chance = ", which is no better than chance" if bound >= (goal.least_rate or 0) else ""
        if goal.guarded:
            return (
                f"{subject}{self.sampling}, this model finds at least {rate} of those that are "
                f"{classes.positive}, and raises a false alarm on at most {percent_above(bound)} "
                f"of those that are {classes.negative}{chance}."
            )
        return (
            f"{subject}{self.sampling}, this model clears at least {rate} of those that are "
            f"{classes.negative}, and misses at most {percent_above(bound)} of those that are "
            f"{classes.positive}{chance}."
        )

    def on_classes(self, bounds: Mapping[str, Any], classes: ClassNames) -> str:
        """From a winner's `class_certificates`."""
        if "classes" in bounds:
            rates = bounds["classes"]
        else:
            rates = {
                f"{classes.negative} (false positives)": bounds["false_positive_rate"],
                f"{classes.positive} (false negatives)": bounds["false_negative_rate"],
            }
        each = ", ".join(
            f"{percent_above(rate)} of those that are {n}" for n, rate in rates.items()
        )
        sentence = (
            f"{self.opening}, all at once, of {'cases' if self.group else 'new rows'} from the "
            f"same source{self.sampling}, this model errs on at most {each}, and "
            f"{percent_above(bounds['error'])} of all{self.guess.compared_with(bounds['error'])}"
        )
        if len(rates) == 2 and sum(rates.values()) >= 1:
            sentence += " The two rates are no better than the majority class's, which sum to 100%."
        return sentence


def basis_of(row: Mapping[str, Any], terms: Terms) -> list[str]:
    """Which kind of certificate a row of the results has, in a sentence if it has any."""
    trained = f"It was trained on {counted(row['m'], 'row')}"
    if row.get("goal_bound") is not None:
        positives, weight = row["valid_positives"], _of_delta(row["weight"])
        walk = terms.goal is not None and terms.goal.least_rate is not None
        return [
            f"{trained}. Of those held out{', which also set its cut-off' if walk else ''}, it "
            f"misses {row['valid_false_negatives']:,} of {counted(positives, 'positive')} and "
            f"flags {row['valid_false_positives']:,} of "
            f"{counted(row['valid_rows'] - positives, 'negative')}. Its promise uses {weight}, and "
            "its overall error is not certified."
        ]
    if row["half"] is not None:
        return [
            f"{trained}; {counted(row['valid_errors'], 'error')} on the {row['valid_rows']:,} that "
            f"it never saw. Its certificate uses {_of_delta(row['weight'])}."
        ]
    if not terms.certified:
        return []
    share = float(Budget(terms).on_all_rows.fraction)
    return [
        f"{trained} and errs on {row['train_errors']:,} of them. Its certificate pays "
        f"{row['nats']:.1f} nats for the choice of model, and uses {_of_delta(share)}."
    ]


def digits_above(bound: float) -> str:
    """Three digits, rounded up so that it stays a bound."""
    return f"{float(Context(prec=3, rounding=ROUND_CEILING).plus(Decimal(bound))):g}"


def _of_delta(share: float) -> str:
    return f"{100 * share:.3g}% of the run's δ"
