"""One message for a file that a format's library cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager

from scmsweep.errors import InputError
from scmsweep.text.phrases import cause_of


@contextmanager
def damage_explained(place: str, what: str) -> Iterator[None]:
    """Wrap only the library's calls, which raise whatever a damaged file trips them over."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise damaged(place, what, cause_of(error)) from error


def damaged(place: str, what: str, cause: str) -> InputError:
    return InputError(
        f"{place}: the {what} is cut short or damaged ({cause}). Copy it again, or save it anew."
    )
