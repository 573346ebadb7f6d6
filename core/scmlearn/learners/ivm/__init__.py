"""The Informative Vector Machine (Lawrence and Herbrich), linear and with kernels."""

from scmlearn.learners.ivm.learner import Ivm, IvmSettings

__all__ = ["Ivm", "IvmSettings"]
