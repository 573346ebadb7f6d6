"""How the time and memory of reading a table grow with ten times the rows.

Each reading runs in a fresh process. Time is CPU time. Memory is the growth of the process's
peak over its size after a small table has been read, so imports do not flatter the ratios.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.sections import Bench, Figure, section
from scmsweep.reading import ReadOptions, read_batches, read_dataset

BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def write_table(path: Path, rows: int) -> None:
    """20 columns: 12 of decimals with gaps, 3 of whole numbers, 4 of categories, and the label."""
    random = np.random.default_rng(0)
    columns = {
        f"real{i}": pa.array(random.normal(size=rows).round(5), mask=random.random(rows) < 0.01)
        for i in range(12)
    }
    columns |= {f"count{i}": random.integers(0, 1000, rows) for i in range(3)}
    columns |= {f"colour{i}": random.choice(["red", "green", "blue"], rows) for i in range(4)}
    table = pa.table(columns | {"label": random.choice(["yes", "no"], rows)})
    write = pyarrow.csv.write_csv if path.suffix == ".csv" else pyarrow.parquet.write_table
    write(table, path)


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * BYTES_PER_RSS_UNIT / 2**20


def measure(job: str, path: Path, small: Path) -> tuple[float, float]:
    options = ReadOptions(label="label")
    schema = read_dataset(small, options).schema
    memory, start = peak_mib(), time.process_time()
    if job == "training":
        read_dataset(path, options)
    else:
        for _ in read_batches(path, schema):
            pass
    return time.process_time() - start, peak_mib() - memory


@section("reading")
def reading(bench: Bench) -> Iterator[Figure]:
    """Reading CSV as it grows to --size rows, by default a million."""
    yield from _growth(bench, "csv")


@section("reading-parquet")
def reading_parquet(bench: Bench) -> Iterator[Figure]:
    """The same for Parquet."""
    yield from _growth(bench, "parquet")


def _growth(bench: Bench, suffix: str) -> Iterator[Figure]:
    most = bench.size or 1_000_000
    sizes = [most // 100, most // 10, most]
    # A child inherits its parent's peak, so the tables are written in children too.
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawning, max_tasks_per_child=1) as fresh:
        paths = {rows: bench.folder / f"{rows}.{suffix}" for rows in [100, *sizes]}
        list(fresh.map(write_table, paths.values(), paths))
        for job in ("training", "prediction"):
            before = None
            for rows in sizes:
                spent = fresh.submit(measure, job, paths[rows], paths[100]).result()
                yield f"Reading {rows:,} rows for {job}", "{:.2f} s, {:.0f} MiB".format(*spent)
                if before:
                    ratios = np.divide(spent, before)
                    yield "… against a tenth of the rows", "{:.1f}×, {:.1f}×".format(*ratios)
                before = spent
