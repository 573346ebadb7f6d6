"""Run exports in the real engines. Each takes a table and texts, and gives each text's answers."""

import glob
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import psycopg
import pyarrow as pa
import pytest

_POSTGRES_TYPES = {
    "double": "double precision",
    "float": "real",
    "int64": "bigint",
    "bool": "boolean",
    "string": "text",
    "large_string": "text",
}


def as_table(table):
    is_arrow = isinstance(table, pa.Table)
    return table if is_arrow else pa.Table.from_pandas(table, preserve_index=False)


def numbered(table):
    table = as_table(table)
    return table.append_column("place", pa.array(range(len(table))))


def rows_of(table):
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def declared(table, types, quote='"', decimal="numeric"):
    """The columns of CREATE TABLE."""
    return ", ".join(
        quote
        + field.name.replace(quote, 2 * quote)
        + quote
        + " "
        + (types.get(str(field.type)) or f"{decimal}({field.type.precision}, {field.type.scale})")
        for field in table.schema
    )


def query(text):
    return f"SELECT {text} FROM cases ORDER BY place"


def answers(rows):
    """A value for each row, or a list if it has several."""
    return [row[0] if len(row) == 1 else list(row) for row in rows]


def in_sqlite(table, texts):
    """It has no 32-bit floats, decimals or Booleans, and stores them as doubles and integers."""
    table = numbered(table)
    types = _POSTGRES_TYPES | {"double": "real"}
    rows = [[float(v) if isinstance(v, Decimal) else v for v in row] for row in rows_of(table)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE cases ({declared(table, types)})")
        database.executemany(f"INSERT INTO cases VALUES ({', '.join('?' * table.shape[1])})", rows)
        return [answers(database.execute(query(text))) for text in texts]


def in_duckdb(table, texts):
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as database:
        database.register("given", numbered(table))
        database.execute("CREATE TABLE cases AS FROM given")
        return [answers(database.execute(query(text)).fetchall()) for text in texts]


def in_python(table, texts):
    table = as_table(table)
    rows = table.to_pylist()
    for name in (field.name for field in table.schema if field.type == pa.float32()):
        for row in rows:
            row[name] = np.float32(row[name])
    found = []
    for text in texts:
        names = {}
        exec(text, names)
        assert set(names) == {"__builtins__", "predict"}
        given = map(names["predict"], rows)
        found.append([list(each.values()) if isinstance(each, dict) else each for each in given])
    return found


def in_node(table, texts):
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    rows = f"{json.dumps(as_table(table).to_pylist())}.map(row => new Map(Object.entries(row)))"
    found = f"[{', '.join(texts)}].map(decide => rows.map(row => decide(row).value))"
    program = f"const rows = {rows};\nconsole.log(JSON.stringify({found}))"
    return json.loads(subprocess.check_output(["node"], input=program, text=True))


def postgres_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")  # noqa: PTH207
    return Path(found).resolve().parent if found else None


@contextmanager
def private_postgres():
    """An engine on a new server, which listens only on a socket in its own folder."""
    programs, user = postgres_programs(), "nobody" if os.geteuid() == 0 else None  # it refuses root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        def engine(table, texts):
            table = numbered(table)
            with psycopg.connect(host=folder, user="tests", dbname="postgres") as database:
                database.execute(f"CREATE TEMP TABLE cases ({declared(table, _POSTGRES_TYPES)})")
                with database.cursor().copy("COPY cases FROM STDIN") as copy:
                    for row in rows_of(table):
                        copy.write_row(row)
                return [answers(database.execute(query(text))) for text in texts]

        run("initdb", "--no-sync", "--auth=trust", "--username=tests", "--no-locale", "-E", "UTF8")
        options = f"-c listen_addresses='' -c fsync=off -c jit=off -k {folder}"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield engine
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
