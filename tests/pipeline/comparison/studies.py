"""Small comparisons, with their tasks done one by one in this process."""

from scmsweep.comparison.study import Study
from scmsweep.configuration.settings import merged, nested
from scmsweep.execution.jobs import Placement
from scmsweep.text.console import Console
from tests.support import SMALL_GRID

SMALL = SMALL_GRID | {
    "data.label": "outcome",
    "sweep.learners": ["scm2", "stumps"],
    "compare.repeats": 2,
}


def planned(data, settings=None):
    return Study.from_settings(merged(nested(SMALL), nested(settings or {})), data)


def jobs_left(study, out):
    folder = study.folder(out)
    remaining = study.survey(folder, Placement(), Console(quiet=True))
    study.index.write(folder)
    return list(study.jobs(remaining, folder))


def compare_without_ray(data, out, settings=None):
    study = planned(data, settings)
    for job in jobs_left(study, out):
        job.store(job.work(job.shared))
    return study.collect(study.folder(out), Console(quiet=True))
