"""How long a user waits for a certified model: `--quick`, the default sweep, and a first run."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import SCMSWEEP, cost, median_seconds, scmsweep_of
from benchmarks.sections import Bench, Figure, needed, section
from scmsweep.execution.resources import in_gib

_LIGHTGBM = """
import sys, lightgbm, pandas
table = pandas.read_csv(sys.argv[1])
y = table.pop("label") == "yes"
x = table.astype({name: "category" for name in table if name.startswith("kind")})
cut = 2 * len(x) // 3
model = lightgbm.LGBMClassifier(verbose=-1).fit(x[:cut], y[:cut])
print((model.predict(x[cut:]) != y[cut:]).mean())
"""


def mixed_table(folder: Path, rows: int) -> list[str]:
    """Write 16 numbers, 4 categories and a noisy label, and return the flags that read them."""
    rng = np.random.default_rng(1)
    x, kinds = rng.normal(size=(16, rows)), rng.integers(0, 5, (4, rows))
    odds = 1.2 * x[0] - 0.8 * x[1] + 0.6 * x[2] + 0.4 * x[3] + (x[4] > 0.5) + 0.5 * x[5] * x[6]
    odds += 0.8 * (kinds[0] == 0) - 0.6 * (kinds[1] == 1) - 0.5
    words = np.array(["north", "south", "east", "west", "centre"])
    table = pd.DataFrame(x.T.round(4)).add_prefix("x")
    table = table.assign(**{f"kind{i}": words[codes] for i, codes in enumerate(kinds)})
    table["label"] = np.where(odds + rng.logistic(size=rows) > 0, "yes", "no")
    table.to_csv(path := folder / f"{rows}.csv", index=False)
    return ["--data", str(path), "--label", "label"]


def _certificate(shown: str) -> float:
    return float(json.loads(shown)["selections"]["certificate"]["best"]["certificate"])


@section("quick", usual=True)
def quick(bench: Bench) -> Iterator[Figure]:
    """`--quick` against LightGBM, which must be installed, on --size rows or 20,000 and 10⁶."""
    for rows in [bench.size] if bench.size else [20_000, 1_000_000]:
        flags = mixed_table(bench.folder, rows)
        run = [*SCMSWEEP, "run", *flags, "--quick", "--json", "--out"]
        spent = cost([*run, bench.folder / f"{rows}"])
        ours, theirs = median_seconds(
            [*run, bench.folder / f"{rows}-{{turn}}"],
            [sys.executable, "-c", _LIGHTGBM, flags[1]],
            repeats=5 if rows <= 100_000 else 1,
        )
        found = f"{ours:.1f} s, {in_gib(spent.total)}, {_certificate(spent.stdout):.2%}"
        yield f"`--quick` on {rows:,} rows: time, memory, certificate", found
        yield "… LightGBM's script, and ours ÷ that", f"{theirs:.1f} s, {ours / theirs:.2f}"


@section("early", usual=True)
def early(bench: Bench) -> Iterator[Figure]:
    """How soon the default sweep has nearly its last certificate, on --size rows or 20,000."""
    flags, out = mixed_table(bench.folder, bench.size or 20_000), bench.folder / "run"
    quickly = cost([*SCMSWEEP, "run", *flags, "--quick", "--json", "--out", out.with_name("quick")])
    command = [*SCMSWEEP, "run", *flags, "--json", "--out", str(out)]
    started, pipe = time.time(), subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        lines = [(time.time(), line) for line in process.stderr or ()]
        last, ended = _certificate(process.communicate()[0]), time.time()
    if any(line.startswith("Compiling") for _, line in lines):
        yield "The kernels were not cached", "run this again"
    stored = [
        shard.stat().st_mtime
        for shard in out.glob("*/*.parquet")
        if shard.parent.name != "data"
        and pd.read_parquet(shard, columns=["certificate"])["certificate"].min() <= last + 0.003
    ]
    whole, first = ended - started, min(stored) - started
    silence = np.diff([started, *(when for when, _ in lines), ended]).max()
    yield "The default sweep: time, certificate", f"{whole:.1f} s, {last:.2%}"
    yield "… within 0.3 points of that after", f"{first:.1f} s, or {first / whole:.2f} of its time"
    yield "… its longest silence", f"{silence:.1f} s"
    yield "… `--quick`'s certificate", f"{_certificate(quickly.stdout):.2%}"


@section("first")
def first(bench: Bench) -> Iterator[Figure]:
    """A first run on the built-in data, with no kernel cached, against that of --release."""
    release = scmsweep_of(needed(bench.release, "--release"))

    def seconds(name: str, *command: str) -> float:
        empty_cache = f"NUMBA_CACHE_DIR={bench.folder / name}-cache"
        return cost(["env", empty_cache, *command, "--out", bench.folder / name]).seconds

    theirs = seconds("release", *release, "run")
    yield "The release's first run", f"{theirs:.1f} s"
    for name, flags in (("run", []), ("run --quick", ["--quick"])):
        ours = seconds(name, *SCMSWEEP, "run", *flags)
        yield f"… a first `{name}`, and ÷ that", f"{ours:.1f} s, {ours / theirs:.2f}"
