"""Moved to the form."""

from scmlearn.forms.gaussian_process.covariance import Kernel

__all__ = ["Kernel"]
