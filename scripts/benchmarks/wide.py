"""Sweeps of wide tables of 0s and 1s."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil
import scipy.sparse

import scmsweep
from benchmarks.measuring import SCMSWEEP, scmsweep_of
from benchmarks.sections import Bench, Figure, needed, section
from scmlearn.basics.arrays import Array, BoolArray, spans
from scmlearn.data.draws import ALL_ROWS
from scmlearn.learners.cover.family import CoverSettings
from scmlearn.learners.wide.greedy import CoverSearch, sorted_tiles
from scmlearn.learners.wide.patterns import Patterns
from scmlearn.learners.wide.stumps import BitStumps
from scmlearn.packing import pack
from scmlearn.search.problem import Examples, Problem, Protocol, prepare
from scmlearn.search.table import train_block

TWINS = 31  # each cause, and 30 copies
NAME = 31  # letters in a k-mer
GRID = CoverSettings(p=(0.5, 1.0, 2.0, 4.0), v=10)

# One fit for each kind and p, since a fit of v rules holds every shorter one.
_PYSCM = """
import json, sys, time
import numpy as np
from pyscm import SetCoveringMachineClassifier
rows, grid = np.load(sys.argv[1]), json.loads(sys.argv[2])
x, y = rows["x"], rows["y"].astype(int)
started = time.process_time()
for kind in grid["kind"]:
    for p in grid["p"]:
        SetCoveringMachineClassifier(p=p, model_type=kind, max_rules=grid["v"]).fit(x, y)
