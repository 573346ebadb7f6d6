"""What the page of a run says."""

import json
from dataclasses import dataclass
from itertools import groupby

from scmsweep.report.page import Page, render
from scmsweep.report.run_figures import run_figures
from scmsweep.results import summary
from scmsweep.results.collector import TableRow
from scmsweep.results.run import Run, decode
from scmsweep.storage.provenance import ClassCounts

# A model on thousands of columns prints as megabytes.
_MOST_LINES, _MOST_CHARACTERS = 150, 1500
# What matters most comes first, since a narrow screen shows only the first few.
_WINNER_COLUMNS = ("learner", "by", "certificate", "test", "CV", "train", "size", "parameters")


@dataclass(frozen=True)
class _Confusion:
    """[true class][the model's answer], with the positive class first."""

    title: str
    counts: tuple[tuple[int, int], tuple[int, int]]


def run_page(run: Run) -> Page:
    store, selections = (
        run._store,
        [each for each in summary.usual_selections(run) if each.by != "certificate"],
    )
    manifest, by_bound = store.manifest, selections[0]
    best = by_bound.best
    model = decode(store, best)
    lines = model.lines()
    shown = [_cut(line) for line in lines[:_MOST_LINES]]
    figures = run_figures(run, by_bound)
    html = render(
        "run.html",
        figures,
        manifest=manifest,
        folds=store.config.sweep.folds,
        classifiers=sum(task.rows for task in manifest.tasks if task.fold == best["fold"]),
        best=best,
        learners={learner.name: learner for learner in store.config.learners},
        verdict=model.verdict(),
        cautions=summary.cautions(best, manifest),
        rule=shown[0],
        # A model's tables are indented, and its sentences are not.
        details=[(table, list(group)) for table, group in groupby(shown[1:], _is_indented)],
        shortened=shown != lines,
        confusions=[
            _confusion(title, best, part, manifest.counts[part])
            for part, title in (("train", "Training rows"), ("test", "Test rows"))
            if manifest.counts[part].total
        ],
        table=[
            {column: row[column] for column in _WINNER_COLUMNS if column in row}
            for row in summary.winners_rows(selections, store)
        ],
        winners=by_bound.learners,
        other_rules={
            name: _cut(decode(store, row).lines()[0])
            for name, row in by_bound.learners.items()
            if row is not best
        },
        settings=[
            _cut(f"{section}.{key} = {json.dumps(value, ensure_ascii=False)}")
            for section, values in manifest.config.items()
            for key, value in values.items()
            if value not in (None, [], {})
        ],
    )
    return Page(html, list(figures), data_rows=best["d"])


def _confusion(title: str, row: TableRow, part: str, classes: ClassCounts) -> _Confusion:
    missed, false_alarms = row[f"{part}_false_negatives"], row[f"{part}_false_positives"]
    positives = classes.by_class[1] - missed, missed
    return _Confusion(title, (positives, (false_alarms, classes.by_class[0] - false_alarms)))


def _is_indented(line: str) -> bool:
    return line.startswith(" ")


def _cut(line: str) -> str:
    return line if len(line) <= _MOST_CHARACTERS else f"{line[:_MOST_CHARACTERS]}…"
