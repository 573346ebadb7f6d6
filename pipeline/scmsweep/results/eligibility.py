"""Which learners a selector chooses among in a run, and why it may have nothing to choose."""

from collections.abc import Sequence

from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import Budget, Track
from scmlearn.certificates.goals import Aim
from scmlearn.claims.auc import rarer_rows_needed
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.selection import Selector
from scmsweep.errors import InputError, NothingQualifiesError
from scmsweep.storage.run_store import RunStore


def competing(
    store: RunStore, selector: Selector, by: str, learner: str | None, per_class: bool
) -> list[AnyLearner]:
    """Raise InputError if the selector does not suit the run."""
    config, terms = store.config, store.manifest.terms
    on_halves = selector.needs_goal or selector.needs_risk_score or by == "certificate"
    if config.sweep.quick and not on_halves:
        raise NothingQualifiesError(
            f"{by} chooses among classifiers of all the rows, and a quick run trains only on "
            "halves. Select by certificate, or sweep again without --quick, with another --out."
        )
    if selector.needs_folds and not config.sweep.folds:
        raise InputError(f"{by} needs folds, and this run has none. Select by bound instead.")
    if selector.needs_two_classes and terms.classes > 2:
        raise InputError(
            f"{by} needs two classes, and this run has {terms.classes}. Select by certificate "
            "with --per-class instead."
        )
    track = _own_track(store, selector)
    if track and per_class:
        raise InputError(
            f"a winner by {by} has no certificate for --per-class to divide, and its promise is "
            "printed without it. Leave --per-class out, or select by certificate."
        )
    if learner:
        return [config.learner(learner)]
    return [each for each in config.learners if track is None or each.name in track.learners]


def _own_track(store: RunStore, selector: Selector) -> Track | None:
    """The one whose candidates the selector is for, unless it is for the error's."""
    terms = store.manifest.terms
    tracks = {track.aim: track for track in Budget(terms).tracks}
    if selector.needs_goal and terms.goal is None:
        raise InputError(
            "this run has no goal. Sweep again with --risk, --min-sensitivity, --min-specificity "
            "or --false-negative-cost."
        )
    if selector.needs_risk_score and Aim.RISK not in tracks:
        raise InputError("this run has no risk score. Sweep two classes again, with --risk.")
    if selector.needs_goal and terms.goal is not None:
        return tracks[terms.goal.aim]
    return tracks[Aim.RISK] if selector.needs_risk_score else None


def nothing_qualifies(
    store: RunStore, selector: Selector, by: str, learners: Sequence[AnyLearner]
) -> NothingQualifiesError:
    names, track = ", ".join(each.name for each in learners), _own_track(store, selector)
    if track is None:
        cause = (
            f"{by} gives no score, or a score of inf, to every classifier of {names}. Choose "
            "another selector."
        )
    elif not any(each.name in track.learners for each in learners):
        cause = f"only {' and '.join(track.learners)} trained for it. Leave --learner out."
    elif store.config.sweep.quick and store.manifest.terms.goal is None:
        cause = (
            "a quick run makes a risk score only if it has no better model. Ask with --risk, and "
            "another --out."
        )
    elif track.aim is Aim.RISK:
        rarer = min(store.manifest.known_by_class)
        needed = 2 * rarer_rows_needed(track.share.level / 4)
        cause = "no table of points tells the training rows apart."
        if rarer < needed:
            cause += (
                f" The rarer class has {counted(rarer, 'row')}, and about {needed:,} would give a "
                "useful promise."
            )
    elif any(each.traits.scores_finely for each in learners):
        cause = (
            f"no classifier of {names} meets the goal, since no column varies in the rows that "
            "they were trained on, or those rows have one class. Add rows or columns."
        )
    else:
        cause = (
            f"no classifier of {names} meets the goal. Sweep with points or scorecard, whose "
            "cut-off can be moved to meet it."
        )
    return NothingQualifiesError(f"nothing qualifies: {cause}")
