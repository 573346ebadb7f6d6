"""The command line. A command imports what it needs only when it runs, so --help is quick."""

import os
import sys
from typing import Any

import click

from scmsweep import __version__
from scmsweep.cli import (
    compare,
    evaluate,
    init,
    inspect,
    predict,
    report,
    run,
    select,
    status,
    verify,
)
from scmsweep.cli.interrupts import INTERRUPTED
from scmsweep.errors import SweepError
from scmsweep.text.escaping import for_terminal


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SweepError as error:
            click.echo("error: " + "\n".join(map(for_terminal, str(error).split("\n"))), err=True)
            sys.exit(error.exit_status)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:  # as in `| head`: the reader has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None


@click.group(
    cls=_Commands,
    commands=[
        m.command
        for m in (run, status, select, predict, evaluate, verify, inspect, compare, report, init)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="scmsweep", message="%(prog)s %(version)s")
def main() -> None:
    """Train tiny two-class classifiers, each with a proven bound on its error on new data.

    \b
    Start with:  scmsweep run --data FILE --label COLUMN
    Exit status: 0 done, 1 failed, 2 bad input, 3 sweep incomplete, 130 interrupted.
    """
