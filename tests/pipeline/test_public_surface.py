"""What programs may rely on. Names can be added to public_surface.json, but never taken out."""

import dataclasses
import inspect
import json
import re
import shutil

import pandas as pd
import pytest

import scmlearn.learners
import scmsweep
from scmlearn.certificates.goals import Goal
from scmsweep.cli import main
from scmsweep.comparison.config import CompareConfig
from scmsweep.comparison.datasets import DatasetConfig
from scmsweep.configuration.config import DataConfig, SweepConfig, section_types
from scmsweep.configuration.versions import Versions
from tests.support import ROOT, cli

PINNED = json.loads((ROOT / "tests/public_surface.json").read_text())
KEPT = ROOT / "tests/formats/v1"


def call(function):
    """Its parameters, with a * before those that must be named."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return [("*" if p.kind == p.KEYWORD_ONLY else "") + p.name for p in parameters]


def python_names():
    found = {}
    for module in (scmsweep, scmlearn, scmlearn.bounds):
        for name in module.__all__:
            value, place = getattr(module, name), f"{module.__name__}.{name}"
            constructed = inspect.isfunction(value) or hasattr(value, "fit")
            found[place] = call(value) if constructed else []
            if inspect.isclass(value):
                found |= {f"{place}.{member}": how for member, how in members(value).items()}
    found["scmlearn.learners"] = list(scmlearn.learners.__all__)
    fitted = scmlearn.SetCoveringMachine("stumps").fit([[0], [1]], [0, 1])
    found |= {f"fitted.{name}": [] for name in vars(fitted) if name.endswith("_")}
    return found


def members(cls):
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    ours = [base for base in cls.__mro__ if base.__module__.startswith("scm")]
    found = {field.name: None for field in fields} | {
        n: v for b in ours for n, v in vars(b).items()
    }
    parameters = cls._get_param_names() if hasattr(cls, "fit") else []
    return {
        name: call(value) if inspect.isfunction(value) else []
        for name, value in found.items()
        if name not in parameters and not re.match(r"_|set_\w+_request", name)
    }


def commands():
    return {
        name: [max(option.opts, key=len) for option in command.params if option.opts[0][0] == "-"]
        for name, command in main.commands.items()
    }


def settings():
    tables = {
        "data": DataConfig,
        "sweep": SweepConfig,
        "goal": Goal,
        **section_types(),
        "versions": Versions,
        "compare": CompareConfig,
        "datasets": DatasetConfig,
    }
    return {name: list(table.model_fields) for name, table in tables.items()}


def json_keys(folder):
    kept = shutil.copytree(KEPT, folder / "kept")
    model, data, run = kept / "models/ivm.json", kept / "patients.csv", kept / "run"
    sweep = [kept / "sweep.toml", "--out", run]
    study = [sweep[0], "--learners", "stumps", "--repeats", 2, "--out", kept / "comparison"]
    cards = ROOT / "tests/formats/v3/cards"
    drafting = ["--data", cards / "table.csv", "--label", "died", "--set", "points.v=2", "--draft"]
    printed = {
        "run": ["run", *sweep],
        "compare": ["compare", *study],
        "run --dry-run": ["run", *sweep, "--dry-run"],
        "run --draft": ["run", *drafting, "--out", folder / "draft"],
        "status": ["status", run],
        "select": ["select", run],
        "predict": ["predict", model, data, "--proba", "--score"],
        "evaluate": ["evaluate", model, data],
        "monitor": ["monitor", model, data],
        "verify": ["verify", model, data],
        "inspect": ["inspect", data],
        "compare --dry-run": ["compare", *study, "--dry-run"],
        "report": ["report", KEPT / "comparison", "--out", folder / "page.html"],
    }
    found = {name: json.loads(cli(*words, "--json").stdout) for name, words in printed.items()}
    winner = json.loads(cli("select", run, "--per-class", "--json").stdout)["best"]
    found |= {"predict": found["predict"][0], "class_certificates": winner["class_certificates"]}
    found["winner"] = [key for key in winner if key not in scmsweep.open_run(run).table()]
    return {name: list(document) for name, document in found.items()}


def columns(run):
    comparison = scmsweep.open_comparison(KEPT / "comparison")
    classifiers = pd.read_parquet(f"{run.path}/classifiers")
    tables = {
        "classifiers": classifiers,
        "halves": pd.read_parquet(f"{run.path}/halves").drop(columns=list(classifiers)),
        "held_out": pd.read_parquet(f"{run.path}/data/halves.parquet"),
        "rows": pd.read_parquet(f"{run.path}/data/rows.parquet"),
        "results": comparison.results,
        "summary": comparison.summary(),
        "differences": comparison.differences(),
    }
    return {name: list(table) for name, table in tables.items()}


def surface(folder, run):
    return {
        "python": python_names(),
        "commands": commands(),
        "settings": settings(),
        "json": json_keys(folder),
        "columns": columns(run),
    }


def test_the_public_surface_is_the_pinned_one(tmp_path, finished_run):
    assert surface(tmp_path, finished_run) == PINNED


@pytest.mark.parametrize("name", ["run", "compare"])
def test_python_takes_the_flags_of_the_command(name):
    flags = {flag.removeprefix("--").replace("-", "_") for flag in PINNED["commands"][name]}
    others = {"set", "json", "dry_run"} | ({"test", "data_dir"} if name == "compare" else set())
    assert flags - set(inspect.signature(getattr(scmsweep, name)).parameters) == others


@pytest.mark.parametrize("part", PINNED)
def test_the_docs_name_all_of_it(part):
    """Settings and columns stand on the pages to which interface.md points."""
    pages = "*.md" if part in ("settings", "columns") else "interface.md"
    quoted = " ".join(
        span
        for page in (ROOT / "docs").glob(pages)
        for span in re.findall(r"`([^`\n]+)`", page.read_text())
    )
    names = [name for names in PINNED[part].values() for name in names]
    if part in ("python", "commands"):
        names += [name.rpartition(".")[2] for name in PINNED[part]]
    missing = [
        n for n in names if not re.search(rf"(?<![\w-]){re.escape(n.lstrip('*'))}\b", quoted)
    ]
    assert missing == []
