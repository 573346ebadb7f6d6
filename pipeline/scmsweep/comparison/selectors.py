"""A comparison's selectors, each under the name that its tables show."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from scmlearn.search.selectors import ByBound
from scmsweep.comparison.methods import BASELINE, is_own_selector, require_usable_name
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.results.user_selectors import (
    NamedScore,
    UserScore,
    UserSelector,
    parse_selector,
)

Selector = str | UserScore
Selectors = Selector | Mapping[str, Selector] | Sequence[Selector | Mapping[str, Selector]]
# A selector, and the name that the user gave it, if any.
Given = tuple[str | None, Selector]


def listed_selectors(given: object) -> list[Given]:
    """Raise ValueError unless these are `Selectors`."""
    items = given if isinstance(given, list | tuple) else [given]
    listed: list[Any] = [
        pair
        for item in items
        for pair in (item.items() if isinstance(item, Mapping) else [(None, item)])
    ]
    if not listed:
        raise ValueError("it needs at least one value")
    if not all(isinstance(selector, str) or callable(selector) for _, selector in listed):
        raise ValueError('each must be a function or a selector\'s name, such as "bound"')
    return listed


def usable_selectors(given: Sequence[Given] | None, run: Config) -> dict[str, Selector]:
    """By name. Without any, the usual ones for these settings."""
    if given is None:
        usual = {
            "goal": bool(run.goal),
            "certificate": run.sweep.halves,
            "bound": not run.sweep.quick,
            "cv": run.sweep.folds,
        }
        return {name: name for name, applies in usual.items() if applies}
    selectors: dict[str, Selector] = {}
    for name, selector in _named(given):
        if name in selectors:
            raise InputError(f"two selectors are called {name}. Give each its own name.")
        _require_fit(name, selector, run)
        selectors[name] = selector
    return selectors


def _named(given: Sequence[Given]) -> Iterator[tuple[str, Selector]]:
    """Closures and partials of one function share its name, so the later ones are numbered."""
    taken = {name for name, _ in given}
    for name, selector in given:
        if isinstance(selector, str) and name in (None, selector):
            yield selector, selector
            continue
        parsed = parse_selector(selector)
        if not isinstance(parsed, UserSelector):
            raise InputError(f'the selector {selector} keeps its name, and cannot be "{name}".')
        if name is None:
            numbered = (parsed.name + (f"-{n}" if n > 1 else "") for n in count(1))
            name = next(each for each in numbered if each not in taken)
            taken.add(name)
        require_usable_name("selector", name)
        if name == BASELINE or not is_own_selector(name):
            raise InputError(f'the name "{name}" is taken. Call your selector something else.')
        yield name, NamedScore(name, parsed.function)


def _require_fit(name: str, selector: Selector, run: Config) -> None:
    parsed = parse_selector(selector)
    if parsed.needs_folds and not run.sweep.folds:
        raise InputError(f"the selector {name} needs folds, and sweep.folds is 0.")
    if parsed.needs_goal and not run.goal:
        raise InputError(f"the selector {name} needs a goal, such as --min-sensitivity.")
    held = {None, *(bound for learner in run.learners for bound in learner.traits.bound_names)}
    if isinstance(parsed, ByBound) and parsed.bound not in held:
        raise InputError(
            f"the selector {name} needs the bound {parsed.bound}, which does not hold for "
            f"{', '.join(run.sweep.learners)}."
        )
