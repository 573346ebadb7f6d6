"""How long a user waits: for a certified model, for predictions, and on a first run."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import scmsweep
from benchmarks.measuring import SCMSWEEP, cost, median_seconds, scmsweep_of
from benchmarks.sections import Bench, Figure, needed, section
from scmsweep.comparison.methods import BEST
from scmsweep.execution.resources import in_gib

SUITE = Path(__file__).parents[2] / "conf" / "suite.toml"
NEARLY = 0.003  # of a certificate
_LIGHTGBM = """
import sys, lightgbm, pandas
table = pandas.read_csv(sys.argv[1])
y = table.pop("label") == "yes"
x = table.astype({name: "category" for name in table if name.startswith("kind")})
cut = 2 * len(x) // 3
model = lightgbm.LGBMClassifier(verbose=-1).fit(x[:cut], y[:cut])
print((model.predict(x[cut:]) != y[cut:]).mean())
"""


def mixed_table(folder: Path, rows: int) -> Path:
    """Write 16 numbers, one of them with gaps, 4 categories and a noisy label."""
    rng = np.random.default_rng(1)
    x, kinds = rng.normal(size=(16, rows)), rng.integers(0, 5, (4, rows))
    odds = 1.2 * x[0] - 0.8 * x[1] + 0.6 * x[2] + 0.4 * x[3] + (x[4] > 0.5) + 0.5 * x[5] * x[6]
    odds += 0.8 * (kinds[0] == 0) - 0.6 * (kinds[1] == 1) - 0.5
    words = pa.array(["north", "south", "east", "far west", "centre"])
    columns = {f"x{i}": pa.array(values) for i, values in enumerate(x.round(4))}
    columns |= {f"kind{i}": words.take(codes) for i, codes in enumerate(kinds)}
    columns["label"] = np.where(odds + rng.logistic(size=rows) > 0, "yes", "no")
    columns["x15"] = pa.array(x[15].round(4), mask=rng.random(rows) < 0.05)
    path, unquoted = folder / f"{rows}.csv", pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), path, unquoted)
    return path


def _run(table: Path, *flags: object) -> list[object]:
    return [*SCMSWEEP, "run", "--data", table, "--label", "label", "--json", *flags]


def _certificate(shown: str) -> float:
    return float(json.loads(shown)["selections"]["certificate"]["best"]["certificate"])


@dataclass(frozen=True)
class Watched:
    started: float  # by the clock that dates files
    seconds: float
    longest_silence: float
    stdout: str
    compiled: bool


def watched(command: Sequence[object]) -> Watched:
    started, words = time.time(), list(map(str, command))
    with tempfile.TemporaryFile("w+") as out:  # a pipe would fill up while stderr is being read
        with subprocess.Popen(words, stdout=out, stderr=subprocess.PIPE, text=True) as process:
            lines = [(time.time(), line) for line in process.stderr or ()]
        ended = time.time()
        out.seek(0)
        stdout = out.read()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{''.join(line for _, line in lines)}")
    silences = np.diff([started, *(when for when, _ in lines), ended])
    compiled = any(line.startswith("Compiling") for _, line in lines)
    return Watched(started, ended - started, silences.max(), stdout, compiled)


@section("quick", usual=True)
def quick(bench: Bench) -> Iterator[Figure]:
    """`--quick` against --lightgbm, on --size rows, or 20,000 and a million."""
    path = [f"PYTHONPATH={bench.lightgbm}"] if bench.lightgbm else []
    for rows in [bench.size] if bench.size else [20_000, 1_000_000]:
        table = mixed_table(bench.folder, rows)
        spent = cost(_run(table, "--quick", "--out", bench.folder / f"{rows}"), every=0.05)
        ours, theirs = median_seconds(
            _run(table, "--quick", "--out", bench.folder / f"{rows}-{{turn}}"),
            ["env", *path, sys.executable, "-c", _LIGHTGBM, table],
            repeats=61 if rows <= 100_000 else 3,
        )
        found = f"{ours:.1f} s, {in_gib(spent.total)}, {_certificate(spent.stdout):.2%}"
        yield f"`--quick` on {rows:,} rows: time, memory, certificate", found
        yield "… LightGBM's script, and ours ÷ that", f"{theirs:.1f} s, {ours / theirs:.2f}"


@section("quick-suite")
def quick_suite(bench: Bench) -> Iterator[Figure]:
    """Certificates on the accuracy suite in the folder --data, with --size seeds or its own."""
    compare = {"data_dir": str(needed(bench.data, "--data")[0]), "baselines": []}
    repeats = {"repeats": bench.size} if bench.size else {}

    def certificates(*, quick: bool) -> "pd.Series[float]":
        settings = {
            "compare": {**compare, **repeats, "selectors": ["certificate"]},
            "sweep": {"quick": quick},
        }
        found = scmsweep.compare(SUITE, settings=settings, out=bench.folder / str(quick)).results
        return found[found["learner"] == BEST].groupby("dataset")["certificate"].mean()

    quickly, fully = certificates(quick=True), certificates(quick=False)
    excess = 100 * (quickly - fully)
    means = f"{quickly.mean():.2%}, {fully.mean():.2%}"
    yield f"Mean certificate on {len(excess)} data sets: `--quick`, the default sweep", means
    yield "… the most by which `--quick` is higher", f"{excess.max():.2f} points, {excess.idxmax()}"


@section("early", usual=True)
def early(bench: Bench) -> Iterator[Figure]:
    """How soon the default sweep has nearly its last certificate, on --size rows or 20,000."""
    table, out = mixed_table(bench.folder, bench.size or 20_000), bench.folder / "run"
    quickly = cost(_run(table, "--quick", "--out", bench.folder / "quick"))
    while (sweep := watched(_run(table, "--out", out))).compiled and out.name == "run":
        out = bench.folder / "with the kernels cached"
    last = _certificate(sweep.stdout)
    stored = [
        shard.stat().st_mtime
        for shard in out.glob("*/*.parquet")
        if shard.parent.name != "data"
        and pd.read_parquet(shard, columns=["certificate"])["certificate"].min() <= last + NEARLY
    ]
    whole, first = sweep.seconds, min(stored) - sweep.started
    yield "The default sweep: time, certificate", f"{whole:.1f} s, {last:.2%}"
    yield "… within 0.3 points of that after", f"{first:.1f} s, or {first / whole:.2f} of its time"
    yield "… its longest silence", f"{sweep.longest_silence:.1f} s"
    yield "… `--quick`'s certificate", f"{_certificate(quickly.stdout):.2%}"


@section("predict", usual=True)
def predict(bench: Bench) -> Iterator[Figure]:
    """`predict` and `inspect` on --size rows, by default a million, against `pandas.read_csv`."""
    folder, model = bench.folder, bench.folder / "model.json"
    cost(_run(mixed_table(folder, 20_000), "--quick", "--out", folder / "run"))
    cost([*SCMSWEEP, "select", folder / "run", "--model", model])
    table = mixed_table(folder, bench.size or 1_000_000)
    reading, predicting, inspecting = median_seconds(
        [sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", table],
        [*SCMSWEEP, "predict", model, table],
        [*SCMSWEEP, "inspect", table, "--label", "label"],
        repeats=5,
    )
    yield "A script that calls `pandas.read_csv`", f"{reading:.2f} s"
    yield "… `predict`, and ÷ that", f"{predicting:.2f} s, {predicting / reading:.2f}"
    yield "… `inspect`, and ÷ that", f"{inspecting:.2f} s, {inspecting / reading:.2f}"


@section("first")
def first(bench: Bench) -> Iterator[Figure]:
    """A first run on the built-in data, with no kernel cached, against that of --release."""
    commands = {
        "release": [*scmsweep_of(needed(bench.release, "--release")), "run"],
        "run": [*SCMSWEEP, "run"],
        "run --quick": [*SCMSWEEP, "run", "--quick"],
    }
    runs: dict[str, list[Watched]] = {name: [] for name in commands}
    for turn in range(5):  # in turns, since the machine's speed drifts
        for name, command in commands.items():
            out = bench.folder / f"{name} {turn}"
            run = ["env", f"NUMBA_CACHE_DIR={out} cache", *command]
            cost([*run, "--dry-run"])  # which leaves Python's bytecode, as installing does
            runs[name].append(watched([*run, "--out", out]))
    theirs = np.median([each.seconds for each in runs.pop("release")])
    yield "The release's first run", f"{theirs:.1f} s"
    for name, ours in runs.items():
        seconds = np.median([each.seconds for each in ours])
        silence = max(each.longest_silence for each in ours)
        found = f"{seconds:.1f} s, {seconds / theirs:.2f}, {silence:.1f} s"
        yield f"… a first `{name}`: time, ÷ that, longest silence", found
