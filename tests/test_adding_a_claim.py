"""The example in docs/architecture.md, added to a copy of the source just as that page says."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from scipy.stats import beta

from scmsweep.storage.documents import digest
from tests.support import ROOT, patients

# One process for all the commands, since each would take a second to start.
RUNNER = """
import json, sys
from click.testing import CliRunner
from scmsweep.cli import main
results = [CliRunner().invoke(main, line.split(), catch_exceptions=False) for line in sys.argv[1:]]
print(json.dumps([result.stdout for result in results]))
"""


def test_a_new_claim_needs_only_its_module_and_a_place_in_the_list(tmp_path):
    claims = shutil.copytree(ROOT / "core/scmlearn", tmp_path / "src/scmlearn") / "claims"
    page = (ROOT / "docs/architecture.md").read_text().partition("## Add a claim")[2]
    (claims / "flagged.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    listing = (claims / "__init__.py").read_text()
    listing = listing.replace("\n_IN_ORDER", "from .flagged import Flagged\n_IN_ORDER")
    (claims / "__init__.py").write_text(listing.replace(" MeanCost,", " MeanCost, Flagged,"))
    patients(400).to_csv(tmp_path / "data.csv", index=False)
    patients(300, 1).assign(glucose=300).to_csv(tmp_path / "sicker.csv", index=False)

    def scmsweep(*commands):
        path = os.pathsep.join([str(tmp_path / "src"), str(ROOT / "pipeline")])
        program = [sys.executable, "-c", RUNNER, *commands]
        environment = os.environ | {"PYTHONPATH": path}
        return json.loads(subprocess.check_output(program, cwd=tmp_path, env=environment))

    kept = ROOT / "tests/formats/v2"
    _, printed, verified, evaluated, released = scmsweep(
        "run --data data.csv --label outcome --learners tree --set sweep.folds=0 "
        "--set sweep.halves=2 --set data.scaling=train --out run --cpus 1",
        "select run --by certificate --model model.json",
        "verify model.json data.csv --json",
        "evaluate model.json sicker.csv --json",
        f"verify {kept}/models/halves-tree-certificate.json {kept}/patients.csv --json",
    )
    model = json.loads((tmp_path / "model.json").read_text())
    (error, flagged), weight = model["claims"], model["origin"]["weight"]
    assert error["share"] == flagged["share"] == weight / 2
    for claim in (error, flagged):
        level = 0.05 * weight / 2
        assert claim["bound"] == pytest.approx(beta.isf(level, claim["k"] + 1, 200 - claim["k"]))
    assert flagged["bound"] in set(pd.read_parquet(tmp_path / "run/halves")["most_flagged"])
    assert re.search(r"same promise, it flags at most [\d.]+% of new rows", printed)
    assert json.loads(verified)["verified"]
    assert json.loads(released)["verified"]
    verdicts = {claim["kind"]: claim["verdict"] for claim in json.loads(evaluated)["claims"]}
    assert verdicts["flagged"] == "broken"

    flagged["k"] -= 1
    del model["checksum"]
    (tmp_path / "model.json").write_text(json.dumps(model | {"checksum": digest(model)}))
    assert "NOT verified: claims[1].k" in scmsweep("verify model.json data.csv")[0]
