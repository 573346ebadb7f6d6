"""An evaluation as one page."""

import os

import matplotlib.style

from scmsweep.errors import InputError
from scmsweep.models.validation import evaluation_words as words
from scmsweep.models.validation.evaluation import Evaluation
from scmsweep.report.evaluation_figures import evaluation_figures
from scmsweep.report.page import PAGE_STYLE, render
from scmsweep.storage.folder import Location, save_file


def save_evaluation_page(found: Evaluation, file: Location, table: str) -> None:
    """`table` names the rows in the page's heading."""
    if "://" in os.fspath(file):
        raise InputError("--out must be a local file, not a URI. Upload the page afterwards.")
    model = found._model
    with matplotlib.style.context(PAGE_STYLE):
        html = render(
            "evaluation.html",
            found=found,
            table=table,
            words=words,
            classes=model.training.class_names,
            # A model of balls or vectors holds rows of data, which the page must not.
            summary=f"A model of {model.file.learner}"
            if model.form.rows_held
            else model.lines()[0],
            cautions=[*model.cautions(), *found.notices],
            figures=evaluation_figures(found),
        )
    save_file(file, html.encode(), mark=b"<!DOCTYPE html>")
