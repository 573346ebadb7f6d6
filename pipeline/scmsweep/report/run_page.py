"""What the page of a run says: first one model, and then the search that found it."""

import shlex

from scmsweep.models.predictor import Predictor
from scmsweep.report.model.case_form import case_form
from scmsweep.report.model.diagram import Answer, diagram
from scmsweep.report.model.record import record_of
from scmsweep.report.model.words import words_of
from scmsweep.report.page import Page, render
from scmsweep.report.run_figures import run_figures
from scmsweep.report.search import search_of
from scmsweep.results import summary
from scmsweep.results.collector import TableRow
from scmsweep.results.run import Run, Selection, decode


def run_page(run: Run, by: str | None, learner: str | None) -> Page:
    store, selections = run._store, _selections(run, by)
    manifest, by = store.manifest, selections[0].by
    winner = (run.select(by, learner=learner) if learner else selections[0]).best
    model = decode(store, winner)
    classes = [Answer(name, code) for code, name in enumerate(manifest.class_names.names)]
    drawn = diagram(
        model.form, [classes[code] for code in model.fitted.codes], manifest.input.label
    )
    figures = run_figures(run, next(each for each in selections if each.by == "bound"))
    data_rows = len(model.classifier.compression)
    html = render(
        "run.html",
        manifest=manifest,
        folds=store.config.sweep.folds,
        # Of two classes, the positive one comes first.
        shown_classes=classes[::-1] if len(classes) == 2 else classes,
        classes=classes,
        winner=winner,
        for_goal=model.file.goal_bound is not None,
        term=store.config.learner(winner["learner"]).term,
        data_rows=data_rows,
        diagram=drawn,
        words=words_of(model.lines()),
        missing_codes=model.missing_codes() if drawn else [],
        case=case_form(model, drawn.lines if drawn else []),
        equivalent=[each for each in model.file.equivalent if each.count],
        exportable=model.form is not None,
        promise=_promise(model, winner),
        basis=model.file.basis(),
        cautions=[*summary.cautions(winner, manifest), *_off_goal(model)],
        record=record_of(model, store.problem),
        selecting=shlex.join(["--by", by, *(["--learner", learner] if learner else [])]),
        search=search_of(store, selections, winner),
        figures=figures,
    )
    return Page(html, list(figures), data_rows)


def _selections(run: Run, by: str | None) -> list[Selection]:
    """The usual ones, led by the one that is asked for."""
    usual = {each.by: each for each in summary.usual_selections(run)}
    if by is None:
        return list(usual.values())
    return [usual.pop(by) if by in usual else run.select(by), *usual.values()]


def _off_goal(model: Predictor) -> list[str]:
    if model.training.terms.goal is None or model.file.goal_bound is not None:
        return []
    return ["This model was not chosen for the run's goal, and need not meet it."]


def _promise(model: Predictor, winner: TableRow) -> str:
    training = model.training
    if bounds := winner.get("class_certificates"):
        return training.promise.on_classes(bounds, training.class_names)
    return model.verdict()
