"""An evaluation in sentences and tables. The terminal and the page both take them from here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from scmlearn.basics.wording import aligned, counted, digits_above, percent_above, percent_below
from scmlearn.claims.auc import auc_below
from scmlearn.claims.findings import Finding, verdict_of
from scmlearn.claims.promise import confidence
from scmlearn.forms import RiskCard
from scmlearn.measures.intervals import Estimate
from scmlearn.measures.roc import ENOUGH_OF_A_CLASS
from scmsweep.models.validation.metrics import RATES, TITLES
from scmsweep.models.validation.slices import Slice, watched_metrics
from scmsweep.models.validation.verdicts import ClaimVerdict
from scmsweep.text.phrases import quoted, shortened

if TYPE_CHECKING:
    from scmsweep.models.validation.evaluation import Errors, Evaluation

Table = list[tuple[str, ...]]  # its first row is the header

NONE = "-"
ORDINARY = "ordinary 95% intervals, one at a time, which are no certificates"
NOT_FOR_SLICES = (
    'A promise covers its whole source, and not each slice. "promise" says how it would fare if '
    'the slice were the source. "ratio" is the share flagged over the largest.'
)
_CLAIMS = {
    "auc": "The least AUC",
    "tiers": "The tiers' risks",
    "cutoffs": "The cut-offs' rates",
    "least rate": "The goal",
    "cost": "The bound on the cost",
    "error": "The certificate",
    "error from all rows": "The certificate",
}
_WHAT_IS_GOOD = (
    "A lower Brier score is better. If the estimated risks are right, the calibration slope and "
    "observed / expected are both near 1."
)
_MOST_REASONS = 3
_BY_SLICE = ("auc", "sensitivity", "specificity", "observed_over_expected")


def evaluation_lines(found: "Evaluation") -> list[str]:
    """The errors come first only for a model that aims at few of them."""
    model = found._model
    counts = [aligned(confusion_table(found)), list(error_sentences(found))]
    goal = model.training.terms.goal
    aims_at_error = watched_metrics(model.form, model.file.promise)[0] == "error" and not (
        goal and goal.false_negative_cost
    )
    parts = [
        *(counts if aims_at_error else ()),
        [f"On these rows, with {ORDINARY}:", *aligned(metrics_table(found)), *remarks(found)],
    ]
    if "brier" in found.metrics:
        parts[-1].append(_WHAT_IS_GOOD)
    if found.tiers:
        parts.append(["The risk in each tier:", *aligned(tiers_table(found))])
    if found.against is not None and found.differences:
        parts.append([against_sentence(found), *aligned(differences_table(found))])
    parts.append(["What the model promises:", *model.cautions(), *promise_sentences(found)])
    if found.claims:
        parts.append([headline(found), *_verdict_lines(found.claims)])
    parts += () if aims_at_error else counts
    for column, slices in by_column(found):
        table = aligned(slices_table(slices, _BY_SLICE if len(found.classes) == 2 else ["error"]))
        parts.append([f"By {quoted(column)}:", *table, *weakest_sentences(found, column)])
    if found.slices and found.claims and len(found.classes) == 2:
        parts.append([NOT_FOR_SLICES])
    return [line for part in parts for line in ("", *part)][1:]


def figure(metric: str, value: float, signed: bool = False) -> str:
    sign = "+" if signed else ""
    return f"{value:{sign}.1%}" if metric in RATES else f"{value:{sign}.3f}"


def interval(metric: str, estimate: Estimate, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return "too few rows"
    return f"{figure(metric, estimate.low, signed)} to {figure(metric, estimate.high, signed)}"


def with_interval(metric: str, estimate: Estimate | None) -> str:
    """Short enough for a wide table."""
    if estimate is None:
        return NONE
    ends = (estimate.value, estimate.low or 0.0, estimate.high or 0.0)
    if metric in RATES:
        return "{:.1f}% ({:.1f}-{:.1f})".format(*(100 * end for end in ends))
    return "{:.2f} ({:.2f}-{:.2f})".format(*ends)


def confusion_table(found: "Evaluation") -> Table:
    names = found.classes
    order = (1, 0) if len(names) == 2 else range(len(names))
    counts = [(f"is {names[i]}", *(f"{found.confusion[i][j]:,}" for j in order)) for i in order]
    return [("", *(f"says {names[j]}" for j in order)), *counts]


def error_sentences(found: "Evaluation") -> Iterator[str]:
    def errors(counts: "Errors") -> str:
        return f"{counts.errors:,} of {counts.rows:,} ({counts.error_rate:.1%})"

    taken = "" if found.group is None else f" on one random row of each {quoted(found.group)}"
    unseen = f", of which {found.unseen_labels:,} with a new label" if found.unseen_labels else ""
    cost = "" if found.mean_cost is None else f" Mean cost of a row: {found.mean_cost:.3g}."
    yield (
        f"Errors{taken}: {errors(found)}{unseen}. "
        f"Majority class: {found.majority_errors / found.rows:.1%}.{cost}"
    )
    if found.test_bound is not None:
        yield (
            f"Test-set bound on the error{taken}: at most {percent_above(found.test_bound)}, with "
            f"{confidence(found.delta)} confidence, if these {'groups' if taken else 'rows'} had "
            "no part in making the model."
        )
    if found.all_rows.rows > found.rows:
        yield f"Errors on all rows, which no bound covers: {errors(found.all_rows)}."


def metrics_table(found: "Evaluation") -> Table:
    rows = [
        (TITLES[name], figure(name, each.value), interval(name, each), each.method or "")
        for name, each in found.metrics.items()
    ]
    return [("", "figure", "95% interval", "method"), *rows]


def remarks(found: "Evaluation") -> Iterator[str]:
    """What the figures are of, and why one is left out or is very uncertain."""
    if len(found.classes) > 2:
        return
    if isinstance(card := found._model.form, RiskCard):
        yield f"A row is flagged at the cut-off in use: a total of {card.cutoff + 1} or more."
    if found._answers.scores is None:
        yield "This model gives no score, so it has no AUC."
    rows, code = min((sum(said), code) for code, said in enumerate(found.confusion))
    rarer = found._model.training.class_names.in_full(code)
    if not rows:
        rate = ("specificity", "sensitivity")[code]
        yield f"No row has {rarer}, so there is no {rate} and no AUC."
    elif rows < ENOUGH_OF_A_CLASS:
        yield (
            f"With {rarer} in just {counted(rows, 'row')}, these figures say little. A validation "
            "usually needs 100 or more of each class."
        )
    if "ppv" not in found.metrics:
        yield "No row is flagged, so there is no PPV."
    if "npv" not in found.metrics:
        yield "Every row is flagged, so there is no NPV."
    if rows and "brier" in found.metrics and "calibration_slope" not in found.metrics:
        yield "The two classes' estimated risks do not overlap, so there is no calibration slope."


def tiers_table(found: "Evaluation") -> Table:
    rows = [
        (
            str(tier.tier),
            tier.totals,
            f"{tier.positives:,} of {tier.rows:,}",
            with_interval("ppv", tier.risk),
            NONE if tier.expected is None else f"{tier.expected:.1%}",
            NONE
            if tier.promised is None
            else f"{percent_below(tier.promised[0])} to {percent_above(tier.promised[1])}",
        )
        for tier in found.tiers
    ]
    return [("tier", "total", "positives", "risk (95% interval)", "estimated", "promised"), *rows]


def against_sentence(found: "Evaluation") -> str:
    assert found.against is not None
    rows = counted(found.against.rows, "row")
    return f"Against {quoted(found.against.name)}, on the same {rows}:"


def differences_table(found: "Evaluation") -> Table:
    assert found.against is not None
    ours, theirs = found.against.own_metrics, found.against.metrics
    rows = [
        (
            TITLES[name],
            figure(name, ours[name].value),
            figure(name, theirs[name].value),
            figure(name, each.value, signed=True),
            interval(name, each, signed=True),
            each.method or "",
        )
        for name, each in (found.differences or {}).items()
    ]
    return [("", "this model", "the other", "difference", "95% interval", "method"), *rows]


def promise_sentences(found: "Evaluation") -> list[str]:
    """Less those that need their tables, for which the verdicts stand."""
    promise = found._model.file.promise
    tabled = [bool(claim.table(promise.words)) for claim in promise.claims]
    return [each for each, skip in zip_longest(promise.sentences(), tabled) if not skip]


def headline(found: "Evaluation") -> str:
    verdicts = Counter(each.verdict for each in found.claims)
    if not found.claims:
        return "This model makes no promise for these rows to test."
    if verdicts["broken"]:
        return "These rows break the model's promise."
    if not verdicts["undecided"]:
        return "These rows keep the model's promise."
    if found._obstacles:
        return "These rows are no fair test of the model's promise."
    return "These rows neither break the model's promise nor confirm all of it. More rows may tell."


def claim_title(claim: ClaimVerdict) -> str:
    return _CLAIMS.get(claim.kind, f"The promise on {quoted(claim.kind)}")


def reasons(claim: ClaimVerdict) -> list[str]:
    """The bounds that decide its verdict, or a count where they are many."""
    broken = [each for each in claim.bounds if each.verdict == "broken"]
    if not broken and len(claim.bounds) > _MOST_REASONS:
        kept = sum(each.verdict == "kept" for each in claim.bounds)
        return [f"None of its {len(claim.bounds)} bounds is broken, and these rows confirm {kept}."]
    lines = [reason(each) for each in (broken or claim.bounds)[:_MOST_REASONS]]
    if len(broken) > _MOST_REASONS:
        lines.append(f"In all, {len(broken)} of its {len(claim.bounds)} bounds are broken.")
    return lines


def bounds_table(claim: ClaimVerdict) -> Table:
    rows = [
        (each.name, _promised(each), _seen(each), _ends(each), f"{each.rows:,}", each.verdict)
        for each in claim.bounds
    ]
    return [("", "promised", "seen", "95% interval", "rows", "verdict"), *rows]


def by_column(found: "Evaluation") -> list[tuple[str, list[Slice]]]:
    return [(name, list(own)) for name, own in groupby(found.slices, lambda each: each.column)]


def slices_table(slices: Sequence[Slice], metrics: Sequence[str]) -> Table:
    """A column that no slice can fill is left out."""

    def cells(each: Slice) -> dict[str, str]:
        flagged, claims = each.metrics.get("flagged"), each.claims
        return {
            "": shortened(each.value),
            "rows": f"{each.rows:,}",
            "positives": NONE if each.positives is None else f"{each.positives:,}",
            **{TITLES[name]: with_interval(name, each.metrics.get(name)) for name in metrics},
            "flagged": NONE if flagged is None else f"{flagged.value:.1%}",
            "ratio": NONE if each.flagged_ratio is None else f"{each.flagged_ratio:.2f}",
            "promise": verdict_of(claim.verdict for claim in claims) if claims else NONE,
        }

    rows = [cells(each) for each in slices]
    shown = [name for name in rows[0] if not name or any(row[name] != NONE for row in rows)]
    header = tuple(name.replace("observed / expected", "O/E") for name in shown)
    return [header, *(tuple(row[name] for name in shown) for row in rows)]


def weakest_sentences(found: "Evaluation", column: str) -> Iterator[str]:
    for each in found.weakest:
        if each.column == column:
            metric, own = each.metric, each._estimate
            chance = "" if each.clear else ", which may be chance"
            yield (
                f"Weakest {TITLES[metric]}: {figure(metric, own.value)} ({interval(metric, own)}) "
                f"where {shortened(column)} is {shortened(each.value)}, against "
                f"{figure(metric, found.metrics[metric].value)} in all{chance}."
            )


def _verdict_lines(claims: Sequence[ClaimVerdict]) -> Iterator[str]:
    for claim in claims:
        yield f"  {claim_title(claim)}: {claim.verdict}."
        yield from (f"    {line}" for line in reasons(claim))


def reason(bound: Finding) -> str:
    promised = f"The {bound.name} was promised to be {_promised(bound)}"
    if bound.value is None:
        return f"{promised}, and these rows do not show it."
    rows = counted(bound.rows, "row")
    return f"{promised}. It is {_seen(bound)} ({_ends(bound)}) on {rows}: {bound.verdict}."


def _promised(bound: Finding) -> str:
    """Rounded as the promise is. Adding a trifle keeps a round goal, such as 0.57, round."""
    if bound.side == "at least":
        return (
            f"at least {(percent_below if bound.is_share else auc_below)(bound.promised + 1e-12)}"
        )
    return f"at most {(percent_above if bound.is_share else digits_above)(bound.promised)}"


def _seen(bound: Finding) -> str:
    return NONE if bound.value is None else _number(bound, bound.value)


def _ends(bound: Finding) -> str:
    return f"{_number(bound, bound.low)} to {_number(bound, bound.high)}"


def _number(bound: Finding, value: float) -> str:
    return f"{value:.1%}" if bound.is_share else f"{value:.3f}"
