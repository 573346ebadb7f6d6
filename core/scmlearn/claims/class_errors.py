"""Bounds on a model's error and on each class's error rate, in place of its certificate."""

from collections.abc import Sequence
from typing import Any, Literal

from scmlearn.basics.wording import ClassNames, percent_above
from scmlearn.claims.claim import Answers, Claim
from scmlearn.claims.findings import Limit
from scmlearn.claims.promise import Wording


class ClassErrors(Claim):
    """They spend the certificate's share again, so they hold together, but not together with it."""

    kind: Literal["class errors"] = "class errors"
    error: float
    rates: tuple[float, ...]  # by class

    def named(self, classes: ClassNames) -> dict[str, Any]:
        """A winner's `class_certificates`."""
        if len(self.rates) == 2:
            names = ("error", "false_positive_rate", "false_negative_rate")
            return dict(zip(names, (self.error, *self.rates), strict=True))
        return {"error": self.error, "classes": dict(zip(classes.names, self.rates, strict=True))}

    def sentence(self, words: Wording) -> str:
        names, two = words.classes.names, len(self.rates) == 2
        if two:
            names = (f"{names[0]} (false positives)", f"{names[1]} (false negatives)")
        each = ", ".join(
            f"{percent_above(rate)} of those that are {name}"
            for name, rate in zip(names, self.rates, strict=True)
        )
        sentence = (
            f"of {words.population}, this model errs on at most {each}, and "
            f"{percent_above(self.error)} of all{words.guess.compared_with(self.error)}"
        )
        if two and sum(self.rates) >= 1:
            sentence += " The two rates are no better than the majority class's, which sum to 100%."
        return sentence

    def limits(self, new: Answers) -> Sequence[Limit]:
        each = (
            Limit(*new.in_class(code), rate, "error in a class")
            for code, rate in enumerate(self.rates)
        )
        return [Limit(len(new.labels), new.errors, self.error, "error"), *each]
