"""Run trials with real programs, to a verdict each. Name a trial, or the group before its dot."""

import importlib
import pkgutil
import sys
import tempfile
import time
from pathlib import Path

import click

from trials.running import TRIALS, Trial, TrialError

for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    importlib.import_module(f"{__package__}.{module.name}")

GROUPS = {name: name.partition(".")[0] for name in TRIALS}
CHOICES = click.Choice(sorted({*GROUPS, *GROUPS.values()}))


def verdict(trial: Trial) -> str:
    if reason := trial.obstacle():
        return f"NOT RUN: {reason}"
    # The hosts of a trial may each have a /tmp of their own, and share this folder.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        try:
            trial.attempt(Path(folder))
        except TrialError as error:
            return f"FAILED: {error}"
    return "ok"


@click.command(help=__doc__, epilog="\b\nTrials:\n" + "\n".join(f"  {name}" for name in TRIALS))
@click.argument("names", nargs=-1, required=True, type=CHOICES, metavar="NAME…")
def main(names: tuple[str, ...]) -> None:
    verdicts = []
    for name, trial in TRIALS.items():
        if name in names or GROUPS[name] in names:
            started = time.monotonic()
            verdicts.append(verdict(trial))
            print(f"{name} ({time.monotonic() - started:.0f} s): {verdicts[-1]}", flush=True)
    sys.exit(set(verdicts) != {"ok"})
