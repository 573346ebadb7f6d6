"""Run an export on a frame, in the real engines."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import duckdb
import pytest


def in_sqlite(expression, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("cases", database, index=False)
        return [label for (label,) in database.execute(f"SELECT {expression} FROM cases")]


def in_duckdb(expression, frame):
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as database:
        database.register("cases", frame.assign(place=range(len(frame))))
        found = database.execute(f"SELECT {expression} FROM cases ORDER BY place").fetchall()
        return [label for (label,) in found]


def in_python(source, frame):
    names = {}
    exec(source, names)
    assert set(names) == {"__builtins__", "predict"}
    return list(map(names["predict"], frame.to_dict("records")))


def in_node(source, frame):
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    rows = json.dumps(frame.astype(object).where(frame.notna(), None).to_dict("records"))
    labels = f"{rows}.map(row => decide(new Map(Object.entries(row))).label)"
    program = f"{source}\nconsole.log(JSON.stringify({labels}))"
    return json.loads(subprocess.check_output(["node"], input=program, text=True))
