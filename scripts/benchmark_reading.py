"""How the time and memory of reading a table grow with ten times the rows.

    python scripts/benchmark_reading.py [--rows 1000000] [--format csv]

Each reading runs in a fresh process. Time is CPU time. Memory is the growth of the process's
peak over its size after a small table has been read, so imports do not flatter the ratios.
The exit status is 1 if a ratio is over twelve.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from tabulate import tabulate

from scmsweep.reading import ReadOptions, read_batches, read_dataset

LARGEST_RATIO = 12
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000, help="rows of the largest table")
    parser.add_argument("--format", choices=["csv", "parquet"], default="csv")
    arguments = parser.parse_args()
    sizes = [arguments.rows // 100, arguments.rows // 10, arguments.rows]

    lines: list[list[Any]] = []
    worst = 0.0
    # A child inherits its parent's peak, so the tables are written in children too.
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        paths = {rows: Path(folder, f"{rows}.{arguments.format}") for rows in [100, *sizes]}
        list(fresh.map(write_table, paths.values(), paths))
        for job in ("training", "prediction"):
            before = None
            for rows in sizes:
                cost = fresh.submit(measure, job, paths[rows], paths[100]).result()
                ratios: list[float] = [] if before is None else np.divide(cost, before).tolist()
                lines.append([job, rows, *cost, *ratios])
                worst, before = max([worst, *ratios]), cost
    headers = ["reading for", "rows", "seconds", "MiB", "time ratio", "memory ratio"]
    print(tabulate(lines, headers, floatfmt=".2f", intfmt=","))
    return int(worst > LARGEST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
