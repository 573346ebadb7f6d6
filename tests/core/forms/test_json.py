"""A form's JSON alone predicts, scores and prints as the form does."""

import json

import numpy as np
import pytest
from pydantic import TypeAdapter, ValidationError

from scmlearn.basics.wording import ClassNames
from scmlearn.forms import AnyForm
from scmlearn.forms.conditions import Condition
from scmlearn.forms.tally import Item, Tally
from scmlearn.learners.points.table import TableOfPoints
from scmlearn.learners.scorecard.card import Card, Term
from scmlearn.search.halves import TrainingPart
from tests.core.problems import gridded, learner, paths, problem

NAMES = ClassNames(("well", "ill", "worse"))
FORMS = TypeAdapter(AnyForm)
SMALL = {"v": 3, "p": 1, "l_star": 3, "radius_steps": 2}
OLD = Item(conditions=[Condition(column="age", test=">", cut=60)], points=[2])


def assert_survives(form, rows):
    again = FORMS.validate_python(json.loads(json.dumps(form.model_dump(), sort_keys=True)))
    assert again == form
    assert again.describe(NAMES) == form.describe(NAMES)
    for method in ("predict", "score", "probability"):
        np.testing.assert_array_equal(*(getattr(f, method)(rows) for f in (again, form)))


@pytest.mark.parametrize(
    ("name", "settings", "classes", "shapes"),
    [
        ("scm1", SMALL, 2, {"balls"}),
        ("scm2", SMALL, 2, {"balls"}),
        ("stumps", SMALL, 2, {"rules"}),
        ("ivm", {"v": 4, "kernels": "affine(a=1)"}, 2, {"gaussian_process"}),
        ("scorecard", {"v": 3}, 2, {"tied_sum", "weighted_sum"}),
        ("points", {"v": 3}, 2, {"tally"}),
        ("points", {"v": 3}, 3, {"class_tallies"}),
        ("tree", {"v": 3}, 3, {"tree"}),
    ],
)
def test_every_learners_forms_survive_json(name, settings, classes, shapes):
    trainer, (columns, y) = learner(name, **settings), gridded(1, rows=300)
    labels = y + (classes > 2) * y * (columns["x2"] > 0.5).astype(int)
    prepared = problem(trainer, columns, labels, scaling="reference")
    sample, seen = prepared.sample(), set()
    half = TrainingPart.on(prepared, np.arange(200)).sample
    trained = [(trainer.decode(path, sample), sample) for path in paths(trainer, prepared)]
    for classifier, rows in [*trained, (trainer.search()(half)[0].classifier, half)]:
        form = classifier.form(rows.preprocessing)
        assert form.size == classifier.size
        assert_survives(form, prepared.raw)
        seen.add(form.shape)
    assert seen >= shapes


def test_a_scorecard_of_one_term_is_a_rule_that_keeps_its_score():
    x = np.arange(40.0)
    prepared = problem(learner("scorecard"), {"x": x}, x > 25, scaling="train")
    card = Card(terms=[Term(column="x", weight=1, points=2)], threshold=51)
    form = card.form(prepared.preprocessing)
    assert (form.shape, form.score_cutoff) == ("rules", 51)
    assert form.score(prepared.raw) == pytest.approx(2 * prepared.raw.column("x"))
    assert_survives(form, prepared.raw)


def test_a_table_of_points_stores_no_shape():
    assert set(TableOfPoints(tally=Tally(items=[OLD], cutoff=1)).model_dump()["tally"]) == {
        "items",
        "cutoff",
    }


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"shape": "class_tallies", "items": [OLD], "start": [0, 0, 0]}, "3 numbers of points"),
        ({"shape": "tree", "root": {"label": 2, "counts": [1, 1]}}, "name one class"),
        ({"shape": "rules", "conditions": [], "label": 2}, "less than or equal to 1"),
    ],
)
def test_a_form_that_contradicts_itself_is_refused(form, cause):
    with pytest.raises(ValidationError, match=cause):
        FORMS.validate_python(form)
