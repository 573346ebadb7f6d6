"""The front of a model's page. It is all the page of a card or a model file, which have no run."""

from typing import Any

from scmlearn.claims.promise import Promise, confidence
from scmlearn.splits import AllRows
from scmsweep.models.model_file import FromCard
from scmsweep.models.predictor import Predictor
from scmsweep.report.model.case_form import case_form
from scmsweep.report.model.diagram import answers, diagram
from scmsweep.report.model.direction import with_names_isolated
from scmsweep.report.model.risks import risks_of, with_one_header
from scmsweep.report.model.words import with_short_classes, words_of
from scmsweep.report.page import Page, render


def model_page(model: Predictor, name: str) -> Page:
    file, promise = model.file, with_short_classes(model.file.promise)
    values, sentences = front_of(model, promise), promise.sentences()
    tables = [with_one_header(claim.table(promise.words)) for claim in promise.claims] or [[]]
    claimed = list(zip(sentences, tables, strict=False))
    html = render(
        "lone_model.html",
        **values,
        name=name,
        manifest=file.training,
        is_card=isinstance(file.origin, FromCard),
        winner={
            "learner": file.learner,
            "size": file.form.size,
            "half": None if isinstance(file.split, AllRows) else 0,
            "certificate": file.certificate,
        },
        for_goal=bool(file.claims) and file.certificate is None,
        promise=[sentence for sentence, table in claimed if not table],
        tables=[] if values["risks"] else [pair for pair in claimed if pair[1]],
        useful=promise.is_useful,
        cautions=[*sentences[len(tables) :], *model.cautions()],
        selecting="",
    )
    return Page(with_names_isolated(html), [], model.form.rows_held)


def front_of(model: Predictor, promise: Promise) -> dict[str, Any]:
    """What the templates need to draw the model, its tiers and cut-offs, and its form."""
    classes, risks = answers(promise.words.classes.names), risks_of(model, promise)
    own_classes = [classes[code] for code in model.fitted.codes]
    drawn = diagram(model.form, own_classes, model.training.input.label, model.legend)
    return {
        "classes": classes,
        # Of two classes, the positive one comes first.
        "shown_classes": classes[::-1] if len(classes) == 2 else classes,
        "data_rows": model.form.rows_held,
        "diagram": drawn,
        "words": words_of(model.lines()),
        "notes": model.notes() if drawn else [],
        "case": case_form(model, classes, drawn.lines if drawn else [], risks),
        "risks": risks,
        "confidence": confidence(promise.words.delta),
        "equivalent": [each for each in model.file.equivalent if each.count],
        "basis": model.file.basis(),
    }
