"""The model that a run shows, and the other selections that it lists."""

from contextlib import suppress

import numpy as np

from scmlearn.certificates.budget import Budget
from scmlearn.certificates.goals import Aim
from scmsweep.errors import IncompleteRunError, NoModelError, NothingQualifiesError
from scmsweep.results.run import Run, Selection


def shown_selection(run: Run, *, partial: bool = False) -> Selection:
    """The goal's winner. Or the lowest certificate, unless only a risk score is of any use."""
    terms = run._store.manifest.terms
    if terms.goal is not None:
        return run.select("goal", partial=partial)
    if not (terms.certified or terms.halves):
        return run.select("bound", partial=partial)
    lowest = run.select("certificate", partial=partial)
    with suppress(NothingQualifiesError, NoModelError):
        if terms.risk is not None and not _beats_the_majority(lowest):
            return run.select("risk", partial=partial)
    return lowest


def default_selector(run: Run, partial: bool, cutoff: int | None) -> tuple[str, str]:
    """The one that stands in where none is named, and the one whose model the user expects."""
    if cutoff is not None:  # only a risk score has cut-offs
        return "risk", "risk"
    try:
        shown = shown_selection(run, partial=partial).by
    except (NothingQualifiesError, IncompleteRunError):
        if run._store.config.sweep.quick:
            raise
        shown = "bound"
    # A quick run has nothing to choose by bound.
    return shown if run._store.config.sweep.quick else "bound", shown


def usual_selections(run: Run) -> list[Selection]:
    """The one that is shown, and then those of the other usual selectors that apply."""
    terms, shown = run._store.manifest.terms, shown_selection(run)
    applies = {
        "certificate": terms.certified or terms.halves,
        "risk": Budget(terms).pursues(Aim.RISK),
        "bound": True,
        "cv": run._store.config.sweep.folds,
    }
    selections = [shown]
    for by in (by for by in applies if applies[by] and by != shown.by):
        with suppress(NothingQualifiesError):
            selections.append(run.select(by))
    return selections


def _beats_the_majority(selection: Selection) -> bool:
    """A constant answer does not, even if its held-out rows were lucky."""
    model = selection.model._predictor
    return model.file.promise.is_useful and bool(
        np.ptp(model.predict(selection._run._store.problem.raw))
    )
