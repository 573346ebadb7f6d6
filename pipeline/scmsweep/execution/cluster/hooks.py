"""Every use of Ray's private names, each for something that its public interface cannot do.

Joining a cluster needs none. If a new Ray has moved one, the sweep is refused with a message.
"""

import importlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import psutil
import ray

from scmsweep.errors import SweepError

_KEEP_CODE_SECONDS = 7 * 24 * 3600
_QUIET_PROCESSES = {"gcs_server", "raylet", "reaper"}


def confine_to_loopback() -> None:
    """Keep a private Ray from listening on the network or contacting anything, or else refuse it.

    The dashboard's process asks cloud metadata addresses where it is, even with the dashboard and
    usage reports off. The monitors serve autoscaling and log forwarding, and only slow the start.
    This lasts as long as the process.
    """
    # This comes first, because a Ray that ignores the variable asks the network for its address.
    if _private_name("ray_constants", "ENABLE_RAY_CLUSTER"):
        raise unfit("ignores the variable that keeps it on loopback")
    _require_loopback(ray.util.get_node_ip_address())  # type: ignore[no-untyped-call]
    node = _private_name("node", "Node")
    if not hasattr(node, "start_api_server"):
        raise unfit("no longer has Node.start_api_server")
    for name in ("start_api_server", "start_monitor", "start_log_monitor"):
        setattr(node, name, lambda *_, **__: None)
    start = _private_name("services", "start_ray_process")
    ray._private.services.start_ray_process = _only_if_quiet(start)


def _only_if_quiet(start: Callable[..., Any]) -> Callable[..., Any]:
    """A name that is still there may no longer be the one that starts the dashboard."""

    def checked(command: object, process_type: str, *others: object, **options: object) -> Any:
        if process_type not in _QUIET_PROCESSES:
            raise unfit(f'starts a "{process_type}" process that may contact the network')
        return start(command, process_type, *others, **options)

    return checked


def require_listening_on_loopback() -> None:
    """Look at the sockets of a Ray that has started, before it is given any rows."""
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections():
                if connection.status == psutil.CONN_LISTEN:
                    _require_loopback(connection.laddr[0])


def _require_loopback(address: str) -> None:
    if not ip_address(address.removeprefix("::ffff:")).is_loopback:
        raise unfit(f"would listen on {address}, which the network can reach")


def uploaded(code: dict[str, Any]) -> dict[str, Any]:
    """Send local `py_modules` to a Ray that is already running. Only `ray.init` does so itself."""
    upload = _private_name("runtime_env.py_modules", "upload_py_modules_if_needed")
    pin = _private_name("runtime_env.packaging", "pin_runtime_env_uri")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            uris = upload(code, include_gitignore=False, scratch_dir=scratch)["py_modules"]
        for uri in uris:  # or the head would drop it before a late node asks for it
            pin(uri, expiration_s=_KEEP_CODE_SECONDS)
    except TypeError as error:
        raise unfit(f"has changed its private functions ({error})") from error
    return {"py_modules": uris}


def _private_name(module: str, name: str) -> Any:
    try:
        found = getattr(importlib.import_module(f"ray._private.{module}"), name, None)
    except ImportError:
        found = None
    if found is None:
        raise unfit(f"no longer has {name}")
    return found


def unfit(fault: str) -> SweepError:
    return SweepError(
        f"Ray {ray.__version__} {fault}, so scmsweep cannot use it. Upgrade scmsweep, install "
        '"ray<2.62", or pass --cpus 1, which needs no Ray.'
    )
