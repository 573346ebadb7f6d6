"""Whole sweeps on a private Ray: how they scale with cores, rows and columns."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from measuring import SCMSWEEP, Cost, Figure, cost, table_flags

from scmsweep.execution.resources import in_gib
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import RunStore

ROWS_FOR_A_MINUTE = 15_000
_A_MINUTE = f"The default sweep on {ROWS_FOR_A_MINUTE:,} × 10, on two cores"


def sweep(flags: Sequence[str], out: Path, cpus: int = 2) -> tuple[Cost, Figure]:
    """Its cost, and how near the dry run came."""
    command = [*SCMSWEEP, "run", *flags, "--out", out, "--cpus", cpus]
    guess = cost([*command, "--dry-run", "--json"]).json
    spent = cost(command)
    ratios = f"{guess['seconds'] / spent.seconds:.2f}, {guess['memory'] / spent.total:.2f}"
    return spent, ("… `--dry-run`'s time and memory ÷ these", ratios)


def workers(folder: Path) -> Iterator[Figure]:
    flags = table_flags(folder, ROWS_FOR_A_MINUTE, 10)
    rounds = [
        [sweep(flags, folder / f"{turn}-{cpus}", cpus)[0].seconds for cpus in (1, 2)]
        for turn in range(3)
    ]
    yield _A_MINUTE, ", ".join(f"{two:.0f} s" for _, two in rounds)
    yield "… against one worker", ", ".join(f"{one / two:.2f}×" for one, two in rounds)


def overhead(folder: Path) -> Iterator[Figure]:
    whole = sweep(table_flags(folder, ROWS_FOR_A_MINUTE, 10), folder / "run")[0].seconds
    store = RunStore.open(Folder(folder / "run"))
    tasks, ends = store.manifest.tasks, store.inventory().done
    spent = {task.name: shard.cpu_seconds for task in tasks if (shard := store.shard(task))}
    seconds = list(spent.values())
    # From when the first task began to train until the last shard was stored.
    working = max(ends.values()) - min(ends[name] - spent[name] for name in spent)
    yield _A_MINUTE, f"{whole:.0f} s"
    yield (
        "… scheduling, encoding, storing and idling",
        f"{(working - sum(seconds) / 2) / whole:.1%}",
    )
    yield "… reading, starting Ray, selecting and stopping", f"{1 - working / whole:.1%}"
    mean = sum(seconds) / len(seconds)
    yield (
        "… tasks: number, mean, longest",
        f"{len(seconds)}, {mean:.2f} s, {max(seconds):.1f} s",
    )

    tiny = ["--learners", "stumps", "--set", "sweep.folds=1000", "--set", "grid.l_star=0"]
    sweep([*table_flags(folder, 1100, 5), *tiny], folder / "tiny")
    written = sorted(RunStore.open(Folder(folder / "tiny")).inventory().done.values())
    rate = (len(written) - 1) / (written[-1] - written[0])
    yield "Tiny tasks a second, with the driver and workers sharing the cores", f"{rate:.0f}"
    yield "… so the cores that a driver can feed with tasks like the above", f"{rate * mean:.0f}"
    yield (
        "… and that this sweep fills, given its longest task",
        f"{sum(seconds) / max(seconds):.0f}",
    )


def default_sweep(
    rows: int, columns: int, folds: int, folder: Path
) -> Generator[Figure, None, Cost]:
    flags = [*table_flags(folder, rows, columns), "--set", f"sweep.folds={folds}"]
    spent, guess = sweep(flags, folder / f"{rows}-{folds}")
    name = f"The default sweep on {rows:,} × {columns:,}, {folds} folds: time, largest worker"
    yield name, f"{spent.seconds:.0f} s, {in_gib(spent.largest_child)}"
    yield guess
    return spent


def growth(folder: Path) -> Iterator[Figure]:
    small = yield from default_sweep(10_000, 10, 0, folder)
    large = yield from default_sweep(100_000, 10, 0, folder)
    yield "100,000 rows against 10,000", f"{large.seconds / small.seconds:.1f}×"
