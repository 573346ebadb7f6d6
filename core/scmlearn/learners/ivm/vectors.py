"""The IVM's classifier."""

from scmlearn.data.preprocessing import Preprocessing
from scmlearn.forms import GaussianProcess
from scmlearn.forms.gaussian_process.covariance import Kernel
from scmlearn.learners.classifier import Classifier


class Vectors(Classifier):
    """The compression rows, in the order in which they were taken, are the whole model."""

    kernel: Kernel
    threshold: float | None = None  # a goal's cut-off on the score

    @property
    def size(self) -> int:
        return len(self.compression)

    def form(self, preprocessing: Preprocessing) -> GaussianProcess:
        return GaussianProcess(
            vectors=self.compression,
            kernel=self.kernel,
            scaling=preprocessing,
            threshold=self.threshold,
        )

    def with_cutoff(self, cutoff: float) -> "Vectors":
        return self.model_copy(update={"threshold": float(cutoff)})
