"""Import what the user has named as module:name. No name from a stored file may ever come here."""

import importlib
import sys
from pathlib import Path
from typing import Any

from scmsweep.errors import InputError


def imported(kind: str, name: str) -> Any:
    """`kind` says what it is, for the message."""
    module, _, member = name.partition(":")
    # An installed command does not look in the current folder, where the user's file usually is.
    sys.path.insert(0, str(Path.cwd()))
    try:
        return getattr(importlib.import_module(module.removesuffix(".py")), member)
    except Exception as error:
        raise InputError(f"the {kind} {name} cannot be imported: {error}.") from error
    finally:
        sys.path.remove(str(Path.cwd()))
