"""The lines of a printed card: each code apart from the bands, and categories in their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from scmlearn.basics.wording import written, written_set
from scmlearn.data.rows import category_code
from scmlearn.forms.bands import Band, Factor, factors, other_categories, points_at
from scmlearn.forms.conditions import Condition, exact_value, exactly
from scmlearn.forms.legend import About, Legend

if TYPE_CHECKING:
    from scmlearn.forms.tally import Item

CODES_STAND_ALONE = "A code scores its own line, and not that of the band in which it lies."
_MOST_OTHERS = 12  # categories that are named beside "anything else"


def printed_factors(items: Sequence["Item"], legend: Legend) -> list[Factor]:
    """As `factors`, except that a code's line, after the bands, takes the place of its band's."""
    printed = []
    for factor in factors([_silenced(i) if _is_code(i) else i for i in items]):
        name, about = factor.title, legend[factor.title]
        own = [item for item in items if {each.column for each in item.conditions} == {name}]
        bands: tuple[Band, ...]
        if factor.is_joined:
            bands = ()
        elif factor.bands[-1].conditions[0].test == "missing":
            codes = tuple(_code_bands(name, own, about))
            bands = codes and (*factor.bands[:-1], *codes, factor.bands[-1])
        else:
            bands = tuple(_ordered_bands(name, own, about.order)) if about.order else ()
        whole = replace(factor, bands=bands, in_full=True) if bands else factor
        printed.append(_with_the_rest_named(whole, legend.categories(name)))
    return printed


def _with_the_rest_named(factor: Factor, known: Sequence[str]) -> Factor:
    """A reader looks for a case's category by name, so the last band lists those that it takes."""
    *bands, last = factor.bands
    if factor.is_joined or last.conditions[0].test != "not in":
        return factor
    named = last.conditions[0].categories
    rest = [name for name in known if name and name not in named]
    if not 0 < len(rest) <= _MOST_OTHERS:
        return factor
    words = f"{written_set(rest if '' in named else [*rest, ''])}, or anything else"
    return replace(factor, bands=(*bands, replace(last, words=words)))


def about_codes(printed: Sequence[Factor]) -> list[str]:
    """A sentence, if some line is a code's."""
    return [CODES_STAND_ALONE] if any(_is_code(b) for f in printed for b in f.bands) else []


def _is_code(line: "Item | Band") -> bool:
    return exact_value(line.conditions) is not None


def _silenced(item: "Item") -> "Item":
    """It keeps its column's place on the card, and makes no band."""
    present = Condition(column=item.conditions[0].column, test="present")
    return item.model_copy(update={"conditions": (present,), "points": (0,) * len(item.points)})


def _code_bands(column: str, items: Sequence["Item"], about: About) -> Iterator[Band]:
    scored = (exact_value(item.conditions) for item in items)
    for code in sorted({*about.codes, *(code for code in scored if code is not None)}):
        words = ": ".join(filter(None, [f"code {written(code)}", about.codes.get(code)]))
        yield Band(words, exactly(column, code), points_at(items, column, code), code)


def _ordered_bands(column: str, items: Sequence["Item"], order: Sequence[str]) -> Iterator[Band]:
    def points(category: str) -> tuple[int, ...]:
        return points_at(items, column, category_code(category))

    named = {name for item in items for each in item.conditions for name in each.categories}
    unordered = sorted(named - set(order), key=lambda name: (points(name), name))
    for categories in (order, unordered):
        for alike, run in groupby(categories, points):
            listed = Condition(column=column, test="in", categories=tuple(run))
            yield Band(written_set(listed.categories), (listed,), alike)
    yield other_categories(column, items, [*order, *unordered])
