"""Figures and a self-contained HTML page, for a run, a model, a comparison or an evaluation."""

from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from scmsweep.comparison.results import Comparison, is_comparison, open_comparison
from scmsweep.errors import InputError
from scmsweep.models.drafts.folder import DraftFolder
from scmsweep.models.validation.evaluation import Evaluation
from scmsweep.models.validation.result import Validation
from scmsweep.report.comparison_figures import comparison_figures
from scmsweep.report.comparison_page import comparison_page
from scmsweep.report.evaluation_figures import evaluation_figures
from scmsweep.report.model_page import model_page
from scmsweep.report.page import PAGE_STYLE, Page
from scmsweep.report.run_figures import run_figures
from scmsweep.report.run_page import run_page
from scmsweep.results.opening import open_predictor
from scmsweep.results.run import Run, open_run
from scmsweep.storage.folder import Folder


def figures(source: Run | Comparison | Validation) -> dict[str, Figure]:
    """The report's figures.

    Parameters
    ----------
    source : Run, Comparison, or what `Model.evaluate` gave
        What to draw.

    Returns
    -------
    dict of Figure
        Matplotlib's figures, by name. pyplot does not know of them. A quick run has none.
    """
    if isinstance(source, Comparison):
        return comparison_figures(source)
    if isinstance(source, Validation) and isinstance(source._found, Evaluation):
        return evaluation_figures(source._found)
    if isinstance(source, Run):
        quick = source._store.config.sweep.quick  # it has no search to draw
        return {} if quick else run_figures(source, source.select("bound"))
    raise InputError(
        f"figures takes a run, a comparison or an evaluation, not a "
        f"{type(source).__name__}. Open a folder with scmsweep.open_run or "
        "scmsweep.open_comparison."
    )


def make_page(path: str, name: str, by: str | None = None, learner: str | None = None) -> Page:
    """`name` heads a page with no run. `by` and `learner` choose a run's model, as in `select`."""
    with matplotlib.style.context(PAGE_STYLE):
        is_lone = Path(path).expanduser().is_file() or DraftFolder.at(path) is not None
        if not (is_lone or is_comparison(Folder(path))):
            return run_page(open_run(path), by, learner)
        if is_lone and (by or learner):
            raise InputError("--by and --learner choose a run's model, and this is one model.")
        if by or learner:
            raise InputError(
                "--by and --learner choose a run's model, and this is a comparison. Leave them "
                "out, or give one of its runs, such as DIR/runs/DATASET/0."
            )
        if is_lone:
            return model_page(open_predictor(path), name)
        return comparison_page(open_comparison(path), name)
