"""How quickly the commands start, and selection on a very large table."""

import sys
from collections.abc import Iterator

from benchmarks.measuring import SCMSWEEP, cost, median_seconds, table_flags
from benchmarks.sections import Bench, Figure, section
from benchmarks.sweeps import sweep
from scmsweep.execution.resources import in_gib

# Ray as it comes, but kept on loopback and without the process that asks cloud metadata addresses.
_EMPTY_RAY = """
import os, secrets
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_AUTH_TOKEN=secrets.token_hex(32))
import ray
ray._private.node.Node.start_api_server = lambda *_, **__: None
ray.init(address="local", include_dashboard=False)
ray.shutdown()
"""


@section("start", usual=True)
def start(bench: Bench) -> Iterator[Figure]:
    """How quickly the commands start."""
    folder = bench.folder
    run = [*SCMSWEEP, "run", "--out", folder / "{turn}"]
    ours, empty = median_seconds(run, [sys.executable, "-c", _EMPTY_RAY], repeats=3)
    yield "`scmsweep run` on the built-in data", f"{ours:.1f} s"
    yield "… against starting and stopping an empty Ray", f"{ours / empty:.2f}×"
    yield sweep([], folder / "guessed")[1]

    flags, model = table_flags(folder, 200, 8), folder / "model.json"
    sweep(flags, folder / "small")
    cost([*SCMSWEEP, "select", folder / "small", "--learner", "ivm", "--model", model])
    helping, predicting, importing = median_seconds(
        [*SCMSWEEP, "--help"],
        [*SCMSWEEP, "predict", model, flags[1]],
        [sys.executable, "-c", "import pandas"],
        repeats=7,
    )
    yield "`--help` against `import pandas`", f"{helping / importing:.2f}×"
    yield "`predict` on 200 rows against `import pandas`", f"{predicting / importing:.2f}×"


@section("select", usual=True)
def select(bench: Bench) -> Iterator[Figure]:
    """Selection on a very large table."""
    folder = bench.folder
    flags = [*table_flags(folder, 220, 8), "--learners", "scm2", "--set", "grid.radius_steps=1737"]
    rows = cost([*SCMSWEEP, "run", *flags, "--dry-run", "--json"]).json["table_rows"]
    spent, guess = sweep(flags, folder / "run")
    yield f"A sweep of {rows:,} table rows", f"{spent.seconds:.0f} s"
    yield guess
    for by in ("bound", "cv", "balanced"):
        spent = cost([*SCMSWEEP, "select", folder / "run", "--by", by], every=0.02)
        yield f"… `select --by {by}`", f"{spent.seconds:.1f} s, {in_gib(spent.total)}"
