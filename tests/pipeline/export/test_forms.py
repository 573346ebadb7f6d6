"""Every kind of form, on rows of every type, in every engine that the tests can run."""

import numpy as np
import pyarrow as pa
import pytest

from scmlearn.data.rows import RawRows
from scmlearn.export import Deployed, ExportError, Input, export
from scmlearn.export.excel import Excel
from scmlearn.export.javascript import JavaScript
from scmlearn.export.writer import Writer
from scmlearn.fitted import Fitted
from scmlearn.forms import Rules, Tally, Tree
from scmlearn.forms.conditions import Condition, exactly
from scmlearn.forms.tally import Item
from scmlearn.forms.tree import Leaf, Question
from tests.pipeline.export.awkward_forms import (
    INPUTS,
    STORAGES,
    Check,
    X,
    Z,
    as_read,
    checks,
    forms,
    stored,
)
from tests.pipeline.export.engines import in_duckdb, in_node, in_python, in_sqlite


def require_agreement(engine, storage, to, dialect=None):
    wanted = checks([STORAGES.index(storage) + len(STORAGES) * bool(dialect)], storage, to, dialect)
    if dialect or storage not in ("singles", "widened"):
        assert len(wanted) >= (13 if storage == "widened" else 22)
    table = stored(storage)
    for check, found in zip(wanted, engine(table, [c.text for c in wanted]), strict=True):
        wrong = check.wrong_rows(found)
        assert not wrong, f"{check.text}\n{table.slice(wrong[0], 1).to_pylist()}"


@pytest.mark.parametrize("storage", STORAGES)
def test_python_gives_predicts_label_and_score(storage):
    require_agreement(in_python, storage, "python")


@pytest.mark.parametrize("storage", [name for name in STORAGES if name != "singles"])
@pytest.mark.parametrize("dialect", [None, "sqlite"])
def test_sqlite_gives_predicts_label_and_score(storage, dialect):
    require_agreement(in_sqlite, storage, "sql", dialect)


@pytest.mark.parametrize("gap", ["", "NA"])
def test_sqlite_gives_them_on_a_table_that_was_imported_as_text(gap):
    table, wanted = stored("doubles", 15), checks([0], "doubles", "sql", "sqlite", 15)
    texts = {
        name: [gap * (name in (X, f" {Z}")) if cell is None else str(cell) for cell in cells]
        for name, cells in table.to_pydict().items()
    }
    found = in_sqlite(pa.table(texts), [check.text for check in wanted])
    assert not any(map(Check.wrong_rows, wanted, found))


def test_sqlite_reads_an_estimators_flag_as_a_number_or_a_word():
    model = Deployed(Rules(conditions=[over(0.5)], label=1), [Input("x", "flag")], "ny", [0, 1])
    table = pa.table({"x": ["True", "true", "1", "False", "0", "", None]})
    assert in_sqlite(table, [export(model, "sql", dialect="sqlite").text]) == [list("yyynnnn")]
    assert ".import" in " ".join(export(model, "sql").assumptions)


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("dialect", [None, "duckdb"])
def test_duckdb_gives_predicts_label_and_score(storage, dialect):
    require_agreement(in_duckdb, storage, "sql", dialect)


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize("dialect", [None, "postgres"])
def test_postgres_gives_predicts_label_and_score(in_postgres, storage, dialect):
    require_agreement(in_postgres, storage, "sql", dialect)


def test_javascript_gives_predicts_label():
    rows, each = as_read("doubles"), [form for seed in range(2) for form, _ in forms(seed)]
    texts = []
    for form in each:
        writer = Writer(JavaScript(), {column.name: column for column in INPUTS})
        texts.append(writer.language.program(writer.label(form, "012"), INPUTS))
    table = pa.Table.from_pylist([rows.record(row) for row in range(len(rows))])
    assert in_node(table, texts) == [form.predict(rows).tolist() for form in each]


def written(form, to, *arguments, name="x"):
    model = Deployed(form, [Input(name, "number")], ["no", "y e s"], [0, 1])
    return export(model, to, *arguments).text


def over(cut, name="x"):
    return Condition(column=name, test=">", cut=cut)


