"""Every use of Ray's private names, each for something that its public interface cannot do.

Joining a cluster needs none. If a new Ray has moved one, the sweep is refused with a message.
"""

import importlib
import tempfile
from typing import Any

import ray

from scmsweep.errors import SweepError

_KEEP_CODE_SECONDS = 7 * 24 * 3600


def leave_out_dashboard_and_monitors() -> None:
    """Keep a private Ray from contacting anything. This lasts as long as the process.

    The dashboard's process asks cloud metadata addresses where it is, even with the dashboard and
    usage reports off. The monitors serve autoscaling and log forwarding, and only slow the start.
    """
    node = _private_name("node", "Node")
    _require(hasattr(node, "start_api_server"), "Node.start_api_server")
    for name in ("start_api_server", "start_monitor", "start_log_monitor"):
        setattr(node, name, lambda *_, **__: None)


def uploaded(code: dict[str, Any]) -> dict[str, Any]:
    """Send local `py_modules` to a Ray that is already running. Only `ray.init` does so itself."""
    upload = _private_name("runtime_env.py_modules", "upload_py_modules_if_needed")
    pin = _private_name("runtime_env.packaging", "pin_runtime_env_uri")
    with tempfile.TemporaryDirectory() as scratch:
        uris = upload(code, include_gitignore=False, scratch_dir=scratch)["py_modules"]
    for uri in uris:  # or the head would drop it before a late node asks for it
        pin(uri, expiration_s=_KEEP_CODE_SECONDS)
    return {"py_modules": uris}


def _private_name(module: str, name: str) -> Any:
    try:
        found = getattr(importlib.import_module(f"ray._private.{module}"), name, None)
    except ImportError:
        found = None
    _require(found is not None, name)
    return found


def _require(present: bool, name: str) -> None:
    if not present:
        raise SweepError(
            f"Ray {ray.__version__} no longer has {name}, which scmsweep needs here. Upgrade "
            'scmsweep, install "ray<2.62", or pass --cpus 1, which needs no Ray.'
        )
