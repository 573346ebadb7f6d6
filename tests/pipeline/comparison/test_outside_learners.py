"""The manual's example learner, in a file outside the package."""

import json
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import scmsweep
from scmlearn.learners import Form
from scmsweep.storage.documents import digest
from tests.support import ROOT, cli, patients

EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)[1]
RUN = "run --data data.csv --label outcome --set sweep.folds=2 --set sweep.halves=2 --cpus 1"
RUN += " --set midpoint.most_columns=2 --out run"
WORD = "That is its author's word"


def command(words):
    return cli(*shlex.split(words))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    patients().to_csv("data.csv", index=False)
    (tmp_path / "mine.py").write_text(EXAMPLE)
    yield tmp_path / "mine.py"
    sys.modules.pop("mine", None)


@pytest.fixture
def example():
    names = {"__name__": "typed_in"}
    exec(EXAMPLE, names)
    return names


def test_its_models_predict_and_recount_without_its_code_and_verify_with_it(file):
    shown = command(f"{RUN} --learners mine:Midpoint")
    assert "diabetic if glucose > " in shown.stdout
    assert WORD in shown.stdout
    del sys.modules["mine"]
    for by in ("bound", "certificate"):
        assert command(f"select run --by {by} --model {by}.json").exit_code == 0
        assert "name it with --learners" in command(f"verify {by}.json data.csv").stdout
    assert command("verify certificate.json data.csv --recount-only").exit_code == 0
    assert command("report run --out page.html").exit_code == 0
    assert WORD in str(scmsweep.load_model("bound.json"))
    said = scmsweep.load_model("bound.json").predict(patients())
    assert 0.7 < (said == patients()["outcome"]).mean() < 1
    assert "name it with --learners" in command(RUN).stderr
    assert "mine" not in sys.modules
    for by in ("bound", "certificate"):
        found = json.loads(
            command(f"verify {by}.json data.csv --learners mine:Midpoint --json").stdout
        )
        assert found["verified"]
        assert WORD in " ".join(found["trusted"])

    file.write_text(EXAMPLE.replace("span / 2", "span / 3.0"))
    del sys.modules["mine"]
    assert "midpoint.code_sha256 was" in command(f"{RUN} --learners mine:Midpoint").stderr
    assert command("verify bound.json data.csv --learners mine:Midpoint").exit_code == 1


def test_a_stored_file_that_names_a_module_does_not_import_it(file):
    assert command(f"{RUN} --learners mine:Midpoint").exit_code == 0
    assert command("select run --model model.json").exit_code == 0
    del sys.modules["mine"]
    for name, place in (("run/run.json", []), ("model.json", ["training"])):
        document = part = json.loads((file.parent / name).read_text())
        for key in (*place, "config", "sweep"):
            part = part[key]
        part["learners"] = ["mine:Midpoint"]
        del document["checksum"]
        (file.parent / name).write_text(json.dumps(document | {"checksum": digest(document)}))
    for words in (RUN, "select run", "report run", "verify model.json data.csv"):
        assert command(words).exit_code == 2
    assert "mine" not in sys.modules


def test_a_learner_whose_form_is_its_own_is_certified_but_gives_no_model(example, tmp_path):
    class Above(Form):
        shape: str = "above"
        columns, size = property(lambda self: {"glucose"}), property(lambda self: 1)

        def predict(self, rows):
            return (rows.column("glucose") > 130) * 1

        def describe(self, classes):
            return ["high glucose"]

    example["Side"].form = lambda self, preprocessing: Above()
    settings = {"sweep.folds": 0, "sweep.halves": 1}
    given = {"data": patients(), "label": "outcome", "learners": [example["Midpoint"]], "cpus": 1}
    run = scmsweep.run(**given, settings=settings, out=tmp_path, quiet=True)
    assert run.select("certificate").best["certificate"] < 0.5
    with pytest.raises(scmsweep.InputError, match="form is a class of its author's"):
        _ = run.select("certificate").model
    assert "form is a class of its author's" in cli("select", tmp_path).stdout


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"name": "tree"}, 'the name "tree" is taken'),
        ({"name": "../up"}, "name cannot be"),
        ({"section": "grid"}, 'the section "grid" is taken'),
        ({"columns": {"above": int}}, 'the type of the axis "feature"'),
        ({"columns": {"feature": int, "above": int, "p": str}}, 'the column "p" is taken'),
        ("mine:Nothing", "cannot be imported"),
        ("mine:Side", "must be a subclass of scmlearn.learners.Learner"),
        ("mine:Learner", "lacks name, section"),
        ("mine:math", "must be a class"),
    ],
)
def test_an_unusable_learner_is_refused_before_any_work(file, example, attributes, message):
    named = isinstance(attributes, str)
    learner = attributes if named else type("Changed", (example["Midpoint"],), attributes)
    with pytest.raises(scmsweep.InputError, match=message):
        scmsweep.run(data="data.csv", label="outcome", learners=[learner], out="run", cpus=1)
    assert not (file.parent / "run").exists()


STUDY = """
import sys
from functools import partial
import scmsweep
sys.path.append("elsewhere")
from mine import Midpoint
sys.path.pop()

def penalised(table, penalty):
    return table["train_errors"] + penalty * table["size"]

scmsweep.compare(
    data="data.csv", label="outcome", learners=[Midpoint], baselines=["majority"], repeats=2,
    selectors={f"penalty {p}": partial(penalised, penalty=p) for p in (0, 5)},
    settings={"sweep.folds": 2, "sweep.halves": 1}, out="out", cpus=int(sys.argv[1]),
)
"""


@pytest.mark.ray
def test_it_is_compared_on_two_ray_workers_and_resumes_and_opens_without_its_file(file):
    (file.parent / "elsewhere").mkdir()
    hidden = file.rename(file.parent / "elsewhere/mine.py")  # the workers cannot import it

    def study(cpus):
        done = subprocess.run([sys.executable, "-c", STUDY, cpus], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    assert WORD in study("2")
    first = scmsweep.open_comparison("out").results.drop(columns="cpu_seconds")
    next(file.parent.glob("out/runs/data/1/classifiers/midpoint-all-*")).unlink()
    assert "resuming with 1 left" in study("1")
    hidden.unlink()
    comparison = scmsweep.open_comparison("out")
    pd.testing.assert_frame_equal(comparison.results.drop(columns="cpu_seconds"), first)
    assert list(comparison.summary()["method"][:2]) == ["midpoint/penalty 0", "midpoint/penalty 5"]
    assert '["mine:Midpoint"]' in comparison.results["command"].iloc[-1]
    assert command("report out --out page.html").exit_code == 0
    assert "author" in (file.parent / "page.html").read_text("utf-8")
    assert json.loads(command("status out --json").stdout)["complete"]
