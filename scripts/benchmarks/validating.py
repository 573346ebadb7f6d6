"""`evaluate` and `monitor` on a large table, against `predict`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.measuring import SCMSWEEP, cost, median_seconds
from benchmarks.sections import Bench, Figure, section
from benchmarks.waiting import mixed_table


@section("validating")
def validating(bench: Bench) -> Iterator[Figure]:
    """`evaluate` and `monitor` with slices, on --size rows, by default a million."""
    small, large = (mixed_table(bench.folder, rows) for rows in (2000, bench.size or 1_000_000))
    run = bench.folder / "run"
    _add_site_and_date(large)
    training = ["--data", small, "--label", "label", "--risk", "--quick", "--cpus", 1]
    cost([*SCMSWEEP, "run", *training, "--out", run])
    cost([*SCMSWEEP, "select", run, "--by", "risk", "--model", model := run.with_suffix(".json")])
    slices = ["--slice", "site", "--slice", "date", "--slice", "x0"]
    predict, evaluate, monitor = median_seconds(
        [*SCMSWEEP, "predict", model, large],
        [*SCMSWEEP, "evaluate", model, large, *slices],
        [*SCMSWEEP, "monitor", model, large, *slices],
        repeats=3,
    )
    yield "`predict` with a risk score", f"{predict:.2f} s"
    yield "… `evaluate` by site, month and quartile, against that", f"{evaluate / predict:.2f}×"
    yield "… `monitor` likewise", f"{monitor / predict:.2f}×"


def _add_site_and_date(path: Path) -> None:
    """Ten sites and two years."""
    table, random = csv.read_csv(path), np.random.default_rng(1)
    sites = pa.array([f"site {i}" for i in range(10)]).take(random.integers(0, 10, len(table)))
    dates = np.datetime64("2022-01-01") + random.integers(0, 730, len(table))
    table = table.append_column("site", sites).append_column("date", pa.array(dates))
    csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))
