"""A table of points as CSV, with a line for each band."""

import csv
import io

from scmlearn.basics.spreadsheets import for_csv
from scmlearn.export.deployed import Deployed
from scmlearn.export.language import ExportError
from scmlearn.forms import ClassTallies, RiskCard, Tally
from scmlearn.forms.card_lines import about_codes, printed_factors


def card_table(model: Deployed) -> tuple[str, list[str]]:
    """The CSV, and how to read it."""
    form, own = model.form, model.own_classes
    if not isinstance(form, Tally | ClassTallies):
        raise ExportError(
            "only a table of points can be written as csv. Choose the learner points, or export "
            "this model to sql, python or excel."
        )
    two = len(model.classes) == 2
    counted = ["rows", *(["positives"] if two else (f"rows_{name}" for name in model.classes))]
    lines: list[list[object]]
    if isinstance(form, Tally):
        lines = [["column", "band", "points", *counted]]
        rule = f"A total of {form.cutoff + 1} or more means {own[1]}, and any other {own[0]}."
        if isinstance(form, RiskCard) and form.tiers:
            rule += f" A new tier starts at a total of {', '.join(map(str, form.tiers))}."
    else:
        lines = [["column", "band", *(f"points_{name}" for name in own), *counted]]
        lines.append(["", "every case", *form.start, *[""] * len(counted)])
        rule = "The class with the highest total wins, and of equal ones the first."
    factors = printed_factors(form.items, model.legend)
    bands = [(factor.title, band) for factor in factors for band in factor.bands]
    if model.band_counts and list(map(len, model.band_counts)) != [len(model.classes)] * len(bands):
        raise ExportError("this model's band_counts do not fit its bands. Save it again.")
    for (title, band), rows in zip(bands, model.band_counts or [()] * len(bands), strict=True):
        counts = [sum(rows), *rows[1 if two else 0 :]] if rows else [""] * len(counted)
        lines.append([for_csv(title), for_csv(band.words), *band.points, *counts])
    about_counts = "The counts are of the training table's rows, without any test rows."
    if bands and not model.band_counts:
        about_counts = "The counts are empty, since this model records none."
    notes = [
        f"A case scores the points of each line that it meets. {rule}",
        *about_codes(factors),
        about_counts,
    ]
    return "\n".join(map(_line, lines)), notes


def _line(cells: list[object]) -> str:
    """The writer's own line end makes it quote a cell that holds either of its characters."""
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
