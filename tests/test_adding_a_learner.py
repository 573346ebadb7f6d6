"""The example in docs/architecture.md, added to a copy of the source just as that page says."""

import json
import os
import re
import shutil
import subprocess

from tests.support import COMMAND, ROOT, patients, read_classifiers


def test_a_new_learner_needs_only_its_module_and_a_place_in_the_list(tmp_path):
    learners = shutil.copytree(ROOT / "core/scmlearn", tmp_path / "src/scmlearn") / "learners"
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    (learners / "midpoint.py").write_text(example[1])
    listing = (learners / "__init__.py").read_text()
    listing = listing.replace("\n_IN_ORDER", "from .midpoint import Midpoint\n_IN_ORDER")
    (learners / "__init__.py").write_text(listing.replace("[Scm2,", "[Midpoint, Scm2,"))
    patients().to_csv(tmp_path / "data.csv", index=False)

    def scmsweep(command):
        environment = os.environ | {"PYTHONPATH": f"{tmp_path}/src{os.pathsep}{ROOT}/pipeline"}
        return subprocess.check_output(
            [*COMMAND, *command.split()], cwd=tmp_path, env=environment, text=True
        )

    shown = scmsweep(
        "run --data data.csv --label outcome --learners midpoint,ivm --set ivm.kernels=linear "
        "--set ivm.v=1 --set midpoint.most_columns=2 --set sweep.folds=2 --out run --cpus 1"
    )
    assert "promised error (learner: midpoint)\n  diabetic if glucose > " in shown
    table = read_classifiers(tmp_path / "run")
    assert table.groupby("learner").feature.count().to_dict() == {"midpoint": 2 * 2 * 3, "ivm": 0}
    for by in ("bound", "certificate"):
        scmsweep(f"select run --by {by} --learner midpoint --model model.json")
        assert json.loads(scmsweep("verify model.json data.csv --json"))["verified"]
    assert "glucose" in scmsweep("export model.json --to sql")
