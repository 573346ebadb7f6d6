"""A draft shows nothing of its held-out rows, and lets them certify one card."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import scmsweep
from scmsweep.storage.claims import claim_for_good
from scmsweep.storage.folder import Folder
from tests.pipeline.cards.clinic import CURB, answer, curb, done, pneumonia, refusal, saved
from tests.support import cli

DRAFT = "run", "--data", "table.csv", "--label", "died", "--set", "points.v=4", "--draft"


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(Path("table.csv"), pneumonia())
    saved(Path("curb.toml"), CURB)
    done(*DRAFT, "--out", "draft")
    return Path("draft")


def held_out(draft):
    halves = pd.read_parquet(draft / "data/halves.parquet")
    return halves.row[halves.held_out].to_numpy()


def all_that_is_shown(rows, folder, monkeypatch):
    folder.mkdir()
    monkeypatch.chdir(folder)
    saved(Path("table.csv"), rows)
    saved(Path("curb.toml"), CURB)
    saved(Path("new.csv"), pneumonia(5, seed=2))
    run = answer(*DRAFT)["run"]
    commands = [
        DRAFT,
        (*DRAFT, "--dry-run"),
        (*DRAFT[:-1], "--out", run),
        ("evaluate", f"{run}/card.toml", run, "--against", "curb.toml", "--slice", "confused"),
        ("evaluate", "curb.toml", run, "--against-column", "age", "--json"),
        ("predict", run, "new.csv", "--score", "--tier"),
        ("predict", run, "new.csv", "--proba"),
        ("predict", run, f"{run}/data"),
        *((command, "curb.toml", run) for command in ("predict", "monitor", "verify")),
        *(("export", run, "--to", to) for to in ("toml", "csv", "sql")),
        *((command, run) for command in ("select", "status", "inspect", "report")),
        ("certify", saved(Path("wrong.toml"), CURB.replace('"age"', '"years"')), run),
    ]
    shown = [(each.exit_code, each.stdout, each.stderr) for each in (cli(*c) for c in commands)]
    unread = ("table.csv", "_held_out")
    files = (path for path in Path().rglob("*") if path.is_file() and path.name not in unread)
    return shown, {path: path.read_bytes() for path in files}


def test_replacing_every_held_out_row_changes_nothing_that_is_shown(draft, tmp_path, monkeypatch):
    rows, others, places = pneumonia(), pneumonia(), held_out(draft)
    assert len(places) == 200
    others.loc[places, ["urea", "breaths", "systolic", "diastolic", "age"]] = [np.nan, *[-999] * 4]
    others.loc[places, ["confused", "died"]] = [" unsure", "YES"]
    one = all_that_is_shown(rows, tmp_path / "one", monkeypatch)
    assert one == all_that_is_shown(others, tmp_path / "other", monkeypatch)
    assert [code for code, _, _ in one[0]].count(0) >= 10


def test_the_held_out_rows_certify_one_card(draft):
    rows = pneumonia()
    wrong = (curb(rows) >= 3) != (rows.died == "yes")
    tried = answer("evaluate", "curb.toml", draft)
    assert (tried["errors"], tried["test_bound"]) == (wrong.drop(held_out(draft)).sum(), None)
    assert "trained or certified on" in refusal("certify", draft / "card.toml", "table.csv")
    first = answer("certify", "curb.toml", draft)
    assert (first["valid_rows"], first["valid_errors"]) == (200, wrong[held_out(draft)].sum())
    assert answer("certify", saved(Path("same.toml"), f"# again\n{CURB}"), draft) == first
    assert answer("certify", draft, draft) == answer("certify", "curb.toml", draft) == first
    assert "copy of the folder" in done("verify", draft, "table.csv").stdout
    other = saved(Path("other.toml"), CURB.replace("cutoff = 3", "cutoff = 2"))
    assert "another card" in refusal("certify", other, draft)
    (draft / "model.json").unlink()
    done(*DRAFT, "--out", draft)
    assert "another card" in refusal("certify", draft / "card.toml", draft)
    assert answer("certify", "curb.toml", draft) == first


def test_a_card_that_was_made_from_the_held_out_rows_spends_nothing(draft):
    done(*DRAFT, "--set", "sweep.seed=1", "--out", "second")
    assert "trained or certified on" in refusal("certify", "second/card.toml", draft)
    as_text = saved(
        Path("text.toml"), CURB.replace("over = [7]\npoints = [0, 1]", "categories = {}")
    )
    assert 'reads "urea" as numbers' in refusal("certify", as_text, draft)
    done("certify", draft / "card.toml", draft)


def test_what_the_training_part_shows_to_be_amiss_is_told_before_the_rows_are_spent(draft):
    mistakes = {
        "No total reaches 30": ("cutoff = 3", "cutoff = 30"),
        "tiers has no use for 9": ("tiers = [2, 3]", "tiers = [2, 9]"),
        "a tier or a cut-off at 6 parts no rows": ("tiers = [2, 3]", "tiers = [2, 6]"),
        'cuts "urea" at 19': ("over = [7]", "over = [19]"),
        '"y" in "confused", which no row has': ("yes = 1", "y = 1"),
        'higher totals speak against "no"': ('"yes"\nnegative = "no"', '"no"\nnegative = "yes"'),
        "A missing value scores below": ("over = [7]", "over = [7]\nmissing = -1"),
        "outside its declared range": ("over = [7]", "over = [7]\nrange = [10, 200]"),
    }
    for told, edit in mistakes.items():
        assert told in refusal("certify", saved(Path("card.toml"), CURB.replace(*edit)), draft)
    assert "still unread" in done("status", draft).stdout
    first = answer("certify", "card.toml", draft, "--anyway")
    assert answer("certify", "card.toml", draft) == first
    assert "Then, once" not in done(*DRAFT, "--out", draft).stdout


def test_a_warning_that_the_draft_gave_does_not_hold_up_its_card(draft):
    drafted = done(*DRAFT, "--set", "data.ranges.age=50,80", "--out", "ranged")
    assert "outside its declared range" in drafted.stderr
    assert "outside its declared range" in done("certify", "ranged/card.toml", "ranged").stderr


def test_resuming_restores_what_is_missing_and_keeps_the_edits(draft):
    saved(draft / "card.toml", CURB)
    (draft / "data/_held_out").write_bytes(b"damaged")
    assert not answer("status", draft)["complete"]
    assert cli("certify", "curb.toml", draft).exit_code == 3
    assert "points.v = 4" in done("run", "--data", "table.csv", "--draft", "--out", draft).stderr
    assert "earlier settings" not in done(*DRAFT, "--out", draft).stderr
    assert (draft / "card.toml").read_text() == CURB
    assert "seed was 0" in refusal(*DRAFT, "--out", draft, "--set", "sweep.seed=1")
    assert "Leave out the goal" in refusal(*DRAFT, "--set", "goal.risk=false")
    assert "data.test_rows" in refusal(*DRAFT, "--set", "data.test_rows=5")
    rows = pneumonia()
    rows.loc[held_out(draft)[0], "age"] += 1
    saved(Path("table.csv"), rows)
    assert "has changed" in refusal(*DRAFT, "--out", draft)
    done("certify", draft / "card.toml", draft)


class Killed(BaseException):
    pass


def test_a_kill_after_any_write_leaves_the_rows_to_that_card(draft, monkeypatch):
    write = Folder.write
    for last in (1, 2):
        copy, writes = shutil.copytree(draft, f"copy{last}"), count(1)

        def write_and_die(*arguments, writes=writes, last=last):
            write(*arguments)
            if next(writes) == last:
                raise Killed

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Folder, "write", write_and_die)
            scmsweep.certify("curb.toml", copy)
        assert "another card" in refusal("certify", draft / "card.toml", copy)
        done("certify", "curb.toml", copy)


def test_of_rivals_at_once_just_one_wins(tmp_path):
    with ThreadPoolExecutor(24) as pool:
        races = [
            [pool.submit(claim_for_good, Folder(tmp_path / race), name, "", b"x") for name in "abc"]
            for race in "12345678"
        ]
    assert [sum(each.result() for each in race) for race in races] == [1] * 8


def test_a_draft_from_python_with_groups_codes_and_value_labels(tmp_path):
    rows = pneumonia(600).assign(patient=np.arange(600) // 2).fillna(999)
    rows = rows.assign(confused=(rows.confused == "yes") + 1.0, died=(rows.died == "yes") * 1.0)
    names = {"confused": {1: "no", 2: "yes"}, "died": {0: "no", 1: "yes"}}
    data = tmp_path / "table.sav"
    pyreadstat.write_sav(
        rows, data, variable_value_labels=names, missing_ranges={"systolic": [999]}
    )
    settings = {"data.group": "patient", "points.v": 4}
    draft = scmsweep.run(data=data, label="died", settings=settings, draft=True, out=tmp_path / "d")
    assert draft.training_part().patient.nunique() == len(draft.training_part()) == 150
    with pytest.warns(UserWarning, match="training part"):
        assert scmsweep.load_model(draft.card).evaluate(draft).group == "patient"
    model = scmsweep.certify(saved(tmp_path / "curb.toml", CURB), draft)
    assert "take 999 as missing" in str(model)
    assert "one random row" in answer("verify", draft.path, data)["promise"]
