"""Options that several commands share, and the settings that they stand for."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from scmsweep.reading import ReadOptions

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
assignments = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=TOML",
    help="Override a setting, such as grid.v=5 or data.decimal=,",
)
columns_beside_label = _together(
    click.option(
        "--positive",
        metavar="VALUE",
        multiple=True,
        help="The positive class, against all the rest. Repeat it to pool several labels.",
    ),
    click.option("--drop", metavar="A,B", multiple=True, help="Columns that are not features."),
)
columns = _together(
    click.option("--label", metavar="COL", help="The label column: a name, first, last or number."),
    columns_beside_label,
)
sweeping = _together(
    click.option("--test", metavar="FILE", help="A separate table of test rows."),
    click.option("--learners", metavar="A,B", help="Train only these: names, or module:Class."),
    click.option(
        "--min-sensitivity",
        type=float,
        metavar="SHARE",
        help="A goal: find at least this share of the positives.",
    ),
    click.option(
        "--min-specificity",
        type=float,
        metavar="SHARE",
        help="A goal: clear at least this share of the negatives.",
    ),
    click.option(
        "--false-negative-cost",
        type=float,
        metavar="COST",
        help="A goal: a false negative costs this many false positives.",
    ),
    click.option(
        "--risk", is_flag=True, default=None, help="A goal: the best risk score, with its promises."
    ),
    assignments,
    click.option("--cpus", type=int, metavar="N", help="Cores to use. All allowed, by default."),
    click.option("--address", metavar="HOST:PORT", help="Use this running Ray cluster."),
    click.option("--dry-run", is_flag=True, help="Show the plan and its cost, and do nothing."),
    as_json,
)


def gather_settings(
    sweep_file: str | None = None,
    *,
    assignments: Sequence[str] = (),
    label: str | list[str] | None = None,
    positive: Sequence[str] = (),
    drop: Sequence[str] = (),
    test: str | None = None,
    learners: str | None = None,
    **goal: float | None,
) -> dict[str, Any]:
    """The file's settings, overridden by the flags, and then by --set."""
    from scmsweep.cli.output import note
    from scmsweep.configuration.settings import (
        merged,
        nested,
        parse_assignments,
        read_sweep_file,
        taken_as_one,
    )

    flags = {
        "data.label": label,
        "data.positive": (positive[0] if len(positive) == 1 else list(positive))
        if positive
        else None,
        "data.drop": _listed(",".join(drop)) or None,
        "data.test": test,
        "sweep.learners": None if learners is None else _listed(learners),
        **{f"goal.{key}": value for key, value in goal.items()},
    }
    settings = merged(read_sweep_file(sweep_file), nested(flags), parse_assignments(assignments))
    note(taken_as_one(assignments))
    return settings


def read_options(settings: dict[str, Any]) -> "ReadOptions":
    """For commands that only read a table."""
    from scmsweep.configuration.checking import checked
    from scmsweep.errors import InputError
    from scmsweep.reading import ReadOptions

    if others := sorted(set(settings) - {"data"}):
        raise InputError(f"this command reads only data.… settings, and {others[0]} is not one.")
    return checked(ReadOptions, settings.get("data", {}), "data")


def _listed(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]
