"""Make the README's picture: the top of the page of a risk score, from a simulated table.

It needs `chromium` on the PATH, and the `test` extra for Playwright.
"""

import io
import shutil
import tempfile
from pathlib import Path

import click
import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright

import scmsweep
from scmsweep.cli import main as command_line

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "risk-score.png"
CASE = {"age": "78", "admissions last year": "1", "creatinine": "1.4"}
WIDTH, MARGIN, COLOURS = 1100, 16, 64
# Without these, Chromium itself calls home when it starts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def simulated_patients(rows: int = 8000) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    age, admissions = rng.integers(30, 95, rows), rng.poisson(0.7, rows)
    creatinine, alone = rng.lognormal(0, 0.35, rows).round(1), rng.random(rows) < 0.3
    log_odds = -3.8 + (age - 60) / 18 + 0.8 * admissions + 2 * np.log(creatinine) + 0.8 * alone
    return pd.DataFrame(
        {
            "age": age,
            "admissions last year": admissions,
            "creatinine": creatinine,
            "lives alone": np.where(alone, "yes", "no"),
            "readmitted": np.where(log_odds + rng.logistic(size=rows) > 0, "yes", "no"),
        }
    )


def write_page(folder: Path) -> Path:
    table, page = folder / "simulated-patients.csv", folder / "page.html"
    simulated_patients().to_csv(table, index=False)
    run = scmsweep.run(
        data=table,
        label="readmitted",
        learners=["points"],
        settings={"goal.risk": True, "points.v": 7, "points.joined": 1},
        out=folder / "run",
        cpus=1,
        quick=True,
    )
    command_line(["report", run.path, "--out", str(page)], standalone_mode=False)
    return page


def photograph(file: Path) -> bytes:
    """From the page's top to the end of the card, with one case typed into the form."""
    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET) as browser,
    ):
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000}, offline=True)
        page.goto(file.as_uri())
        for column, value in CASE.items():
            page.fill(f'[name="{column}"]', value)
        page.select_option('[name="lives alone"]', "yes")
        page.evaluate("document.activeElement.blur()")
        end = page.evaluate("document.querySelector('.front').getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": end + MARGIN})


@click.command(help=__doc__)
@click.option("--out", type=Path, default=PICTURE, help="By default the README's own file.")
def main(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        image = Image.open(io.BytesIO(photograph(write_page(Path(folder)))))
    image.convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE).save(out, optimize=True)


if __name__ == "__main__":
    main()
