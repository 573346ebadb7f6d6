"""Why a row has its total: the columns that add most points above their least."""

import numpy as np

from scmlearn.basics.arrays import Array
from scmlearn.data.rows import RawRows
from scmlearn.forms.bands import factors
from scmlearn.forms.tally import Tally


def reasons(tally: Tally, rows: RawRows, count: int) -> Array:
    """reasons[row, rank], which is "" where no more columns add anything.

    A joined item is named by all its columns. Of equal reasons the one printed first leads.
    """
    found = factors(tally.items)
    added = np.zeros((len(rows), max(len(found), count)), np.int64)
    for place, factor in enumerate(found):
        points = [band.points[0] for band in factor.bands]
        joined = len({each.column for band in factor.bands for each in band.conditions}) > 1
        added[:, place] = -min([*points, 0] if joined else points)
        for band in factor.bands:
            inside = np.all([condition.holds(rows) for condition in band.conditions], axis=0)
            added[inside, place] += band.points[0]
    order = np.argsort(-added, axis=1, kind="stable")[:, :count]
    titles = np.array([*(factor.title for factor in found), ""], object)
    return np.asarray(titles[np.where(np.take_along_axis(added, order, axis=1) > 0, order, -1)])
