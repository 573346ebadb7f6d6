"""The commands that the output suggests."""

import shlex
import shutil
import sys
from pathlib import Path


def command(*words: object) -> str:
    """It can be typed as it stands, even where this program is not on the user's PATH."""
    by_path = Path(sys.argv[0]).name == "scmsweep" and not shutil.which("scmsweep")
    program = sys.argv[0].removeprefix(f"{Path.cwd()}/") if by_path else "scmsweep"
    return shlex.join([program, *map(str, words)])
