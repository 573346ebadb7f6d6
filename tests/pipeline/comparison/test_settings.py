import json

import pytest

from scmsweep import InputError
from scmsweep.comparison.study import Study
from scmsweep.configuration.settings import read_sweep_file
from tests.pipeline.comparison.studies import SMALL, planned
from tests.support import ROOT, cli, patients, set_flags


def test_each_data_set_has_its_own_label_and_split_over_the_defaults(tmp_path):
    patients().to_csv(tmp_path / "a.csv", index=False)
    patients().rename(columns={"outcome": "y"}).to_csv(tmp_path / "b.csv", index=False)
    (tmp_path / "sweep.toml").write_text(
        """
        data = {label = "outcome", test_rows = 30}
        compare.repeats = 1
        datasets = [
            {path = "a.csv"},
            {path = "b.csv", name = "Ward B", label = "y", test_fraction = 0.25},
        ]
        """
    )
    study = Study.from_settings(read_sweep_file(tmp_path / "sweep.toml"))
    found = [(r.listed.dataset, r.sweep.manifest.counts["test"].total) for r in study.runs]
    assert found == [("a", 30), ("Ward B", 40)]


def test_names_that_look_alike_or_like_paths_get_folders_of_their_own(tmp_path):
    names = ["a b", "a/b", "A-B", "a-b", "../..", "数据"]
    study = planned(dict.fromkeys(names, patients(60)), {"compare.repeats": 1})
    folders = [run.listed.folder(study.folder(tmp_path)).shown.lower() for run in study.runs]
    assert len(set(folders)) == len(names)
    assert not [folder for folder in folders if ".." in folder]


def test_the_default_folder_stays_as_work_is_added_and_moves_with_the_grid(tables):
    def folder(data, **settings):
        return planned(data, settings).folder(None).shown

    more = {"repeats": 1, "selectors": ["cv-1se"], "baselines": ["majority"]}
    assert folder(tables[:1]) == folder(tables, compare=more) != folder(tables, grid={"v": 2})


def test_the_example_file_plans_on_the_built_in_table_and_writes_nothing(tmp_path):
    file = ROOT / "conf/compare.toml"
    result = cli("compare", file, "--repeats", 1, "--dry-run", "--json", "--out", tmp_path / "out")
    plan = json.loads(result.stdout)
    assert plan["tasks"] == plan["tasks_left"] > 3
    assert "[breast-cancer] Rows: 285 to learn from" in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_unreadable_data_set_is_reported_before_any_work(tables, tmp_path):
    (tmp_path / "broken.csv").write_text("glucose,bmi\n1,2\n3,4\n")
    data = ["--data", tables[0], "--data", tmp_path / "broken.csv"]
    result = cli("compare", *data, *set_flags(SMALL), "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: data set 2: ")
    assert "broken.csv" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"compare.repeat": 3}, 'Did you mean "repeats"'),
        ({"compare.repeats": 0}, "compare.repeats cannot be 0"),
        ({"compare.test_fraction": 1}, "compare.test_fraction cannot be 1"),
        ({"compare.test_fraction": 0.001}, "holds out no row"),
        ({"compare.selectors": ["bond"]}, 'no selector "bond"'),
        ({"compare.selectors": [3]}, "a selector's name"),
        ({"compare.selectors": []}, "at least one"),
        ({"compare.selectors": ["no_such_module:f"]}, "cannot be imported"),
        ({"compare.selectors": [{"a": len}, {"a": max}]}, "two selectors are called"),
        ({"compare.selectors": {"cv": len}}, 'the name "cv" is taken'),
        ({"compare.selectors": {"a/b": len}}, "with no /"),
        ({"compare.selectors": {"folds": "cv"}}, "keeps its name"),
        ({"compare.selectors": ["cv"], "sweep.folds": 0}, "needs folds"),
        ({"compare.selectors": ["bound:stable"], "sweep.learners": "scm2"}, "not hold for scm2"),
        ({"compare.baselines": ["svm"]}, 'no baseline "svm"'),
        ({"compare.train_rows": [0]}, "compare.train_rows cannot be 0"),
        ({"compare.train_rows": [500]}, "no data set can supply .* only 80 rows"),
        ({"compare.data_dir": "nowhere"}, "nowhere is not a folder"),
        ({"compare": 3}, "table of keys"),
        ({"datasets": {"path": "a.csv"}}, "list of tables"),
        ({"datasets": []}, "no data set"),
        ({"datasets": [{"name": "a"}]}, 'data set "a": datasets.path is missing'),
        ({"datasets": [{}, {"lable": "y"}]}, 'data set 2: .*Did you mean "label"'),
        ({"datasets": [{"path": patients()}] * 2}, "data set 2: the name .* is taken"),
    ],
)
def test_a_mistake_in_the_settings_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        planned(None if "datasets" in settings else patients(), settings)


def test_without_folds_or_halves_the_default_is_to_select_by_bound_alone():
    study = planned(patients(), {"sweep.folds": 0, "sweep.halves": 0})
    assert list(study.config.selectors) == ["bound"]
