"""All that an export needs to know of a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from scmlearn.export.inputs import Input
from scmlearn.forms import Form
from scmlearn.forms.legend import NO_LEGEND, Legend


@dataclass(frozen=True)
class Deployed:
    """A form, with the names of its classes and the way in which its columns are read.

    Attributes
    ----------
    form : Form
    inputs : sequence of Input
        The columns that the form uses.
    classes : sequence of str
        The run's classes. Of two, the negative one comes first.
    codes : sequence of int
        The place in `classes` of each of the form's own.
    missing_words : sequence of str or None
        The usual words for a missing value, if cells are tidied as a file's are.
    band_counts : sequence of sequence of int
        For a table of points, each band's rows of each class, if they were counted.
    legend : Legend
        The codes and orders by which those bands are printed.
    """

    form: Form
    inputs: Sequence[Input]
    classes: Sequence[str]
    codes: Sequence[int]
    missing_words: Sequence[str] | None = None
    band_counts: Sequence[Sequence[int]] = ()
    legend: Legend = NO_LEGEND

    @property
    def own_classes(self) -> list[str]:
        """The name of each of the form's class codes."""
        return [self.classes[code] for code in self.codes]
