"""Object stores: open one from a URI that may hold keys, and never wait for it without end."""

import atexit
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

import pyarrow as pa
from pyarrow import fs

from scmsweep.errors import InputError

Answer = TypeVar("Answer")
ANSWER_SECONDS = 60
LISTING_SECONDS = 600  # a store lists a thousand files at a time
_SLOWEST_BYTES_PER_SECOND = 10_000
_GCS_RETRY_SECONDS = 15  # Arrow's default is 15 minutes, in silence
_LAST_SECONDS = 3
_KEYS = re.compile(r"(?<=://)[^/:@]*:.*@")
_SECRET_OPTION = re.compile(r"(?i)([?&][^=&]*(?:sig|token|secret|key|password)[^=&]*=)[^&']*")
_unanswered: set[Future[Any]] = set()


def open_uri(uri: str) -> tuple[fs.FileSystem, str]:
    """The store, and the path in it."""
    shown, keys = without_keys(uri), _KEYS.search(uri)
    # Arrow would take part of such a key for the path, and quote it in its errors.
    if keys and re.search("[/?#]", keys[0]):
        raise InputError(f"the keys in {shown} must be percent-encoded: write / as %2F.")
    if uri.startswith(("gs://", "gcs://")) and "retry_limit_seconds=" not in uri:
        uri += f"{'&' if '?' in uri else '?'}retry_limit_seconds={_GCS_RETRY_SECONDS}"
    try:
        files, root = in_time(lambda: fs.FileSystem.from_uri(uri), ANSWER_SECONDS)
    except (pa.ArrowException, OSError) as error:
        cause = without_secret_options(str(error).replace(uri, shown))
        raise InputError(f"{shown} cannot be opened: {cause}.") from None
    return files, root.rstrip("/")


def without_keys(uri: str) -> str:
    """The URI as messages and logs may show it."""
    return without_secret_options(_KEYS.sub("", uri))


def without_secret_options(text: str) -> str:
    """Azure's errors quote the address of the request, with its signature."""
    return _SECRET_OPTION.sub(r"\1…", text)


def transfer_seconds(size: int) -> float:
    """How long a store may take over a file of this many bytes."""
    return ANSWER_SECONDS + size / _SLOWEST_BYTES_PER_SECOND


def in_time(request: Callable[[], Answer], seconds: float) -> Answer:
    """Make a request in a thread, which is left behind if it takes longer than this.

    Arrow cannot cancel a request. The thread also keeps Ctrl-C from coming between opening a stream
    and writing to it, after which closing the stream would publish an empty file.
    """
    answer: Future[Answer] = Future()
    _unanswered.add(answer)
    answer.add_done_callback(_unanswered.discard)

    def ask() -> None:
        try:
            answer.set_result(request())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    if not wait([answer], seconds).done:
        raise TimeoutError(f"the store has not answered in {seconds:.0f} s")
    return answer.result()


@atexit.register
def _let_requests_end() -> None:
    """Arrow crashes if a request ends while Python shuts down. One that hangs is harmless."""
    wait(_unanswered.copy(), _LAST_SECONDS)
