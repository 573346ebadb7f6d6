"""Which label values are one class, and which class is the positive one."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from scmlearn.basics.arrays import IntArray
from scmlearn.data.sample import UNSEEN
from scmsweep.errors import InputError
from scmsweep.text.phrases import listed_counts, listed_names, quoted

ClassKey = str | Decimal

# A comma before three digits may mark thousands, so such a label stays text.
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*|,[0-9]{1,2})?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?")
_CONVENTIONAL = frozenset({Decimal(1), "yes", "y", "true", "t", "positive", "pos", "+"})


def class_key(label: str) -> ClassKey:
    """Equal for the spellings of one class: any case or padding, and 1, +1 or 1.0."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().replace("−", "-").split())
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else text


class Classes(BaseModel):
    """The two classes, in the user's own spelling."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    positive: str
    negative: str
    reason: Literal["given", "conventional", "rarer"]
    against_rest: bool = False
    pooled: tuple[str, ...] = ()  # the labels that make up the positive class, if several do

    @property
    def names(self) -> tuple[str, ...]:
        """By class code."""
        return self.negative, self.positive

    def codes(self, labels: pd.Categorical) -> IntArray:
        return self.is_positive(labels).astype(np.int16)

    def is_positive(self, labels: pd.Categorical) -> NDArray[np.bool_]:
        keys = [class_key(str(name)) for name in labels.categories]
        positives = set(map(class_key, (self.positive, *self.pooled)))
        if not self.against_rest:
            for code in np.unique(labels.codes):
                if code < 0 or keys[code] not in (*positives, class_key(self.negative)):
                    name = "" if code < 0 else str(labels.categories[code])
                    raise InputError(
                        f"the label {quoted(name)} is neither {quoted(self.positive)} nor "
                        f"{quoted(self.negative)}, the classes in training. "
                        "Correct or remove the rows that have it."
                    )
        return np.isin(labels.codes, [code for code, key in enumerate(keys) if key in positives])


class ManyClasses(BaseModel):
    """More than two classes, in the user's own spelling and in `class_order`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    names: tuple[str, ...] = Field(min_length=3)

    def codes(self, labels: pd.Categorical) -> IntArray:
        """A label that is none of the classes gets the code UNSEEN."""
        known = {class_key(name): code for code, name in enumerate(self.names)}
        codes = [known.get(class_key(str(name)), UNSEEN) for name in labels.categories]
        return np.take(np.array([*codes, UNSEEN], np.int16), labels.codes)


AnyClasses = Classes | ManyClasses


def list_classes(counts: Mapping[str, int], positive: str | Sequence[str] | None) -> AnyClasses:
    """All of more than two classes, unless one is to be told from the rest."""
    present = sorted((name for name, count in counts.items() if count), key=class_order)
    if len(present) > 2 and positive is None:
        return ManyClasses(names=tuple(present))
    return choose_classes(counts, positive)


def find_class(counts: Mapping[str, int], wanted: str) -> str:
    for name in counts:
        if class_key(name) == class_key(wanted):
            return name
    several = " For several, give --positive once for each." if "," in wanted else ""
    raise InputError(
        f"--positive is {quoted(wanted)}, and no row has that label. "
        f"Choose one of {listed_counts(counts)}.{several}"
    )


def choose_classes(counts: Mapping[str, int], positive: str | Sequence[str] | None) -> Classes:
    """The given class, or else a conventional one, or else the rarer one.

    Of two equally common classes the one that sorts last is positive, as 1 is beside 0.
    """
    if len(counts) < 2 or (len(counts) > 2 and positive is None):
        raise InputError(
            f"two classes are needed, and the labels are {listed_counts(counts)}. "
            "Of more than two, choose one with --positive VALUE to tell it from the rest."
        )
    if not isinstance(positive, str | None):
        if len(positive) > 1:
            return _pooled(counts, positive)
        (positive,) = positive
    reason: Literal["given", "conventional", "rarer"]
    conventional = [name for name in counts if class_key(name) in _CONVENTIONAL]
    if positive is not None:
        chosen, reason = find_class(counts, positive), "given"
    elif len(conventional) == 1 and _is_convention(counts):
        chosen, reason = conventional[0], "conventional"
    else:
        last_first = sorted(counts, key=class_order, reverse=True)
        chosen, reason = min(last_first, key=counts.__getitem__), "rarer"
    others = [name for name in counts if name != chosen]
    if len(others) > 1:
        return Classes(positive=chosen, negative=f"not {chosen}", reason=reason, against_rest=True)
    return Classes(positive=chosen, negative=others[0], reason=reason)


def _pooled(counts: Mapping[str, int], positives: Sequence[str]) -> Classes:
    """Not every one of them need occur: a drug may have no intermediate isolate."""
    keys = set(map(class_key, positives))
    others = [name for name in counts if class_key(name) not in keys]
    if len(others) in (0, len(counts)):
        raise InputError(
            f"--positive names {listed_names(positives)}, and {'no' if others else 'every'} row "
            f"has one of those labels. The labels are {listed_counts(counts)}."
        )
    return Classes(
        positive=" or ".join(positives),
        negative=others[0] if len(others) == 1 else f"neither {' nor '.join(positives)}",
        reason="given",
        against_rest=len(others) > 1,
        pooled=tuple(positives),
    )


def class_order(name: str) -> tuple[bool, ClassKey]:
    """Numbers by size, then text whatever its case."""
    key = class_key(name)
    return isinstance(key, str), key


def _is_convention(counts: Mapping[str, int]) -> bool:
    """The letters Y and T mean yes and true only beside N and F."""
    keys = set(map(class_key, counts))
    return not keys & {"y", "t"} or keys in ({"y", "n"}, {"t", "f"})
