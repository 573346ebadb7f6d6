import itertools
import math

import numpy as np
import pandas as pd
import pytest

from scmlearn.data.preprocessing import CategoricalFeature, NumericFeature, Preprocessing
from scmlearn.forms.balls import BallRules, Nearness
from scmlearn.forms.conditions import Condition
from scmlearn.forms.rules import Rules
from scmlearn.forms.tally import ClassTallies, Item, Tally
from scmlearn.forms.tied_sum import TiedSum
from scmlearn.forms.tree import Leaf, Question, Tree
from scmlearn.forms.weighted_sum import Summand, WeightedSum
from scmlearn.learners import LEARNERS
from scmsweep import InputError, Model
from scmsweep.models.export import Excel, Input, JavaScript, Python, Sql, Writer
from scmsweep.reading.raw_rows import raw_rows
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.pipeline.models.awkward_rows import SETTINGS, awkward_table, hard_rows
from tests.pipeline.models.engines import in_duckdb, in_node, in_python, in_sqlite
from tests.support import cli, run_without_ray

X, Z, W = 'x "1"', "total", "w'\\\n"
LABELS = ['it\'s "a"', "=B1", "3"]
CUTS = [-0.1, 0.1 + 0.2, 2.0, 1.7e15 + 0.25, 3e-12]
WORDS = ["", "a", "A", "b'\"", "5"]
INPUTS = {X: Input(X, False), Z: Input(Z, False), W: Input(W, True)}
SCALES = [NumericFeature(name=name, low=-0.1, span=0.7, fill=0.1 + 0.2) for name in (X, Z)]


def conditions(rng):
    while True:
        test = str(rng.choice([">", "<=", ">", "<=", "missing", "present", "in", "not in"]))
        if "in" in test.split():
            yield Condition(column=W, test=test, categories=rng.choice(WORDS, 2).tolist())
        else:
            column, cut, if_missing = rng.choice([X, Z]), rng.choice(CUTS), rng.random() < 0.5
            yield Condition(column=column, test=test, cut=cut, if_missing=if_missing)


def forms(seed):
    """One of each kind."""
    rng = np.random.default_rng(seed)
    supply = conditions(rng)

    def some(most):
        return list(itertools.islice(supply, rng.integers(1, most + 1)))

    def items(classes):
        points = rng.integers(-2, 3, (6, classes)).tolist()
        return [Item(conditions=some(2), points=each) for each in points]

    def tree(depth):
        if not depth:
            return Leaf(label=rng.integers(3))
        return Question(condition=next(supply), yes=tree(depth - 1), no=tree(depth - 1))

    def balls(metric):
        each = [
            Nearness(row=i, center=(x, None, word), radius=1, closed=rng.random() < 0.5, inside=i)
            for i, (x, word) in enumerate([(0.1, ""), (0.6, "a")])
        ]
        scaling = Preprocessing(features=[*SCALES, CategoricalFeature(name=W, categories=WORDS)])
        return BallRules(balls=each, label=seed % 2, metric=metric, scaling=scaling)

    plain = [Summand(column=name, points=p, fill=0.1 + 0.2) for name, p in [(X, -1.1), (Z, 1.1)]]
    word = Summand(column=W, points=-0.11, category=WORDS[seed])
    clipped = Summand(column=X, points=0.55, fill=5, lowest=-0.1, highest=[0.6, None][seed % 2])
    return [
        Rules(conditions=some(3), label=seed % 2),
        Rules(conditions=(), label=seed % 2),
        Tree(root=tree(3)),
        Tally(items=items(1), cutoff=0),
        ClassTallies(items=items(3), start=(0, 1, -1)),
        WeightedSum(summands=[*plain, word, clipped], threshold=0.11, allowance=5e-9 * (seed % 2)),
        TiedSum(
            summands=[*plain, word],
            scales=[*SCALES, None],
            threshold=0.11 * (seed - 1),
            tie_is_positive=seed % 2,
        ),
        *map(balls, ["l2", "l1", "linf"]),
    ]


