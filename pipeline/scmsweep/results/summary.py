"""Winners as a person reads them: a table, the best model in words, and what it promises."""

from collections.abc import Sequence

from scmlearn.basics.wording import counted, percent_above
from scmlearn.certificates.goals import Goal
from scmlearn.claims.auc import auc_below
from scmlearn.search.table import parameter_columns
from scmsweep.configuration.outside import provisos
from scmsweep.errors import NoModelError
from scmsweep.results.collector import TableRow
from scmsweep.results.findings import Findings
from scmsweep.results.run import Selection
from scmsweep.storage.run_store import RunStore
from scmsweep.text.commands import command
from scmsweep.text.console import wrapped

_MOST_LINES, _WIDEST_LINE = 250, 400
_SHORT_NAMES = {"l_star": "l*"}


def winners_table(selections: Sequence[Selection], store: RunStore) -> list[str]:
    from tabulate import tabulate

    rows = winners_rows(selections, store)
    text = tabulate(
        rows,
        "keys",
        disable_numparse=True,
        colalign=["left" if i < 3 else "right" for i in range(len(rows[0]))],
    )
    return [line.rstrip() for line in text.splitlines()]


def winners_rows(selections: Sequence[Selection], store: RunStore) -> list[dict[str, str]]:
    """Each winner, then the majority class. Columns that would be empty are left out."""
    manifest = store.manifest
    train, test = manifest.counts["train"].total, manifest.counts["test"].total
    rows = [
        {
            "learner": name,
            "by": selection.by + (" *" if row is selection.best else ""),
            "parameters": parameters_text(row, store),
            "size": str(row["size"]),
            "train": _rate(row["train_errors"], row["m"]),
            "held out": _rate(row["valid_errors"], row.get("valid_rows", 0)),
            "CV": _rate(row["cv_errors"], train),
            "test": _rate(row["test_errors"], test),
            "certificate": _certificate(row, manifest.terms.goal),
        }
        for selection in selections
        for name in store.config.sweep.learners
        if (row := selection.learners.get(name))
    ]
    rows.append(
        {
            "learner": "majority",
            "parameters": "always the commonest class",
            "train": _rate(manifest.majority_errors("train"), train),
            "test": _rate(manifest.majority_errors("test"), test),
        }
    )
    columns = [column for column in rows[0] if any(row.get(column) for row in rows)]
    return [{column: row.get(column, "") for column in columns} for row in rows]


def parameters_text(row: TableRow, store: RunStore) -> str:
    words = [] if row.get("half") is None else [f"half {row['half']}:"]
    for name in parameter_columns(store.config.learner(row["learner"])):
        value = row[name]
        if isinstance(value, str):
            words.append(value)
        elif value is not None:
            words.append(f"{_SHORT_NAMES.get(name, name)}={value:{'d' if name == 'v' else '.3g'}}")
    return " ".join(words)


def shown_model(selection: Selection, heading: str, *, in_full: bool = False) -> list[str]:
    """The model, its promise and what was seen.

    `in_full` adds what it spends of δ, and prints even a huge table of rows.
    """
    findings = Findings(selection)
    try:
        model = selection.model._predictor
    except NoModelError as error:
        config = selection._run._store.manifest.config
        return wrapped([f"{heading}, but {error}", *provisos(config, selection.best["learner"])])
    if selection.partial:
        heading += " (PARTIAL: chosen among the finished tasks only)"
    lines = model.lines() if in_full else _abridged(model.lines(), selection)
    seen = [*findings.seen(), *(model.file.promise.cost() if in_full else ())]
    parts = selection._promise.lines(), seen, list(findings.cautions())
    return [
        *wrapped([heading]),
        *(f"  {line}" for line in lines),
        *(line for part in parts if part for line in ("", *wrapped(part))),
    ]


def _abridged(lines: list[str], selection: Selection) -> list[str]:
    """Balls or vectors on hundreds of columns would fill many screens."""
    if len(lines) <= _MOST_LINES and all(len(line) <= _WIDEST_LINE for line in lines[1:]):
        return lines
    printing = command("select", selection._run.path, "--by", selection.by)
    return [lines[0], f"(Its table is too large for a screen. `{printing}` prints it.)"]


def promise_in_brief(row: TableRow, goal: Goal | None) -> str:
    if row.get("goal_bound") is None and row["certificate"] is None:
        return "not certified"
    subject, _, bound = _certificate(row, goal).rpartition(" ")
    return f"{subject or 'error'} {'at least' if subject == 'AUC' else 'at most'} {bound}"


def saved(file: str, rows_held: int) -> str:
    held = f" It holds {counted(rows_held, 'row')} of your data." if rows_held else ""
    return f"saved {file}.{held}"


def _rate(errors: int | None, rows: int) -> str:
    return "" if errors is None or not rows else f"{errors / rows:.1%}"


def _certificate(row: TableRow, goal: Goal | None) -> str:
    if (rates := row.get("class_certificates")) is not None:
        if "classes" in rates:
            return percent_above(rates["error"])
        error, false_positives, false_negatives = map(percent_above, rates.values())
        return f"{error} (FP {false_positives}, FN {false_negatives})"
    if (bound := row.get("auc_bound")) is not None:
        return f"AUC {auc_below(bound)}"
    if goal is not None and (bound := row.get("goal_bound")) is not None:
        return goal.in_brief(bound)
    return "not certified" if row["certificate"] is None else percent_above(row["certificate"])
