"""Find the columns of a card that score less when they are left empty than with any value."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from scmlearn.basics.wording import counted
from scmlearn.data.rows import RawRows, category_code
from scmlearn.forms.conditions import Condition, exact_value
from scmlearn.forms.form import Form
from scmlearn.forms.legend import About, Legend
from scmlearn.forms.tally import Tally

_MOST_CASES = 2000  # of the values in the columns that are joined to one column
_UNNAMED = -1.0  # no category has a negative code


def missing_warnings(form: Form, legend: Legend, opening: str = "Warning: a") -> list[str]:
    """One warning that names them all, or none. Only a table for two classes is looked at."""
    found = dict(_shortfalls(form, legend)) if isinstance(form, Tally) else {}
    if not found:
        return []
    columns = "; in ".join(
        f"{legend.heading(n)}, by {counted(by, 'point')}" for n, by in found.items()
    )
    return [
        f"{opening} missing value scores below every measured one in {columns}. So leaving it "
        "out lowers the total, which misleads unless it is left out for the same reasons as in "
        "training."
    ]


def _shortfalls(tally: Tally, legend: Legend) -> Iterator[tuple[str, int]]:
    """Each such column, and the most points by which it falls short in any case."""
    for name in dict.fromkeys(each.column for item in tally.items for each in item.conditions):
        items = tuple(i for i in tally.items if any(c.column == name for c in i.conditions))
        conditions = [each for item in items for each in item.conditions]
        names = tuple(dict.fromkeys([name, *(each.column for each in conditions)]))
        scored = (exact_value(i.conditions) for i in items)
        codes = [*legend[name].codes, *(code for code in scored if code is not None)]
        own = _values([c for c in conditions if c.column == name], legend[name], codes)
        others = (_values([c for c in conditions if c.column == n], legend[n]) for n in names[1:])
        cases = [(value, *case) for case in islice(product(*others), _MOST_CASES) for value in own]
        rows = RawRows(names, (False,) * len(names), np.array(cases), {})
        totals = Tally(items=items, cutoff=0).totals(rows).reshape(-1, len(own))
        if len(own) > 1 and (by := int((totals[:, 1:].min(axis=1) - totals[:, 0]).max())) > 0:
            yield name, by


def _values(
    conditions: Sequence[Condition], about: About, codes: Sequence[float] = ()
) -> list[float]:
    """The missing value, and then a measured one for each way to answer these conditions."""
    if conditions[0].test in ("in", "not in"):
        named = {*about.order, *(name for each in conditions for name in each.categories)} - {""}
        unnamed = [] if about.order else [_UNNAMED]
        return [category_code(""), *map(category_code, sorted(named)), *unnamed]
    low, high = about.range or (-np.inf, np.inf)
    cuts = [each.cut for each in conditions if each.test in (">", "<=")]
    values = {low, high, *cuts, *np.nextafter(cuts, np.inf).tolist()}.difference(codes)
    return [np.nan, *sorted(value for value in values if low <= value <= high)]
