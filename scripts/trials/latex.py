"""A comparison's tables, set by a real LaTeX with no package."""

import subprocess
import unicodedata
from pathlib import Path

import pandas as pd

import scmsweep
from trials.running import TrialError, trial

# Every letter and sign up to Cyrillic, as data sets' names.
_CHARACTERS = [chr(n) for n in range(0x21, 0x460) if unicodedata.category(chr(n))[0] in "LNPS"]
_NAMES = ["[a]_b & 5% 数据", *("*" + "".join(_CHARACTERS[n : n + 90]) for n in range(0, 900, 90))]


@trial("pdflatex", "pdftotext", namespaces=False)
def tables(folder: Path) -> None:
    table = pd.DataFrame({"x": range(80), "outcome": [x > 40 or x % 7 == 0 for x in range(80)]})
    comparison = scmsweep.compare(
        data=dict.fromkeys(_NAMES, table),
        label="outcome",
        learners=["stumps"],
        selectors=["bound", {"λ ≤ 2_$": lambda table: table["k"] + 2 * table["size"]}],
        baselines=["majority"],
        repeats=2,
        settings={"sweep.folds": 0, "sweep.halves": 0, "grid.v": 2},
        out=folder / "out",
        cpus=1,
        quiet=True,
    )
    mean = f"{100 * comparison.summary()['error_rate'][0]:.1f}"
    for name in ("table", "summary", "differences"):
        (folder / "paper.tex").write_text(
            rf"\documentclass{{article}}\pdfpagewidth=200in\pdfpageheight=30in"
            rf"\begin{{document}}\input{{out/{name}.tex}}\end{{document}}"
        )
        latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        done = subprocess.run(latex, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            raise TrialError(f"{name}.tex: {done.stdout.decode(errors='replace')[-600:]}")
        text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=folder)
        if b"majority" not in text or (name == "table" and f"{mean} ±" not in text.decode()):
            raise TrialError(f"{name}.tex compiles, but its text is not on the page")
