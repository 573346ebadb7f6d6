"""What `run` prints at its end, in words that need no glossary."""

from collections.abc import Sequence

from scmlearn.basics.wording import aligned, counted
from scmlearn.export.writer import WRITTEN_FORMS
from scmlearn.forms import RiskCard
from scmsweep.errors import NoModelError
from scmsweep.results.run import Selection
from scmsweep.results.summary import promise_in_brief, shown_model
from scmsweep.text.commands import command

# Each follows "the model with".
_WAYS = {
    "goal": "the best promise for your goal",
    "certificate": "the lowest promised error",
    "risk": "the best ranking of cases",
    "bound": "the best balance of size and fit",
    "cv": "the fewest cross-validation errors",
}
_PLAINER = {"ball": "example row", "vector": "example row"}


def answer(selections: Sequence[Selection]) -> list[str]:
    """The first selection's model in full, one line for each selection, and what to do next."""
    shown = selections[0]
    return [
        "",
        *shown_model(shown, _heading(shown)),
        "",
        "Each way of choosing among the models that were tried:",
        *_ways_of_selecting(selections),
        "",
        *_next_commands(selections),
    ]


def _heading(shown: Selection) -> str:
    manifest, best = shown._run._store.manifest, shown.best
    if best.get("auc_bound") is None:
        return f"The model with {_WAYS[shown.by]} (learner: {best['learner']})"
    heading = f"A risk score for {manifest.class_names.in_full(1)}"
    if manifest.terms.goal is None:
        heading += ", since no model that was tried promises fewer errors than a constant answer"
    return heading


def _ways_of_selecting(selections: Sequence[Selection]) -> list[str]:
    """Under --risk, the goal's line is the risk score's."""
    store, shown = selections[0]._run._store, selections[0].best
    rows = [("select --by", "takes the model with", "which is", "its promise", "")]
    for each in sorted(selections, key=lambda each: list(_WAYS).index(each.by)):
        best, term = each.best, store.config.learner(each.best["learner"]).traits.term
        if each.by != "goal" or best.get("auc_bound") is None:
            size = counted(best["size"], _PLAINER.get(term, term))
            model = f"{best['learner']}, {size}" if best["size"] else "a constant answer"
            promise = promise_in_brief(best, store.manifest.terms.goal)
            same = all(best[key] == shown[key] for key in ("learner", "half", "cell"))
            mark = "(above)" if same else ""
            rows.append((each.by, _WAYS[each.by], model, promise, mark))
    return aligned(rows)


def _next_commands(selections: Sequence[Selection]) -> list[str]:
    shown, run = selections[0], selections[0]._run.path
    # Only one learner makes risk scores.
    by = next((each.by for each in selections if each.best.get("auc_bound") is None), "risk")
    listing = command("select", run, "--by", by), "# every learner's best model"
    try:
        form = shown.model._predictor.form
    except NoModelError:
        return ["Next:", *aligned([listing])]
    total = ["--score", "--tier"] if isinstance(form, RiskCard) else []
    what = ["--what", "score"] if total else []
    steps = [
        (command("evaluate", run, "FILE"), "# test it on new rows with labels"),
        (command("predict", run, "FILE", *total), "# apply it to new rows"),
        (command("report", run), "# one page to read, print or send"),
    ]
    if isinstance(form, WRITTEN_FORMS):
        steps.append((command("export", run, "--to", "sql", *what), "# or --to python, or excel"))
    return ["Next, where FILE is a table of yours:", *aligned([*steps, listing])]
