"""Moved to the form."""

from scmlearn.forms.gaussian_process.posterior import Posterior

__all__ = ["Posterior"]
