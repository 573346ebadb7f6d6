"""Drafts and certified cards that format version 3 wrote must go on opening, whole."""

import json
import shutil

import pytest

from tests.pipeline.cards.clinic import answer, done, refusal
from tests.support import ROOT

KEPT = ROOT / "tests/formats/v3/cards"


def certificate_in(file):
    return pytest.approx(json.loads((KEPT / file).read_text())["claims"][0]["bound"])


@pytest.mark.parametrize(
    ("model", "table"), [("fresh.json", "fresh.csv"), ("spent/model.json", "table.csv")]
)
def test_a_kept_certified_card_verifies(model, table):
    assert answer("verify", KEPT / model, KEPT / table)["certificate"] == certificate_in(model)


def test_a_kept_draft_resumes_and_certifies_as_it_did(tmp_path):
    draft = shutil.copytree(KEPT / "draft", tmp_path / "draft")
    done("run", "--data", KEPT / "table.csv", "--draft", "--out", draft)
    assert "trained or certified on" in refusal("certify", draft / "card.toml", KEPT / "table.csv")
    found = answer("certify", KEPT / "curb.toml", draft)
    assert found["certificate"] == certificate_in("spent/model.json")


def test_a_kept_draft_that_is_spent_still_knows_its_card(tmp_path):
    spent = shutil.copytree(KEPT / "spent", tmp_path / "spent")
    assert "another card" in refusal("certify", spent / "card.toml", spent)
    done("certify", KEPT / "curb.toml", spent)
