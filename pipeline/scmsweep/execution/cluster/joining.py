"""Join a running cluster, or say soon why that fails. Left to itself, Ray tries for minutes."""

import json
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scmsweep.errors import InputError, SweepError
from scmsweep.execution.cluster.child_link import ChildLink
from scmsweep.execution.cluster.messages import Link, Nodes, Refused
from scmsweep.execution.cluster.scratch import scratch_folder
from scmsweep.execution.cluster.shipping import our_code
from scmsweep.execution.jobs import SUBMITTED_JOB, split_address

CONNECT_SECONDS = 8
ANSWER_SECONDS = 20
_VARIABLES = {
    "RAY_gcs_server_request_timeout_seconds": "10",  # also how long Ray looks for a node here
    "RAY_gcs_server_port_wait_time_s": "1",  # or Ray 2.58 would try a wrong token 20 times
    "RAY_OVERRIDE_JOB_RUNTIME_ENV": "1",  # our `py_modules` list the job's too
}
_NO_HEAD = re.compile("Could not find any running Ray|Failed to connect to GCS")
_VERSIONS = re.compile(r"Ray: (\S+)\s+Python: (\S+)")


@contextmanager
def joined(address: str) -> Iterator[Link]:
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    if address != "auto":
        _reach(address)
    job = json.loads(os.environ.get(SUBMITTED_JOB, "{}"))
    options = {"address": address, "runtime_env": our_code(beside=job.get("runtime_env") or {})}
    # A client must authenticate just as its cluster does, and Ray's default changed in 2.61.
    modes = [mode] if (mode := os.environ.get("RAY_AUTH_MODE")) else ["token", "disabled"]
    with scratch_folder() as folder:
        for mode in modes:
            with ChildLink(
                Path(folder), {**_VARIABLES, **os.environ, "RAY_AUTH_MODE": mode}
            ) as link:
                answer = link.connect(options, ANSWER_SECONDS)
                if isinstance(answer, Nodes):
                    yield link
                    return
            if not (isinstance(answer, Refused) and answer.by_authentication):
                break
    raise _explained(address, answer if isinstance(answer, Refused) else None)


def _reach(address: str) -> None:
    host_and_port = split_address(address)
    try:
        socket.create_connection(host_and_port, CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"no Ray cluster answers at {address}: {getattr(error, 'strerror', None) or error}. "
            "Check the address, and that the head node is running."
        ) from error


def _explained(address: str, refusal: Refused | None) -> SweepError:
    """Ray gives most causes only in words. Those that are not known here are passed on."""
    if refusal and not refusal.by_authentication and _NO_HEAD.search(refusal.cause):
        refusal = None
    if address == "auto" and refusal is None:
        return InputError(
            "--address auto finds no Ray cluster on this machine. Start one, give the head node's "
            "HOST:PORT, or leave --address out to use this machine alone."
        )
    if refusal is None:
        return InputError(
            f"what listens at {address} does not answer as a Ray head node. Give the port of "
            "`ray start --head` (6379 by default), not that of the dashboard or of Ray Client."
        )
    cluster = "this machine's Ray cluster" if address == "auto" else f"the Ray cluster at {address}"
    if refusal.by_authentication:
        mode = os.environ.get("RAY_AUTH_MODE")
        return InputError(
            f"{cluster} wants its token, and ours is missing or wrong. Give it in RAY_AUTH_TOKEN, "
            "RAY_AUTH_TOKEN_PATH or ~/.ray/auth_token."
            + (f' Or else RAY_AUTH_MODE, which is "{mode}" here, differs there.' if mode else "")
        )
    if len(versions := _VERSIONS.findall(refusal.cause)) == 2:
        theirs, ours = (f"Ray {ray} on Python {python}" for ray, python in versions)
        return InputError(
            f"{cluster} runs {theirs}, and this is {ours}. Both must match exactly: install "
            "scmsweep in the environment that the cluster uses."
        )
    if "No node info found" in refusal.cause:
        return InputError(
            f"this machine is not a node of {cluster}. Run the command on one that is, or join "
            f"first with: ray start --address={address} --num-cpus=0"
        )
    return SweepError(f"cannot join {cluster}: {refusal.cause}")
