import shutil
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

from scmsweep.comparison.results import INDEX, RESULTS
from tests.support import patients, run_without_ray

# Without these, Chromium itself calls home when it starts.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def reported_run(tmp_path_factory):
    """Three learners with three shapes of grid, folds and test rows. Its axes are out of order."""
    settings = {
        "sweep.learners": ["scm2", "ivm", "stumps"],
        "data.test_rows": 60,
        "data.positive": "diabetic",
        "grid.p": [2, "inf", 1],
        "grid.l_star": [3, 0],
    }
    return run_without_ray(patients(260), tmp_path_factory.mktemp("report") / "run", settings)


@pytest.fixture
def write_comparison(tmp_path):
    """A comparison's folder, in which A/bound makes 10 or 11 more errors than A/cv."""

    def write(datasets=("first", "second"), repeats=4, selectors=("bound", "cv", "baseline")):
        rows = [
            {
                "dataset": dataset,
                "repeat": repeat,
                "learner": learner,
                "selector": selector,
                "test_errors": errors,
                "test_rows": 100,
                "train_rows": 100,
                "fixed_test": False,
                "certificate": np.nan if learner == "majority" else 0.4,
                "size": 3,
                "regret": 2,
                "cpu_seconds": 1.5,
            }
            for dataset in datasets
            for repeat in range(repeats)
            for learner, selector, errors in [
                ("A", "bound", 20 + repeat % 2),
                ("A", "cv", 10),
                ("majority", "baseline", 45),
            ]
            if selector in selectors
        ]
        folder = tmp_path / "trial"
        folder.mkdir()
        (folder / INDEX).write_text('{"format_version": 1}')
        pd.DataFrame(rows).to_parquet(folder / RESULTS)
        return folder

    return write


@dataclass
class Visit:
    page: object
    requests: list = field(default_factory=list)
    complaints: list = field(default_factory=list)


@pytest.fixture(scope="module")
def visit():
    """Open a file in the system's Chromium, and record all that the page asks for or logs."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=program, args=QUIET) as browser,
    ):

        def open_file(file, width=1280, locale=None):
            viewport = {"width": width, "height": 800}
            seen = Visit(browser.new_page(viewport=viewport, offline=True, locale=locale))
            seen.page.on("request", lambda request: seen.requests.append(request.url))
            seen.page.on("console", lambda message: seen.complaints.append(message.text))
            seen.page.on("pageerror", lambda error: seen.complaints.append(str(error)))
            seen.page.goto(file.as_uri())
            return seen

        yield open_file
