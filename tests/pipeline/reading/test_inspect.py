import json

from click.testing import CliRunner

from scmsweep.cli.inspect import command

TABLE = "id;age;city;y\n1;30,5;Oslo;no\n2;;Oslo;no\n3;41;\x1b[2J;yes\n4;7;Oslo;\n"


def inspect(path, *arguments):
    result = CliRunner().invoke(command, [str(path), *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_json_gives_format_rows_label_classes_and_features(save):
    result = inspect(save(TABLE), "--label", "y", "--json")
    expected = {
        "format": "csv",
        "rows": 3,
        "label": "y",
        "classes": {"no": 2, "yes": 1},
        "positive": "yes",
        "features": {"age": "numeric", "city": "categorical"},
        "missing": {"age": 1, "city": 0},
        "left_out": {"id": "identifier"},
    }
    assert json.loads(result.stdout).items() >= expected.items()
    assert "note: Dropped 1 row without a label" in result.stderr


def test_text_shows_each_column_and_no_control_character(save):
    result = inspect(save(TABLE), "--label", "last", "--set", "data.keep=id")
    assert [" ".join(line.split()) for line in result.stdout.splitlines()[-3:]] == [
        "id numeric 0 1 to 3",
        "age numeric 1 30.5 to 41",
        "city categorical 0 Oslo, \\x1b[2J",
    ]


def test_table_can_be_inspected_without_a_label(save):
    found = json.loads(inspect(save(TABLE), "--drop", "age", "--json").stdout)
    assert (found["label"], found["rows"], list(found["features"])) == (None, 4, ["city", "y"])


def test_label_of_three_classes_has_no_positive_one(save):
    result = inspect(save("x,y\n" + "1,a\n1,b\n2,c\n" * 10), "--label", "y")
    assert 'Label "y": a (10), b (10), c (10)' in result.stdout
    assert "Positive" not in result.stdout


def test_label_that_a_run_would_refuse_is_shown_with_a_warning(save):
    result = inspect(save("x,y\n" + "".join(f"1,{i}.5\n" for i in range(30))), "--label", "y")
    assert "warning: A run would stop" in result.stderr