def ladder(depth):
    """Each question lies under the yes of the one before."""
    node = Leaf(label=0)
    for cut in reversed(range(depth)):
        node = Question(condition=over(cut), yes=node, no=Leaf(label=cut % 2))
    return Tree(root=node)


def test_a_very_deep_tree_runs_in_sqlite_and_python():
    tree, x = ladder(120), [*range(-1, 122), None]
    codes = tree.predict(RawRows.from_columns({"x": np.array(x, float)}))
    expected = np.take(["no", "y e s"], codes).tolist()
    assert in_sqlite(pa.table({"x": x}), [written(tree, "sql")]) == [expected]
    assert in_python(pa.table({"x": x}), [written(tree, "python")]) == [expected]


def test_a_table_of_points_is_one_case_for_each_column_with_the_cards_numbers():
    items = [Item(conditions=[over(cut)], points=[p]) for cut, p in [(40, 2), (62.5, 3)]]
    assert " ".join(written(Tally(items=items, cutoff=2), "sql", "score").split()) == (
        '(CASE WHEN "x" IS NULL THEN 0 WHEN "x" <= 40 THEN 0 WHEN "x" <= 62.5e0 THEN 2 ELSE 5 END)'
    )
    coded = Tally(items=[*items, Item(conditions=exactly("x", 999.0), points=[-4])], cutoff=2)
    assert " ".join(written(coded, "sql", "score").split()) == (
        '(CASE WHEN "x" IS NULL THEN 0 WHEN ("x" >= 999 AND "x" <= 999) THEN 1 '
        'WHEN "x" <= 40 THEN 0 WHEN "x" <= 62.5e0 THEN 2 ELSE 5 END)'
    )


@pytest.mark.parametrize(("codes", "classes"), [((1, 0), "ab"), ((2, 0), "abc")])
def test_the_score_of_a_half_that_lists_its_classes_otherwise_is_predicts(codes, classes):
    form, x = Tally(items=[Item(conditions=[over(1)], points=[3])], cutoff=2), np.array([0.0, 5.0])
    expected = Fitted(form, codes, len(classes)).score(RawRows.from_columns({"x": x}))
    text = export(Deployed(form, [Input("x", "number")], classes, codes), "sql", "score").text
    named = expected if len(classes) == 2 else expected[:, sorted(codes)]
    assert in_sqlite(pa.table({"x": x}), [text]) == [named.tolist()]


def test_each_dialect_quotes_in_its_own_way():
    rule = Rules(conditions=[over(1, "a`b")], label=1)
    for dialect in ("mysql", "spark"):
        assert "WHEN `a``b` > 1" in written(rule, "sql", "label", dialect, name="a`b")
    with pytest.raises(ExportError, match="for a variable"):
        written(Rules(conditions=[over(1, "${a}")], label=1), "sql", "label", "spark", name="${a}")
    with pytest.raises(ExportError, match="Choose from postgres"):
        written(rule, "sql", "label", "postgress", name="a`b")


def test_a_formula_escapes_names_and_texts():
    name, cell = "a [#1's] @", "[@[a '['#1''s'] '@]]"
    formula = written(Rules(conditions=[over(2.5, name)], label=1), "excel", name=name)
    assert formula == f'=IF(IF({cell}="",FALSE,{cell}+0>2.5),"y e s","no")'
    assert Excel().number(0.1 + 0.2) == "(0.3 + 5.55111512312578E-17)"
    assert Excel().text('"' * 200) == '"' + 127 * '""' + '"&"' + 73 * '""' + '"'
    assert Excel().text("a\tb") == '"a"&CHAR(9)&"b"'


def test_excels_limit_is_on_the_formula_as_it_is_stored():
    def rules(count):
        return Rules(conditions=list(map(over, range(count))), label=1)

    longest = written(rules(123), "excel")
    assert len(longest) < 4200 < 8100 < len(longest.replace("[@[", "Table1[[#This Row],[")) <= 8192
    with pytest.raises(ExportError, match="characters as it is stored, and Excel allows 8,192"):
        written(rules(124), "excel")
    with pytest.raises(ExportError, match="levels, and Excel allows 64"):
        written(ladder(70), "excel")
