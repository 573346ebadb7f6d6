"""What a run's classes mean for its learners, and for the labels that its models give back."""

import numpy as np
import pandas as pd

from scmlearn.learners import LEARNERS
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import AnyClasses, Classes, Matrix, Source
from scmsweep.storage.provenance import LabelValue
from scmsweep.text.phrases import listed, quoted

_WHY_POSITIVE = {
    "given": "as given",
    "conventional": "by convention",
    "rarer": "the rarer one",
}


def able_learners(config: Config, classes: AnyClasses) -> tuple[Config, list[str]]:
    """The settings without the learners that cannot tell these classes apart, and a notice."""
    chosen, count = config.sweep.learners, len(classes.names)
    able = [name for name in chosen if count == 2 or config.kinds[name].traits.many_classes]
    if len(able) == len(chosen):
        return config, []
    unable = ", ".join(name for name in chosen if name not in able)
    way_out = "choose one class with --positive VALUE to tell it from the rest"
    if not able:
        others = ",".join(name for name, learner in LEARNERS.items() if learner.traits.many_classes)
        raise InputError(
            f"the label has {count} values, and {unable} can tell only two classes apart. Use "
            f"--learners {others}, or {way_out}."
        )
    notice = f"Left out, since the label has {count} classes: {unable}. To use them, {way_out}."
    return config.keeping(able), [notice]


def require_fit_for_goal(config: Config, classes: AnyClasses) -> None:
    """Taking the rarer class is a choice made by the labels, which a goal takes as given."""
    either_will_do = config.goal.risk  # its claims are alike for the two classes
    if not config.goal or (
        isinstance(classes, Classes) and (either_will_do or classes.reason != "rarer")
    ):
        return
    many = len(classes.names) > 2
    raise InputError(
        f"a goal needs {'two classes' if many else 'to know the positive class'}, and the labels "
        f"are {listed(list(map(quoted, classes.names)))}. Name the one to find with --positive "
        "VALUE."
    )


def positive_remark(classes: AnyClasses) -> str:
    if not isinstance(classes, Classes):
        return ""
    return f"; positive is {quoted(classes.positive)}, {_WHY_POSITIVE[classes.reason]}"


def label_values(classes: AnyClasses, data: Source | Matrix, label: str) -> tuple[LabelValue, ...]:
    """The classes as pandas would hold them, so that predictions compare equal to the labels."""
    column = data.get(label) if isinstance(data, pd.DataFrame) else None
    column = data.labels if isinstance(data, Matrix) else column
    if isinstance(column, pd.Series) and isinstance(column.dropna().iloc[0], str):
        return classes.names
    return typed_labels(classes)


def typed_labels(classes: AnyClasses) -> tuple[LabelValue, ...]:
    """As pandas would read them from a text file."""
    values = tuple(map(_typed, classes.names))
    mixed = len({isinstance(value, str) for value in values}) > 1
    against_rest = isinstance(classes, Classes) and classes.against_rest
    return classes.names if mixed and not against_rest else values


def _typed(name: str) -> LabelValue:
    if name.lower() in ("true", "false"):
        return name.lower() == "true"
    number = pd.to_numeric(name, errors="coerce")
    return name if not np.isfinite(float(number)) else np.asarray(number).tolist()
