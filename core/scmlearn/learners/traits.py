"""What the rest of the package needs to know about a learner."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    """What is true of a learner whatever its settings.

    Attributes
    ----------
    term : str, default="rule"
        What a classifier's `size` counts.
    many_classes : bool, default=False
        Whether it can tell more than two classes apart.
    scores_finely : bool, default=False
        Whether its scores have many values. A goal uses only such learners, if the run has any.
    stake : int, default=1
        The learners divide each half's share of δ in these proportions.
    uses_categories : bool, default=True
        Whether it needs each column's list of categories.
    uses_scaling : bool, default=True
        Whether it works on scaled numbers, so that a column's outliers can blind it.
    memory_grows_with : str or None, default=None
        The field of its settings to lower when memory is short.
    bound_names : tuple of str, default=("binomial", "exp", "linear")
        The bounds that its theorem gives.
    selection_bound : str, default="exp"
        Which of those selects its classifier by default.
    """

    term: str = "rule"
    many_classes: bool = False
    scores_finely: bool = False
    stake: int = 1
    uses_categories: bool = True
    uses_scaling: bool = True
    memory_grows_with: str | None = None
    bound_names: tuple[str, ...] = ("binomial", "exp", "linear")
    selection_bound: str = "exp"


@dataclass(frozen=True)
class Needs:
    """What a learner's settings ask of a run.

    Attributes
    ----------
    reference_rows : bool, default=False
        Whether it fits something of its own on the reference rows.
    named_positive : bool, default=False
        Whether its settings speak of the positive class, so the labels may not choose it.
    constraints : bool, default=False
        Whether the user has asked something of its classifiers, which others need not obey.
    """

    reference_rows: bool = False
    named_positive: bool = False
    constraints: bool = False
