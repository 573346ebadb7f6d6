"""Whole sweeps on a private Ray: how they scale with cores, rows and columns."""

import heapq
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.driver import tasks_per_second
from benchmarks.measuring import SCMSWEEP, Cost, cost, scmsweep_of, settings_flags, table_flags
from benchmarks.sections import Bench, Figure, section
from scmsweep.execution.resources import in_gib
from scmsweep.storage.folder import Folder
from scmsweep.storage.run_store import RunStore
from scmsweep.sweeping.planning import in_sending_order

ROWS_FOR_A_MINUTE = 15_000
ROWS_FOR_A_CLUSTER, CORES = 100_000, 250
# A short sweep that compiles all that the default one needs.
WARMING = settings_flags({"grid.radius_steps": 1, "grid.max_centers": 32, "sweep.folds": 2})
_A_MINUTE = f"The default sweep on {ROWS_FOR_A_MINUTE:,} × 10, on two cores"


def sweep(flags: Sequence[str], out: Path, cpus: int = 2) -> tuple[Cost, Figure]:
    """Its cost, and how near the dry run came."""
    command = [*SCMSWEEP, "run", *flags, "--out", out, "--cpus", cpus]
    guess = cost([*command, "--dry-run", "--json"]).json
    spent = cost(command)
    ratios = f"{guess['seconds'] / spent.seconds:.2f}, {guess['memory'] / spent.total:.2f}"
    return spent, ("… `--dry-run`'s time and memory ÷ these", ratios)


@section("workers", usual=True)
def workers(bench: Bench) -> Iterator[Figure]:
    """Two workers against one."""
    folder = bench.folder
    flags = table_flags(folder, ROWS_FOR_A_MINUTE, 10)
    rounds = [
        [sweep(flags, folder / f"{turn}-{cpus}", cpus)[0].seconds for cpus in (1, 2)]
        for turn in range(3)
    ]
    yield _A_MINUTE, ", ".join(f"{two:.0f} s" for _, two in rounds)
    yield "… against one worker", ", ".join(f"{one / two:.2f}×" for one, two in rounds)


@section("overhead", usual=True)
def overhead(bench: Bench) -> Iterator[Figure]:
    """The share of a sweep that is not training."""
    folder = bench.folder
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


def default_sweep(rows: int, columns: int, folder: Path) -> Generator[Figure, None, Cost]:
    fewer = table_flags(folder, min(rows, 20_000), columns)
    cost([*SCMSWEEP, "run", *fewer, *WARMING, "--out", folder / f"{rows}-warm"])
    spent, guess = sweep(table_flags(folder, rows, columns), folder / f"{rows}-run")
    name = f"The default sweep on {rows:,} × {columns:,}: time, all memory, largest worker"
    yield name, f"{spent.seconds:.0f} s, {in_gib(spent.total)}, {in_gib(spent.largest_child)}"
    yield guess
    return spent


@section("default", usual=True)
def beside_release(bench: Bench) -> Iterator[Figure]:
    """The default sweep, in turns with that of --release."""
    folder, release = bench.folder, bench.release
    versions = [SCMSWEEP, *([scmsweep_of(release)] if release else [])]
    for rows, turns in ((400, 3), (20_000, 1)):
        flags = table_flags(folder, rows, 10)
        runs = [[*version, "run", *flags, "--cpus", 2, "--out"] for version in versions]
        for i, run in enumerate(runs):
            cost([*run, folder / f"{rows}-{i}", *WARMING])
        rounds = [
            [cost([*run, folder / f"{rows}-{i}-{turn}"]).seconds for i, run in enumerate(runs)]
            for turn in range(turns)
        ]
        ours, *theirs = np.median(rounds, axis=0)
        yield f"The default sweep on {rows:,} × 10, on two cores", f"{ours:.1f} s"
        for seconds in theirs:
            yield "… the release's, and ours ÷ that", f"{seconds:.1f} s, {ours / seconds:.2f}"


@section("wide", usual=True)
def wide(bench: Bench) -> Iterator[Figure]:
    """The default sweep on 5,000 columns of numbers."""
    yield from default_sweep(500, 5000, bench.folder)


@section("cores", usual=True)
def cores(bench: Bench) -> Iterator[Figure]:
    """How well a sweep of 100,000 rows would fill a cluster."""
    yield from _for_a_cluster(bench.folder)


def _for_a_cluster(folder: Path) -> Generator[Figure, None, Cost]:
    spent = yield from default_sweep(ROWS_FOR_A_CLUSTER, 10, folder)
    yield from _cores_filled(folder / f"{ROWS_FOR_A_CLUSTER}-run")
    return spent


@section("million")
def million(bench: Bench) -> Iterator[Figure]:
    """The default sweep on a million rows, in about twelve minutes."""
    folder = bench.folder
    small = yield from _for_a_cluster(folder)
    large = yield from default_sweep(10 * ROWS_FOR_A_CLUSTER, 10, folder)
    ratios = f"{large.seconds / small.seconds:.1f}×, {large.total / small.total:.1f}×"
    yield "Ten times the rows: time, memory", ratios


def _cores_filled(run: Path) -> Iterator[Figure]:
    """Derived: the measured tasks are laid out on many cores, in the order of the real driver."""
    store = RunStore.open(Folder(run))
    tasks = in_sending_order(store.manifest.tasks, store.manifest.terms)
    seconds = [shard.cpu_seconds for task in tasks if (shard := store.shard(task))]
    rate = tasks_per_second(run.with_name("rate"), delay=0.0)
    spread = f"{len(seconds)}, {np.mean(seconds):.2f} s, {max(seconds):.1f} s"
    yield "… tasks: number, mean, longest", spread
    yield "… tasks that the driver handles in a second", f"{rate:.0f}"
    for how, end in (
        (
            "the longer of its tasks' span and its driver's",
            max(_span(seconds), len(seconds) / rate),
        ),
        ("tasks handed out one by one, from idle cores", _span(seconds, between=1 / rate)),
    ):
        yield f"… derived: {CORES} cores busy, with {how}", f"{sum(seconds) / end / CORES:.0%}"


def _span(seconds: Sequence[float], between: float = 0.0) -> float:
    """When the last task ends, if each goes to the first free core, `between` after the last."""
    free, start = [0.0] * CORES, 0.0
    for length in seconds:
        start = max(free[0], start + between)
        heapq.heapreplace(free, start + length)
    return max(free)
