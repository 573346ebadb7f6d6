"""The part of a run's page that is about the search: every learner's winner, and the settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from scmlearn.data.draws import ALL_ROWS
from scmsweep.report.model.words import shortened
from scmsweep.results import summary
from scmsweep.results.collector import TableRow
from scmsweep.results.run import Selection, decode
from scmsweep.storage.run_store import RunStore

# What matters most comes first, since a narrow screen shows only the first few.
_COLUMNS = ("by", "learner", "certificate", "test", "held out", "CV", "train", "size", "parameters")


@dataclass(frozen=True)
class Search:
    classifiers: int
    table: list[dict[str, str]]
    marked: int  # the table's line for the page's model
    weak: bool  # whether some certificate there does not beat the majority class
    other_rules: dict[str, str]
    by_bound: dict[str, TableRow]
    settings: list[str]


def search_of(store: RunStore, selections: Sequence[Selection], shown: TableRow) -> Search:
    """The first selection is the one in which `shown` is a winner."""
    manifest = store.manifest
    winners = [
        (selection.by, selection.learners[name], selection.learners[name] is selection.best)
        for selection in selections
        for name in store.config.sweep.learners
        if name in selection.learners
    ]
    *lines, majority = summary.winners_rows(selections, store)
    weak = [(row["certificate"] or 0) >= manifest.wording.guess.error for _, row, _ in winners]
    for line, (by, row, is_best), is_weak in zip(lines, winners, weak, strict=True):
        line.update(by=by, learner=row["learner"] + ("\N{NO-BREAK SPACE}*" if is_best else ""))
        line["certificate"] += " †" if is_weak else ""
    return Search(
        classifiers=sum(task.rows for task in manifest.tasks if task.fold == ALL_ROWS),
        table=[{c: line[c] for c in _COLUMNS if c in line} for line in [*lines, majority]],
        marked=list(selections[0].learners).index(shown["learner"]),
        weak=any(weak),
        other_rules={
            name: shortened(decode(store, row).lines()[0])
            for name, row in selections[0].learners.items()
            if name != shown["learner"]
        },
        by_bound=next((each.learners for each in selections if each.by == "bound"), {}),
        settings=[
            shortened(f"{section}.{key} = {json.dumps(value, ensure_ascii=False)}")
            for section, values in manifest.config.items()
            for key, value in values.items()
            if value not in (None, [], {})
        ],
    )
