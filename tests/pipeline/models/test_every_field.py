"""Edit every field of each kind of model file, and write its checksum again."""

import copy
import json
import random

import pytest

import scmsweep
from scmsweep import Model
from scmsweep.results.collector import Collector
from scmsweep.results.run import decode
from tests.pipeline.models.model_files import edited_file, saved_model
from tests.support import cli, patients, run_without_ray

SMALL = {"sweep.folds": 0, "sweep.halves": 1, "data.test_rows": 10, "points.v": 2, "ivm.v": 2}
KINDS = {
    "rules": ("stumps", "bound", {}),
    "balls": ("scm1", "bound", {}),
    "vectors": ("ivm", "bound", {}),
    "tree": ("tree", "half", {"data.label": "smoker"}),
    "least rate": ("scorecard", "goal", {"goal.min_sensitivity": 0.5, "data.positive": "diabetic"}),
    "cost": ("points", "goal", {"goal.false_negative_cost": 2, "data.positive": "diabetic"}),
    "risk score": ("points", "risk", {}),
}


def leaves(value, place=()):
    """Each field, and of each list its first item."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from leaves(item, (*place, key))
    elif isinstance(value, list) and value:
        yield from leaves(value[0], (*place, 0))
    else:
        yield place, value


def edits(value, rng):
    """One that is likely to be well formed, and now and then one that is not."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield value + 1 if isinstance(value, int) else value * 0.99 + 0.001
    elif isinstance(value, str):
        yield {",": ";", "conjunction": "disjunction", "inf": 2.0}.get(value, value + "x")
    else:
        yield {list: ["1"], dict: {"glucose": "1"}}.get(type(value), 1)
    if rng.random() < 0.3 and (odd := rng.choice([None, -1, 10**6, "", 1e300])) != value:
        yield odd


def as_read(edit):
    """A setting may take a whole number for a float, and a column's one value for a list."""
    yield edit
    if isinstance(edit, int):
        yield float(edit)
    if isinstance(edit, dict):
        yield {column: [value] for column, value in edit.items()}


def trained(kind, folder):
    """A model file's document, and its training table."""
    if kind == "card":
        return certified(folder)
    learner, by, settings = KINDS[kind]
    patients(70).to_csv(data := folder / "data.csv", index=False)
    run = run_without_ray(data, folder / "run", SMALL | {"sweep.learners": learner} | settings)
    if by != "half":
        return saved_model(run, folder, by), data
    Model(decode(run._store, Collector(run._store).candidates(learner)[0])).save(folder / "m.json")
    return json.loads((folder / "m.json").read_text()), data


def certified(folder):
    patients(70).to_csv(data := folder / "data.csv", index=False)
    settings = {"points.v": 2, "data.titles": {"glucose": "Glucose"}}
    draft = scmsweep.run(
        data=data, label="outcome", settings=settings, draft=True, out=folder / "draft"
    )
    patients(70, seed=1).to_csv(data, index=False)
    scmsweep.certify(draft.card, data).save(folder / "m.json")
    return json.loads((folder / "m.json").read_text()), data


@pytest.fixture(scope="module")
def common(tmp_path_factory):
    """The record of training is alike in every kind, so its fields are edited in the first."""
    document = trained("rules", tmp_path_factory.mktemp("first"))[0]
    return {place for place, _ in leaves(document) if place[0] == "training"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*KINDS, "card"])
def test_each_edit_fails_verify_or_is_listed_whole_and_gives_no_traceback(kind, common, tmp_path):
    (original, data), rng = trained(kind, tmp_path), random.Random(kind)
    honest = cli("verify", edited_file(original, tmp_path), data)
    assert honest.exit_code == 0, honest.stdout
    skipped = {("checksum",), ("format_version",), *(() if kind in ("rules", "card") else common)}
    for (*parents, key), value in (leaf for leaf in leaves(original) if leaf[0] not in skipped):
        for edit in edits(value, rng):
            document = holder = copy.deepcopy(original)
            for parent in parents:
                holder = holder[parent]
            holder[key] = edit
            file, place = edited_file(document, tmp_path), (*parents, key, edit)
            result = cli("verify", file, data)
            if result.exit_code == 0 and edit is not None:  # null stands for a default
                trusted = result.stdout.partition("Taken on trust")[2]
                assert result.stdout != honest.stdout, place
                assert any(json.dumps(e).strip('"') in trusted for e in as_read(edit)), place
            # `cli` lets any other exception through.
            if result.exit_code != 2:
                command = rng.choice([["predict", file, data], ["evaluate", file, data], None])
                assert cli(*command or ["export", file, "--to", "sql"]).exit_code in (0, 2), place


def test_a_card_without_all_its_bands_counts_fails_verify_and_gives_no_traceback(tmp_path):
    original, data = trained("risk score", tmp_path)
    for counts, status_of_export in [([], 0), (original["band_counts"][1:], 2)]:
        file = edited_file(original | {"band_counts": counts}, tmp_path)
        result = cli("verify", file, data, "--recount-only")
        assert result.exit_code == 1
        assert "band_counts" in result.stdout + result.stderr
        assert cli("export", file, "--to", "csv").exit_code == status_of_export
