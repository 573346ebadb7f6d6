"""The IVM's kernels: their names, what they fit on the reference rows, and their values."""

import re
from typing import Literal

import numpy as np
from pydantic import Field

from scmlearn.basics.arrays import FloatArray, sum_down
from scmlearn.basics.record import Record

_PARAMETERS = {"linear": (), "affine": ("a",), "rbf": ("a", "gamma")}
MOST_ROWS_FOR_WIDTH = 1000


class Kernel(Record):
    """linear is xᵀx′, affine a·((x−x̄)ᵀ(x′−x̄)/w + 1), and rbf a·exp(−γ‖x−x′‖²/w)."""

    family: Literal["linear", "affine", "rbf"]
    a: float = Field(1.0, ge=1e-6, le=1e6)
    gamma: float = Field(1.0, ge=1e-6, le=1e6)
    width: float = Field(1.0, gt=0)  # w, the reference rows' median squared distance
    mean: tuple[float, ...] = ()  # x̄, the reference rows' mean

    @classmethod
    def parse(cls, text: str) -> "Kernel":
        """Read a name such as "rbf(a=10, gamma=0.25)"."""
        match = re.fullmatch(r"(\w+)(?:\((.*)\))?", text.replace(" ", ""))
        try:
            if match:
                given = dict(part.split("=") for part in match[2].split(",")) if match[2] else {}
                if match[1] in _PARAMETERS and set(given) <= set(_PARAMETERS[match[1]]):
                    return cls.model_validate({"family": match[1], **given})
        except ValueError:
            pass
        raise ValueError(
            f'"{text}" is no kernel. Write "linear", "affine(a=10)" or "rbf(a=10, gamma=0.25)", '
            "with numbers from 1e-6 to 1e6"
        )

    @property
    def name(self) -> str:
        given = ", ".join(f"{p}={getattr(self, p):.12g}" for p in _PARAMETERS[self.family])
        return f"{self.family}({given})" if given else self.family

    def fitted(self, reference: FloatArray) -> "Kernel":
        """With w and x̄ from reference[coordinate, row]."""
        from scipy.spatial.distance import pdist

        count = reference.shape[1]
        if self.family == "linear" or reference.size == 0:
            return self
        some = reference[:, :: -(-count // MOST_ROWS_FOR_WIDTH)]
        width = float(np.median(pdist(some.T, "sqeuclidean"))) if count > 1 else 0.0
        mean = tuple((sum_down(reference.T) / count).tolist()) if self.family == "affine" else ()
        return self.model_copy(update={"width": width or 1.0, "mean": mean})

    def between(self, left: FloatArray, right: FloatArray) -> FloatArray:
        """K for each pair of columns of [coordinate, row] arrays. `right` may have just one."""
        left, right = self.centred(left), self.centred(right)
        return self.of_sums(sum_down((left - right) ** 2 if self.by_distance else left * right))

    @property
    def by_distance(self) -> bool:
        """Whether K depends on the sum of two rows' squared gaps, and not of their products."""
        return self.family == "rbf"

    def centred(self, vectors: FloatArray) -> FloatArray:
        shifted = self.family == "affine" and self.mean
        return vectors - np.array(self.mean)[:, None] if shifted else vectors

    def of_sums(self, sums: FloatArray) -> FloatArray:
        """K, from the sums over the coordinates of centred rows."""
        if self.family == "rbf":
            return self.a * np.exp(-self.gamma * sums / self.width)
        return sums if self.family == "linear" else self.a * (sums / self.width + 1)