print(time.process_time() - started)
"""
_RUN = """
import sys, numpy as np, scmsweep
rows = np.load(sys.argv[1])
run = scmsweep.run(data=rows["x"], label=rows["y"], out=sys.argv[2], quiet=True)
run.select("certificate").model
"""


def planted(rows: int, seed: int) -> tuple[BoolArray, BoolArray]:
    """causes[2, row], and labels that are either cause, with 2% of them flipped."""
    rng = np.random.default_rng([seed, 0])
    causes = rng.random((2, rows)) < 0.25
    return causes, np.asarray(causes.any(axis=0) ^ (rng.random(rows) < 0.02))


def ones_of(span: slice, causes: BoolArray, seed: int) -> tuple[Array, Array]:
    """The columns, from the span's start, and the rows of its 1s. Some are listed twice.

    The table starts with the causes' twins. Each other column has a 1 in 0.2% to 10% of the rows.
    """
    rng, rows = np.random.default_rng([seed, 1, span.start]), causes.shape[1]
    twins = np.repeat(causes, TWINS, axis=0)[span]
    counts = np.ceil(rows * 0.002 * 50 ** rng.random(span.stop - span.start)).astype(int)
    counts[: len(twins)] = 0
    noise = np.repeat(np.arange(len(counts)), counts), rng.integers(rows, size=counts.sum())
    column, row = np.concatenate([np.nonzero(twins), noise], axis=1)
    return column, row


def sparse_table(rows: int, columns: int, seed: int) -> tuple[Any, BoolArray]:
    causes, y = planted(rows, seed)
    column, row = ones_of(slice(0, columns), causes, seed)
    return scipy.sparse.csc_array((np.ones(len(row), bool), (row, column)), (rows, columns)), y


def write_kmers(folder: Path, rows: int, columns: int) -> list[str]:
    """Write a gzipped presence matrix and its labels, and return the flags that read them."""
    causes, y = planted(rows, 0)
    blank = np.frombuffer(b"A" * NAME + b"\t0" * rows + b"\n", np.uint8)

    def member(span: slice) -> bytes:
        text = np.tile(blank, (span.stop - span.start, 1))
        scrambled = np.arange(span.start, span.stop) * 0x1E3779B97F4A7C15
        text[:, :NAME] = np.frombuffer(b"ACGT", np.uint8)[
            scrambled[:, None] >> 2 * np.arange(NAME) & 3
        ]
        column, row = ones_of(span, causes, 0)
        text[column, NAME + 1 + 2 * row] = ord("1")
        return gzip.compress(text.ravel().data, compresslevel=1)

    matrix, labels = folder / f"{columns}.tsv.gz", folder / "labels.tsv"
    labels.write_text("".join(f"g{i}\t{'SR'[int(label)]}\n" for i, label in enumerate(y)))
    with matrix.open("wb") as file, ThreadPoolExecutor(psutil.cpu_count()) as threads:
        file.write(gzip.compress("\t".join(["kmer", *(f"g{i}" for i in range(rows))]).encode()))
        file.write(gzip.compress(b"\n"))
        file.writelines(threads.map(member, spans(columns, 4000)))
    keys = ["data.features_in_rows=true", f"data.labels={json.dumps(str(labels))}"]
    return ["--data", str(matrix), *(word for key in keys for word in ("--set", key))]


def whole_command(*words: object) -> tuple[float, int, str]:
    """Seconds, the peak memory of all its processes with shared pages counted once, and stdout."""
    peak, started = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as out:
        process = psutil.Popen(list(map(str, words)), stdout=out)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
                process.wait(0.2)
        seconds = time.perf_counter() - started
        if process.returncode:
            raise click.ClickException(f"{words} failed")
        out.seek(0)
        return seconds, peak, out.read()


def least_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def each() -> Iterator[float]:
        for _ in range(repeats):
            started = time.process_time()
            work()
            yield time.process_time() - started

    return min(each())


@section("wide-causes")
def causes(_: Bench) -> Iterator[Figure]:
    """Find two causes and their twins among 1,000,000 sparse columns of 600 rows."""
    for seed in range(3):
        x, y = sparse_table(600, 1_000_000, seed)
        with tempfile.TemporaryDirectory() as folder:
            started, path = time.perf_counter(), Path(folder, "model.json")
            run = scmsweep.run(data=x, label=y, out=Path(folder, "run"), quiet=True)
            model = run.select("certificate").model
            model.save(path)
            seconds, listed = time.perf_counter() - started, json.loads(path.read_text())
            named = {n for rule in listed["equivalent"] for n in (rule["column"], *rule["same"])}
            yield (
                f"600 × 1,000,000, seed {seed}",
                f"{model.learner} of size {model.size}, "
                f"{len(named & {f'x{i}' for i in range(2 * TWINS)})} of {2 * TWINS} columns named, "
                f"certificate {model.certificate:.1%}, {path.stat().st_size / 1000:.1f} kB, "
                f"{seconds:.1f} s",
            )


@section("wide-pyscm")
def pyscm(bench: Bench) -> Iterator[Figure]:
    """One grid on 500 × 200,000 bits, against --pyscm."""
    python = needed(bench.pyscm, "--pyscm")
    sparse, y = sparse_table(500, 200_000, 0)
    x, learner, rows = sparse.toarray("C").view(np.uint8), BitStumps(GRID), np.arange(500)

    def packed() -> Problem:
        bits = pack(x)
        assert bits is not None
        return prepare(Examples(bits, y.astype(int), rows < 0, rows), [learner], Protocol())

    ours = least_seconds(lambda: train_block(learner, packed(), ALL_ROWS, {}))
    yield "500 × 200,000: packing, 2 kinds × 4 p × 10 v, and bounds", f"{ours:.3f} s"
    with tempfile.TemporaryDirectory() as folder:
        np.savez(saved := Path(folder, "rows.npz"), x=x, y=y)
        theirs = float(
            subprocess.check_output([python, "-c", _PYSCM, saved, GRID.model_dump_json()])
        )
        yield "… pyscm", f"{theirs:.1f} s, or {theirs / ours:.0f} times as long"
        seconds = whole_command(sys.executable, "-c", _RUN, saved, Path(folder, "run"))[0]
        yield "… a whole default sweep, from Python's start to the model", f"{seconds:.1f} s"


@section("wide-step")
def step(_: Bench) -> Iterator[Figure]:
    """Time a greedy step on 1,000 × 1,000,000 against a plain pass over the same memory."""
    x, y = sparse_table(1000, 1_000_000, 0)
    bits = pack(x)
    assert bits is not None
    patterns = Patterns(bits, np.arange(bits.width))
    plain = least_seconds(lambda: np.bitwise_or.reduce(bits.words.ravel()), 10)
    yield "A plain pass over 1,000 × 1,000,000 bits", f"{1000 * plain:.1f} ms"
    tiles, p = sorted_tiles(patterns, y), np.array(CoverSettings().p)
    blind = tiles._replace(most=tiles.most * 0 + len(y), fewest=tiles.fewest * 0)
    # Each path has other rows left, so that none shares a count.
    left = ~bits.unpacked(np.arange(0, 100 * len(p), 100)) & ~bits.unpacked(np.array(0))
    for name, used in (("that reads every column", blind), ("that skips what it can", tiles)):
        search = CoverSearch(patterns, used, np.tile(y, (len(p), 1)), np.ones(len(p), int), p)
        for paths in (1, len(p)):
            seconds = least_seconds(lambda: search.step(np.arange(paths), left[:paths]), 5)  # noqa: B023
            yield f"… a step of {paths} {name}", f"{1000 * seconds:.1f} ms, {seconds / plain:.2f}×"


@section("wide-growth")
def growth(bench: Bench) -> Iterator[Figure]:
    """Gzipped presence matrices of 1,000 cases by --size columns, or by one and ten million."""
    folder, run = bench.folder, (*SCMSWEEP, "run")
    whole_command(*run, *write_kmers(folder, 1000, 1000), "--out", folder / "0")
    for columns in [bench.size] if bench.size else [1_000_000, 10_000_000]:
        flags = [*write_kmers(folder, 1000, columns), "--out", folder / str(columns), "--json"]
        seconds, peak, said = whole_command(*run, *flags)
        best = json.loads(said)["selections"]["certificate"]["best"]
        yield (
            f"1,000 × {columns:,}, from gzip",
            f"{seconds:.1f} s and {peak / 2**30:.2f} GiB, for {125 * columns / 2**30:.2f} GiB "
            f"of bits; size {best['size']}, certificate {best['certificate']:.1%}",
        )


@section("wide-goal")
def goal(bench: Bench) -> Iterator[Figure]:
    """A goal on 1,000 cases by --size or a million k-mers, against the plain run of --release."""
    folder, columns = bench.folder, bench.size or 1_000_000
    commands = {
        "the release's plain run": [*scmsweep_of(needed(bench.release, "--release")), "run"],
        "--min-sensitivity 0.9": [*SCMSWEEP, "run", "--positive", "R", "--min-sensitivity", "0.9"],
    }
    for number, command in enumerate(commands.values()):  # this compiles the kernels
        whole_command(*command, *write_kmers(folder, 1000, 1000), "--out", folder / f"few{number}")
    flags, costs = write_kmers(folder, 1000, columns), []
    for number, (name, command) in enumerate(commands.items()):
        seconds, peak, said = whole_command(
            *command, *flags, "--out", folder / f"{number}", "--json"
        )
        costs.append(np.array([seconds, peak]))
        yield f"1,000 × {columns:,}, {name}", f"{seconds:.1f} s and {peak / 2**30:.2f} GiB"
    best = json.loads(said)["selections"]["goal"]["best"]
    yield "… its promise", f"size {best['size']}, false alarms at most {best['goal_bound']:.1%}"
    yield (
        "… ours ÷ the release's",
        "{:.2f} in time and {:.2f} in memory".format(*costs[1] / costs[0]),
    )
