import json

import pandas as pd

import scmsweep
from scmsweep.storage.folder import Folder
from tests.pipeline.comparison.studies import compare_without_ray, jobs_left, planned
from tests.pipeline.storage.test_s3 import path, port, uri  # noqa: F401
from tests.support import cli


def test_a_comparison_is_kept_extended_and_read_on_s3(port, path, tables):  # noqa: F811
    out, settings = uri(port, path), {"sweep.learners": ["stumps"], "compare.baselines": "majority"}
    comparison = compare_without_ray(tables[0], out, settings | {"compare.repeats": 1})
    pd.testing.assert_frame_equal(scmsweep.open_comparison(out).results, comparison.results)
    assert Folder(out).read("summary.csv").startswith(b"dataset,method")
    assert "secret" not in comparison.path

    jobs = jobs_left(planned(tables[0], settings), out)
    status = json.loads(cli("status", out, "--json").stdout)
    assert status["done"] == status["left"] == len(jobs)
    assert Folder(out).read("results.parquet") is None
