from tests.support import cli


def test_the_default_selector_points_to_the_one_that_the_run_leads_with(finished_run):
    plain, named = (cli("select", finished_run.path, *by) for by in ([], ["--by", "bound"]))
    assert plain.stdout == named.stdout
    assert "add `--by certificate`" in plain.stderr
    assert "--by" not in named.stderr
