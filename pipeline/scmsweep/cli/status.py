from typing import TYPE_CHECKING

import click

from scmsweep.cli import options
from scmsweep.cli.output import show, show_json

if TYPE_CHECKING:
    from scmsweep.results.status import Status

_ERRORS_SHOWN = 10


@click.command("status", short_help="Show the tasks that are done, failed and left.")
@click.argument("folder", metavar="RUN_OR_DIR")
@options.as_json
def command(folder: str, as_json: bool) -> None:
    """Show how far a sweep or a comparison has come. It works while that runs."""
    from scmsweep.comparison.results import is_comparison
    from scmsweep.comparison.status import comparison_status
    from scmsweep.models.drafts.folder import DraftFolder
    from scmsweep.results.status import draft_status, run_status
    from scmsweep.storage.folder import Folder
    from scmsweep.storage.run_store import RunStore

    if (draft := DraftFolder.at(folder)) is not None:
        if as_json:
            show_json(draft_status(draft))
        else:
            show([draft.state()])
        return
    place = Folder(folder)
    status = comparison_status(place) if is_comparison(place) else run_status(RunStore.open(place))
    if as_json:
        show_json(status)
    else:
        show(_lines(status))


def _lines(status: "Status") -> list[str]:
    from scmsweep.text.console import duration

    lines = [
        f"{status.run}: {status.done:,} of {status.tasks:,} tasks done, {status.failed:,} failed, "
        f"{status.damaged:,} damaged, {status.left:,} left"
    ]
    if status.complete:
        return [*lines, "It is complete."]
    if status.tasks_per_second is not None and status.seconds_left is not None:
        lines.append(
            f"The recent rate is {status.tasks_per_second:.3g} tasks a second. Allowing for the "
            f"tasks' sizes, about {duration(status.seconds_left)} is left."
        )
    if status.seconds_since_last_shard is not None:
        lines.append(f"The last task finished {duration(status.seconds_since_last_shard)} ago.")
    errors = list(status.errors.items())
    lines += [f"failed: {task}: {error.splitlines()[0]}" for task, error in errors[:_ERRORS_SHOWN]]
    if errors:
        lines.append("All the errors, with their tracebacks, are in the run's failures/ folder.")
    return [*lines, "If it has stopped, run the same command again to resume."]
