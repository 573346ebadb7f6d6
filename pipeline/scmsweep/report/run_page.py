"""What the page of a run says: first one model, and then the search that found it."""

import shlex
from collections.abc import Iterator

from scmlearn.basics.wording import ClassNames
from scmlearn.forms import GaussianProcess
from scmsweep.models.predictor import Predictor
from scmsweep.report.model.direction import with_names_isolated
from scmsweep.report.model.record import Record, record_of
from scmsweep.report.model.words import with_short_classes
from scmsweep.report.model_page import front_of
from scmsweep.report.page import Page, render
from scmsweep.report.run_figures import run_figures
from scmsweep.report.search import search_of
from scmsweep.results.findings import Findings
from scmsweep.results.run import Run, Selection
from scmsweep.results.shown import usual_selections


def run_page(run: Run, by: str | None, learner: str | None) -> Page:
    store, selections = run._store, _selections(run, by)
    manifest, by = store.manifest, selections[0].by
    shown = run.select(by, learner=learner) if learner else selections[0]
    winner, model = shown.best, shown.model._predictor
    for_goal = winner.get("goal_bound") is not None
    promise, findings = with_short_classes(shown._promise), Findings(shown)
    front = front_of(model, promise)
    by_bound = next((each for each in selections if each.by == "bound"), None)
    figures = {} if by_bound is None else run_figures(run, by_bound)
    sentences, claims = promise.sentences(), len(promise.claims) or 1
    record = record_of(model, store.problem)
    cautions = list(findings.cautions())
    if not for_goal:
        cautions += [*_mostly_missed(record, promise.words.classes), *_off_goal(model)]
    html = render(
        "run.html",
        **front,
        manifest=manifest,
        folds=store.config.sweep.folds,
        winner=winner,
        for_goal=for_goal,
        term=store.config.learner(winner["learner"]).traits.term,
        exportable=not isinstance(model.form, GaussianProcess),
        promise=sentences[: 1 if front["risks"] else claims],
        useful=promise.is_useful and not findings.broken_bounds,
        per_class=shown._by_class is not None,
        cautions=[*sentences[claims:], *cautions],
        record=record,
        test_rows_were_trained_on=findings.test_rows_were_trained_on,
        selecting=shlex.join(["--by", by, *(["--learner", learner] if learner else [])]),
        search=search_of(store, selections, winner),
        figures=figures,
    )
    return Page(with_names_isolated(html), list(figures), model.form.rows_held)


def _selections(run: Run, by: str | None) -> list[Selection]:
    """The usual ones, led by the one that is asked for."""
    usual = {each.by: each for each in usual_selections(run)}
    if by is None:
        return list(usual.values())
    return [usual.pop(by) if by in usual else run.select(by), *usual.values()]


def _mostly_missed(record: Record, classes: ClassNames) -> Iterator[str]:
    """A low error over all rows can hide that a rare class is seldom found."""
    confusion = next(each for each in record.confusions if each.part != "test")
    for code, answers_given in enumerate(confusion.counts):
        rows = sum(answers_given)
        if (missed := rows - answers_given[code]) > rows / 2:
            yield (
                f"It misses most cases of {classes.in_full(code)}: {missed:,} of the {rows:,} "
                f"among the {confusion.part} rows."
            )


def _off_goal(model: Predictor) -> list[str]:
    if model.training.terms.goal is None:
        return []
    return ["This model was not chosen for the run's goal, and need not meet it."]
