"""The failures that a user can act on. Each carries the command's exit status."""


class SweepError(Exception):
    """The work failed. The message gives the cause, its place and the way out.

    Attributes
    ----------
    exit_status : int
        What the command exits with: 1, or 2 for an `InputError` and 3 for an `IncompleteRunError`.
    """

    exit_status = 1


class InputError(SweepError, ValueError):
    """A file, an option or the configuration is wrong."""

    exit_status = 2


class AbsentColumnError(InputError):
    """A table lacks columns that a model needs."""

    columns: tuple[str, ...] = ()


class IncompleteRunError(SweepError):
    """Some of the run's shards are missing or damaged."""

    exit_status = 3


class NothingQualifiesError(InputError):
    """A selector has ruled out every classifier."""


class NoModelError(InputError):
    """A classifier of an outside learner has a form that is not one of the package's."""
