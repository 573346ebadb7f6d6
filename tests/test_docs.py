"""The manual's examples run, and its links lead somewhere."""

import json
import re
import subprocess
import sys

import pytest

from tests.support import ROOT, cli, patients

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^(<!-- not run[^\n]*\n)?```(sh|python)\n(.*?)^```", re.M | re.S)

# One process and one core for all the pages, since each start of Ray would take seconds.
RUNNER = r"""
import contextlib, json, os, shlex, sys
from scmsweep.cli import main
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import merged
from scmsweep.execution import resources

# Their grids are cut down, to save time.
small = {"grid": {"radius_steps": 2, "l_star": [0, 3]}, "ivm": {"v": 10}}
checked = Config.from_settings

def cut_down(settings):
    folds = 0 if settings.get("sweep", {}).get("quick") else 2
    return checked(merged(small, {"sweep": {"folds": folds, "halves": 2}}, settings))

Config.from_settings = cut_down
resources.allowed_cores = lambda: 1

for page, examples in json.loads(sys.argv[1]):
    names = {}
    for language, text in examples:
        if language == "python":
            exec(compile(text, page, "exec"), names)
            continue
        for line in text.replace("\\\n", "").splitlines():
            command, _, file = line.partition(" > ")
            program, *words = shlex.split(command, comments=True)
            assert program == "scmsweep", f"{page}: {line}"
            with open(file or os.devnull, "w") as out, contextlib.redirect_stdout(out):
                try:
                    main(words)
                except SystemExit as end:
                    assert end.code == 0, f"{page}: {line}"
"""


@pytest.mark.slow
def test_every_example_runs(tmp_path):
    examples = [
        (page.name, [block[1:] for block in EXAMPLE.findall(page.read_text()) if not block[0]])
        for page in PAGES
    ]
    assert sum(len(blocks) for _, blocks in examples) >= 15
    patients().to_csv(tmp_path / "patients.csv", index=False)
    patients(seed=1).to_csv(tmp_path / "later.csv", index=False)
    program = [sys.executable, "-c", RUNNER, json.dumps(examples)]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-3000:]
    assert len((tmp_path / "predictions.csv").read_text().splitlines()) == 101


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    assert not re.search(r"<!--(?! not run)", page.read_text()), "something is commented out"
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", ["default", "readable", "compare"])
def test_the_example_sweep_files_are_accepted(name, tmp_path):
    command = "compare" if name == "compare" else "run"
    result = cli(command, ROOT / f"conf/{name}.toml", "--out", tmp_path, "--dry-run")
    assert result.exit_code == 0, result.stderr
