"""The theorems that turn a classifier's errors and a share of δ into a certificate.

Those for all m rows give their bound twice: compiled, for a whole table, and plainly, for
verification. A half has few candidates, so its bounds are always plain.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from scmlearn import bounds
from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.certificates.budget import Share
from scmlearn.certificates.plain_bounds import plain_binomial, plain_stable
from scmlearn.certificates.priors import subset_nats


@dataclass(frozen=True)
class Evidence:
    """What the table stores for the bounds on all m rows, of one classifier or of each of many."""

    m: int
    d: IntArray  # rows in the compression set
    k: IntArray  # errors on the other rows
    nats: FloatArray
    train_errors: IntArray

    def with_classes_named(self, unlisted: int) -> "Evidence":
        """Pay for a list of classes: one row joins the compression set for each unlisted class.

        Errors on those rows stay in k, which can only raise a bound.
        """
        d = self.d + unlisted
        nats = self.nats + subset_nats(self.m, unlisted)
        return Evidence(self.m, d, np.minimum(self.k, self.m - d), nats, self.train_errors)


class Compression:
    """For every classifier that a compression set and a message name (Laviolette et al., Thm. 1).

    The prior spreads the share over those classifiers, and each one's `nats` say how thinly.
    """

    bound: ClassVar[str] = "binomial"  # the table's bound_… that is the same theorem at all of δ

    def shares(self, share: Share) -> list[Share]:
        """The separate uses of the theorem that one learner's share pays for."""
        return [share]

    def certificate(self, evidence: Evidence, share: Share) -> FloatArray:
        return bounds.binomial(evidence.m - evidence.d, evidence.k, evidence.nats + share.nats)

    def plain_certificate(self, evidence: Evidence, share: Share) -> float:
        n, k = evidence.m - int(evidence.d), int(evidence.k)
        return plain_binomial(n, k, float(evidence.nats + share.nats))

    def nominal_bounds(self, evidence: Evidence, whole: Share) -> dict[str, FloatArray]:
        """The papers' bounds, by name."""
        arguments = evidence.m - evidence.d, evidence.k, evidence.nats - math.log(whole.level)
        formulas = (bounds.binomial, bounds.exp, bounds.linear)
        return {formula.__name__: formula(*arguments) for formula in formulas}


@dataclass(frozen=True)
class StableCompression(Compression):
    """For a greedy choice that no discarded row could change (Campi and Garatti, Theorem 4).

    It covers one classifier at a time, so it is used once for each size of each variant.
    """

    variants: int
    sizes: int
    bound: ClassVar[str] = "stable"

    def shares(self, share: Share) -> list[Share]:
        return [self._each(share)] * (self.variants * self.sizes)

    def certificate(self, evidence: Evidence, share: Share) -> FloatArray:
        return bounds.stable(evidence.m, evidence.d + evidence.k, self._each(share).level)

    def plain_certificate(self, evidence: Evidence, share: Share) -> float:
        return plain_stable(evidence.m, int(evidence.d + evidence.k), self._each(share).level)

    def nominal_bounds(self, evidence: Evidence, whole: Share) -> dict[str, FloatArray]:
        m, d, variant = evidence.m, evidence.d, Share(whole.split(self.variants).level)
        return super().nominal_bounds(evidence, whole) | {
            "hoeffding": bounds.hoeffding(m, d, evidence.train_errors, variant.level),
            "stable": bounds.stable(m, d + evidence.k, variant.split(self.sizes).level),
        }

    def _each(self, share: Share) -> Share:
        return share.split(self.variants * self.sizes)


def held_out_bound(n: int, k: int, share: Share) -> float:
    """For one classifier that was fixed before its n rows were seen (Laviolette et al., Eq. 1)."""
    return plain_binomial(n, k, share.nats)


def class_bounds(
    n: IntArray, k: IntArray, nats: FloatArray | float, share: Share
) -> tuple[FloatArray, FloatArray]:
    """Bounds that hold together: on the error, and on each class's, from n[class] and k[class].

    Given the labels, each class's rows are an independent sample, so Theorem 1 holds for it.
    """
    overall, each = share.by_class(len(n))
    error = bounds.binomial(np.sum(n, axis=0), np.sum(k, axis=0), nats + overall.nats)
    return error, bounds.binomial(n, k, nats + each.nats)
