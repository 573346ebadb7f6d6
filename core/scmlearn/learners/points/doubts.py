"""What the user has said of the columns, and the rows do not bear out. It would fail in silence."""

from collections.abc import Iterator

import numpy as np

from scmlearn.basics.arrays import measured_values
from scmlearn.basics.wording import written
from scmlearn.data.rows import RawRows
from scmlearn.learners.points.settings import PointsSettings

_MOST_NAMED = 8


def doubts(settings: PointsSettings, rows: RawRows) -> Iterator[str]:
    """For settings that have passed their `check`."""
    for name, order in settings.ordered.items():
        seen = {rows.texts[code] for code in np.unique(rows.column(name)).tolist()}
        if others := [f'"{each}"' for each in sorted(seen - {*order, ""})]:
            listed = ", ".join(others[:_MOST_NAMED]) + ", …" * (len(others) > _MOST_NAMED)
            yield (
                f'data.ordered does not list {listed} of "{name}". What it does not list is scored '
                "outside the order."
            )
    for name, codes in settings.codes.items():
        if absent := [code for code in codes if code not in rows.column(name)]:
            yield (
                f'no row has the code {", ".join(map(written, absent))} of "{name}", so it gets '
                "the points of the band in which it lies. A value that is declared missing is no "
                "code."
            )
    for name, cuts in settings.cuts.items():
        measured = measured_values(rows.column(name), settings.codes.get(name, ()))
        if len(measured) and not any(measured.min() <= cut < measured.max() for cut in cuts):
            yield (
                f'none of the cuts in points.cuts parts the values of "{name}", which run from '
                f"{written(measured.min())} to {written(measured.max())}. Check their unit."
            )
