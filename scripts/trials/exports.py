"""Run exports in MySQL, MariaDB, Spark and LibreOffice, and compare with `predict`'s answers.

The forms and rows are those that the tests give to the other engines: every kind of form, with
awkward names, missing values, unseen categories and values on the cuts, under every type. They need
`mysqld` (conda-forge's mysql-server), `mariadbd` (Debian's mariadb-server-core), `spark-submit`
(PyPI's pyspark, and Java) and `soffice` (Debian's libreoffice-calc).
"""

import getpass
import json
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pymysql
from openpyxl.worksheet.table import Table

from tests import hosts
from tests.pipeline.export import engines
from tests.pipeline.export.awkward_forms import STORAGES, checks, stored
from trials.running import TrialError, trial

Engine = Callable[[pa.Table, Sequence[str]], list[list[Any]]]
SEEDS = range(3)
_MYSQL_TYPES = {
    "double": "DOUBLE",
    "float": "FLOAT",
    "int64": "BIGINT",
    "bool": "BOOLEAN",
    "string": "VARCHAR(40)",
}
_SPARK_JOB = """
import json, sys
from pyspark.sql import SparkSession
folder, spark = sys.argv[1], SparkSession.builder.getOrCreate()
spark.read.parquet(f"{folder}/cases.parquet").createOrReplaceTempView("cases")
found = [spark.sql(query).collect() for query in json.load(open(f"{folder}/queries.json"))]
json.dump(found, open(f"{folder}/found.json", "w"))
"""


def compare(
    engine: Engine,
    to: str,
    dialect: str | None = None,
    storages: Sequence[str] = STORAGES,
    digits: int = 17,
) -> None:
    differing = 0
    for storage in storages:
        table, wanted = stored(storage, digits), checks(SEEDS, storage, to, dialect, digits)
        found = engine(table, [check.text for check in wanted])
        wrong = [check.wrong_rows(each) for check, each in zip(wanted, found, strict=True)]
        count = sum(map(len, wrong))
        print(f"{storage}: {len(wanted)} exports on {len(table)} rows, and {count} answers differ")
        for check, rows in zip(wanted, wrong, strict=True):
            if rows and not differing:
                print(check.text, table.slice(rows[0], 1).to_pylist(), sep="\n")
            differing += len(rows)
    if differing:
        raise TrialError(f"{differing} answers differ")


@trial("mariadbd", namespaces=False)
def mariadb(folder: Path) -> None:
    _compare_on_server(folder, "mariadbd")


@trial("mysqld", namespaces=False)
def mysql(folder: Path) -> None:
    if "MariaDB" in subprocess.check_output(["mysqld", "--version"], text=True):
        raise TrialError("the mysqld on the PATH is MariaDB's")
    initialise = [*_server_command(folder, "mysqld"), "--initialize-insecure"]
    subprocess.run(initialise, check=True, capture_output=True)
    _compare_on_server(folder, "mysqld", "--mysqlx=OFF")


def _server_command(folder: Path, program: str) -> list[str]:
    return [program, "--no-defaults", f"--datadir={folder}", f"--user={getpass.getuser()}"]


def _compare_on_server(folder: Path, program: str, *options: str) -> None:
    """The server listens only on a socket in its own folder."""

    def engine(table: pa.Table, texts: Sequence[str]) -> list[list[Any]]:
        table = engines.numbered(table)
        with pymysql.connect(unix_socket=str(socket), autocommit=True) as database:
            cursor = database.cursor()
            cursor.execute("DROP DATABASE IF EXISTS trial")
            cursor.execute("CREATE DATABASE trial CHARACTER SET utf8mb4")
            cursor.execute("USE trial")
            cursor.execute(f"CREATE TABLE cases ({engines.declared(table, _MYSQL_TYPES, '`')})")
            places = ", ".join(["%s"] * table.num_columns)
            cursor.executemany(f"INSERT INTO cases VALUES ({places})", engines.rows_of(table))
            found = []
            for text in texts:
                cursor.execute(engines.query(text))
                found.append(engines.answers(cursor.fetchall()))
            return found

    socket = folder / "socket"
    private = [f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
    command = [*_server_command(folder, program), *private, *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while not socket.exists():
                if server.poll() is not None:
                    raise TrialError("the server did not start")
                time.sleep(0.2)
            compare(engine, "sql", "mysql", [name for name in STORAGES if name != "singles"])
            compare(engine, "sql", "mysql", ["singles"], digits=6)  # the limit that it states
        finally:
            server.kill()


@trial("spark-submit")
def spark(folder: Path) -> None:
    def engine(table: pa.Table, texts: Sequence[str]) -> list[list[Any]]:
        pq.write_table(engines.numbered(table), folder / "cases.parquet")
        (folder / "queries.json").write_text(json.dumps(list(map(engines.query, texts))))
        # Each query runs once, so Java's optimising compiler would cost more than it saves.
        java = "--driver-java-options=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        settings = ["--master=local[1]", "--conf=spark.ui.enabled=false", java]
        host.require("spark-submit", *settings, folder / "job.py", folder)
        return list(map(engines.answers, json.loads((folder / "found.json").read_text())))

    (folder / "job.py").write_text(_SPARK_JOB)
    with hosts.Host(variables={"SPARK_LOCAL_IP": "127.0.0.1"}) as host:
        compare(engine, "sql", "spark")


@trial("soffice", namespaces=False)
def libreoffice(folder: Path) -> None:
    def engine(table: pa.Table, texts: Sequence[str]) -> list[list[Any]]:
        groups = [text.split("\n=") for text in texts]  # a formula for each class's score
        _write_workbook(folder / "cases.xlsx", table, [each for group in groups for each in group])
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        convert = ["--convert-to", "xlsx", "--outdir", str(folder / "done")]
        command = ["soffice", "--headless", profile, *convert, str(folder / "cases.xlsx")]
        subprocess.run(command, check=True, capture_output=True)
        sheet = pd.read_excel(folder / "done/cases.xlsx", dtype=object, keep_default_na=False)
        columns = iter(sheet.to_numpy().T[table.num_columns :])
        return [engines.answers(zip(*(next(columns) for _ in g), strict=True)) for g in groups]

    # A cell is a double, of which a spreadsheet compares 15 digits.
    compare(engine, "excel", storages=("doubles", "widened", "integers"), digits=14)


def _write_workbook(path: Path, table: pa.Table, formulas: Sequence[str]) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    header = [*table.column_names, *(f"said {place}" for place in range(len(formulas)))]
    for number, line in enumerate([header, *engines.rows_of(table)], start=1):
        for place, value in enumerate(line, start=1):
            # openpyxl would run a text that starts with =, and write only 16 digits of a number.
            cell = sheet.cell(number, place, repr(value) if isinstance(value, float) else value)
            cell.data_type = {str: "s", float: "n"}.get(type(value), cell.data_type)
        for place, formula in enumerate(formulas if number > 1 else (), start=len(line) + 1):
            as_stored = "=" + formula.removeprefix("=").replace("[@[", "Table1[[#This Row],[")
            last = sheet.cell(number, place, as_stored)
    sheet.add_table(Table(displayName="Table1", ref=f"A1:{last.coordinate}"))
    book.save(path)
