"""Whether a running cluster can be joined. Left to itself, Ray tries for many minutes."""

import ipaddress
import socket
from dataclasses import dataclass

from scmsweep.errors import InputError

CONNECT_SECONDS = 8
ANSWER_SECONDS = 20


@dataclass(frozen=True)
class Findings:
    """What a cluster's head has told us."""

    token_accepted: bool
    ray_version: str = ""
    python_version: str = ""
    has_node_here: bool = False


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535 or "/" in host:
        raise InputError(
            f'--address must be HOST:PORT of the head node, as `ray start` takes it, or "auto", '
            f'and is "{address}".'
        )
    return host.strip("[]"), int(port)


def reach(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """The IP address at which something answers."""
    host_and_port = split_address(address)
    try:
        with socket.create_connection(host_and_port, CONNECT_SECONDS) as connection:
            return ipaddress.ip_address(connection.getpeername()[0])
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"no Ray cluster answers at {address}: {getattr(error, 'strerror', None) or error}. "
            "Check the address, and that the head node is running."
        ) from error


def require_usable(address: str, found: Findings | None, versions: tuple[str, str]) -> None:
    """`versions` are those of Ray and Python here."""
    if found is None:
        raise InputError(
            f"what listens at {address} does not answer as a Ray head node. Give the port of "
            "`ray start --head` (6379 by default), not that of the dashboard or of Ray Client."
        )
    if not found.token_accepted:
        raise InputError(
            f"the Ray cluster at {address} wants its token, and ours is missing or wrong. Give it "
            "in RAY_AUTH_TOKEN, RAY_AUTH_TOKEN_PATH or ~/.ray/auth_token."
        )
    if (found.ray_version, found.python_version) != versions:
        raise InputError(
            f"the Ray cluster at {address} runs Ray {found.ray_version} on Python "
            f"{found.python_version}, and this is Ray {versions[0]} on Python {versions[1]}. Both "
            "must match exactly: install scmsweep in the environment that the cluster uses."
        )
    if not found.has_node_here:
        raise InputError(
            f"this machine is not a node of the Ray cluster at {address}. Run the command on one "
            f"that is, or join first with: ray start --address={address} --num-cpus=0"
        )
