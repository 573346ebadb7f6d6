"""The program of the child process that talks to Ray for one sweep. It ends when the sweep does."""

import logging
import os
import sys
import threading
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from scmsweep.execution.cluster.messages import Connect, Connecting, Refused, Report


def main(sweep: "Connection[Any, Any]") -> None:
    requests: SimpleQueue[Any] = SimpleQueue()
    reports: SimpleQueue[Report] = SimpleQueue()
    for take, give in ((sweep.recv, requests.put), (reports.get, sweep.send)):
        threading.Thread(target=_relay, args=(take, give), daemon=True).start()

    from scmsweep.execution.cluster.dispatcher import Dispatcher

    connect: Connect = requests.get()
    reports.put(Connecting())
    if refusal := _connect(connect):
        reports.put(refusal)
        threading.Event().wait()
    dispatcher = Dispatcher(reports.put, one_machine=connect.private)
    while True:
        dispatcher.send(requests.get())


def _relay(take: Any, give: Any) -> None:
    """Pass messages on. If the sweep was killed, end at once, whatever Ray is in the middle of."""
    try:
        while True:
            give(take())
    finally:
        os._exit(0)


def _connect(connect: Connect) -> Refused | None:
    import ray

    from scmsweep.execution.cluster import hooks

    sys.argv[0] = connect.program
    try:
        if connect.private:
            hooks.confine_to_loopback()
        ray.init(logging_level=logging.ERROR, log_to_driver=False, **connect.options)
        if connect.private:
            hooks.require_listening_on_loopback()
    except Exception as error:  # Ray raises the bare class too
        cause = f"{error}: {error.__cause__}" if error.__cause__ else str(error)
        if "keyword argument" in cause:  # some options of `ray.init` are private too
            cause = str(hooks.unfit(f"has changed its options ({cause})"))
        # Ray 2.58 gives this error only as a traceback in the text of another.
        return Refused(cause, by_authentication="AuthenticationError" in f"{type(error)}{cause}")
    return None


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
