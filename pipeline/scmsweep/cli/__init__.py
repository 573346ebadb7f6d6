"""The command line. A command imports what it needs only when it runs, so --help is quick."""

import atexit
import gc
import sys
from contextlib import suppress
from typing import Any, NoReturn

import click

from scmsweep import __version__
from scmsweep.cli import (
    certify,
    compare,
    evaluate,
    export,
    init,
    inspect,
    monitor,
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
from scmsweep.text.streams import remark, spell_out_what_the_encoding_lacks, write

_MODULES = (
    run,
    status,
    select,
    predict,
    evaluate,
    monitor,
    certify,
    verify,
    export,
    inspect,
    compare,
    report,
    init,
)
PIPE_CLOSED = 141  # as a shell reports a program that SIGPIPE ended


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        spell_out_what_the_encoding_lacks()
        _collect_garbage_seldom()
        try:
            return super().main(*args, **kwargs)
        except OSError as error:  # such as a full disk under --help
            with suppress(OSError):
                write("", sys.stdout or sys.stderr)  # drops what cannot be flushed
            _fail(SweepError(str(error)))

    def invoke(self, ctx: click.Context) -> Any:
        from scmsweep.text.console import Console

        try:
            with Console().waiting("working", later=0.5):
                return super().invoke(ctx)
        except SweepError as error:
            _fail(error)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:  # as in `predict … | head`, which leaves rows unlabelled
            sys.exit(PIPE_CLOSED)


def _collect_garbage_seldom() -> None:
    """The imports make many objects and no garbage, and at the end the system frees it all."""
    if _after_the_imports not in gc.callbacks:
        gc.set_threshold(600_000)
        gc.callbacks.append(_after_the_imports)
        atexit.register(gc.freeze)


def _after_the_imports(*_: object) -> None:
    gc.set_threshold(50_000)


def _fail(error: SweepError) -> NoReturn:
    remark("error: " + "\n".join(map(for_terminal, str(error).split("\n"))))
    sys.exit(error.exit_status)


@click.group(
    cls=_Commands,
    commands=[module.command for module in _MODULES],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="scmsweep", message="%(prog)s %(version)s")
def main() -> None:
    """Train tiny classifiers, each with a proven bound on its error on new data.

    \b
    Start with:  scmsweep run --data FILE --label COLUMN
    Exit status: 0 done, 1 failed, 2 bad input, 3 sweep incomplete, 130 interrupted,
    141 the reader of the predictions left early.
    """