@pytest.fixture(scope="module")
def cases():
    beside = [math.nextafter(cut, end) for cut in CUTS for end in (-math.inf, math.inf)]
    numbers = [*CUTS, *beside, np.nan, 0, 0.1, 0.2, 0.6, 0.8, 1, 1.3]
    rows = itertools.product(numbers, numbers[::2], [*WORDS[1:], None, "never seen"])
    return pd.DataFrame(rows, columns=[X, Z, W])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("language", "engine"), [(Sql, in_sqlite), (Sql, in_duckdb), (Python, in_python)]
)
def test_every_kind_of_form_is_written_as_it_predicts(language, engine, seed, cases):
    rows = raw_rows(cases.assign(**{W: cases[W].fillna("").astype("category")}))
    for form in forms(seed):
        text = Writer(language(), INPUTS, list(map(language().text, LABELS))).program(form)
        assert engine(text, cases) == np.take(LABELS, form.predict(rows)).tolist(), text


def test_every_kind_of_form_is_written_in_javascript(cases):
    rows = raw_rows(cases.assign(**{W: cases[W].fillna("").astype("category")}))
    each = [*forms(0), *forms(1)]
    functions = ", ".join(Writer(JavaScript(), INPUTS, "012").program(form) for form in each)
    source = f"const decide = row => ({{label: [{functions}].map(f => f(row).label)}});"
    assert in_node(source, cases) == np.transpose([form.predict(rows) for form in each]).tolist()


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        (name, classes)
        for name, learner in LEARNERS.items()
        for classes in (2, 3)
        if name != "ivm" and (classes == 2 or learner.many_classes)
    ],
)
@pytest.mark.filterwarnings("ignore:.*training")
def test_each_learners_exports_agree_with_predict(name, classes, tmp_path):
    settings = SETTINGS | {"sweep.learners": name}
    run = run_without_ray(awkward_table(400, 0, classes), tmp_path, settings)
    on_half = Model(decode(run._store, Collector(run._store).candidates(name)[0]))
    for model in (run.select("bound").model, on_half):
        rows = hard_rows(model)
        expected = model.predict(rows).astype(str).tolist()
        assert len(set(expected)) > 1
        assert in_sqlite(model.export("sql"), rows) == expected
        assert in_duckdb(model.export("sql"), rows) == expected
        assert in_python(model.export("python"), rows) == expected


@pytest.mark.parametrize("values", [[1, 2, 1], [1.0, 2.0, np.nan], ["1", "2", None]], ids=str)
def test_a_category_that_is_a_number_matches_under_any_type(values):
    frame, expected = pd.DataFrame({W: values}), ["no", "yes", "no"]
    form = Rules(conditions=[Condition(column=W, test="in", categories=["2"])], label=1)
    for language, engine in [(Sql, in_sqlite), (Sql, in_duckdb), (Python, in_python)]:
        text = Writer(language(), {W: INPUTS[W]}, ["'no'", "'yes'"]).program(form)
        assert engine(text, frame) == expected


def test_the_command_prints_the_export_alone_and_says_what_it_assumes(finished_run, tmp_path):
    model = finished_run.select(learner="stumps").model
    model.save(tmp_path / "model.json")
    for to, assumption in [("sql", "NULL"), ("python", "None"), ("excel", "blank cell")]:
        result = cli("export", tmp_path / "model.json", "--to", to)
        assert result.stdout == model.export(to) + "\n"
        assert assumption in result.stderr
    with pytest.raises(InputError, match="excel"):
        model.export("exel")
    finished_run.select(learner="ivm").model.save(tmp_path / "model.json")
    refused = cli("export", tmp_path / "model.json", "--to", "sql")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "cannot be exported" in refused.stderr


def formula(form, name="x"):
    return Writer(Excel(), {name: Input(name, False)}, ['"no"', '"y e s"']).program(form)


def test_a_formula_escapes_names_and_keeps_within_excels_limits():
    name = "a [#1's] @"
    rule = Rules(conditions=[Condition(column=name, test=">", cut=2.5)], label=1)
    cell = "[@[a '['#1''s'] '@]]"
    assert formula(rule, name) == f'=IF(IF({cell}="",FALSE,{cell}+0>2.5),"y e s","no")'
    assert Excel().number(0.1 + 0.2) == "(0.3 + 5.55111512312578E-17)"
    assert Excel().text('"' * 200) == '"' + 127 * '""' + '"&"' + 73 * '""' + '"'

    many = [Condition(column="x", test=">", cut=cut) for cut in range(300)]
    with pytest.raises(InputError, match="characters, and Excel allows 8,192"):
        formula(Rules(conditions=many, label=1))
    node = Leaf(label=0)
    for depth, condition in enumerate(many[:70]):
        node = Question(condition=condition, yes=node, no=Leaf(label=depth % 2))
    with pytest.raises(InputError, match="levels, and Excel allows 64"):
        formula(Tree(root=node))
