"""The classifier: points for each unit of a column, within a stated range of it."""

from scmlearn.data.preprocessing import Preprocessing
from scmlearn.forms.weighted_sum import DECIMALS, Summand, WeightedSum
from scmlearn.learners.classifier import Classifier


class LinearCard(Classifier):
    """Positive where the total is over the threshold. With no terms, the total is 0."""

    terms: tuple[Summand, ...]
    threshold: float

    @property
    def size(self) -> int:
        return len(self.terms)

    def form(self, preprocessing: Preprocessing) -> WeightedSum:
        allowance = 10.0**-DECIMALS / 2
        return WeightedSum(summands=self.terms, threshold=self.threshold, allowance=allowance)

    def with_cutoff(self, cutoff: float) -> "LinearCard":
        return LinearCard(terms=self.terms, threshold=cutoff)
