"""What to beware of in a run's rows, which only its settings make a problem."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import FloatArray, IntArray
from scmlearn.data.draws import Role
from scmlearn.data.preprocessing import flat_in_reference
from scmlearn.data.rows import RawRows
from scmlearn.learners import LEARNERS
from scmlearn.search.problem import DEFAULT_HALVES, Problem
from scmsweep.configuration.config import Config
from scmsweep.reading import Data, Matrix
from scmsweep.text.phrases import listed, quoted, setting

UNEQUAL_FROM = 2.0  # the size of a typical row's group, over the size of a typical group
FINEST_CUT = 1 / 256  # of a column's range, in the default grid
ROWS_LOOKED_AT = 20_000


def unequal_groups(groups: IntArray | None, column: str | None) -> list[str]:
    if groups is None:
        return []
    sizes = np.unique(groups, return_counts=True)[1]
    if np.mean(sizes**2.0) < UNEQUAL_FROM * sizes.mean() ** 2:
        return []
    return [
        f"The groups of {quoted(str(column))} are very unequal, with {sizes.min():,} to "
        f"{sizes.max():,} rows. The certificate counts each group once, so the error over all "
        "rows, where large groups count for more, can be far above it."
    ]


def chosen_columns(config: Config) -> list[str]:
    """Notes on what the list of a table's columns does to its certificates."""
    if not (config.data.columns_from_rows or config.data.packed):
        return []
    filtered = (
        "No certificate holds if columns were kept or dropped for their frequency in these rows, "
        "or for their link to the label."
    )
    if not config.data.columns_from_rows:
        return [
            "The columns count as fixed before the rows were seen. If they are listed because some "
            f"row has them, as k-mers are, use {setting('columns_from_rows', True)}.",
            filtered,
        ]
    certified = "only the halves' classifiers are" if config.sweep.halves else "nothing is"
    return [
        "The columns count as listed because some row has them, as k-mers are, so "
        f"{certified} certified. If the list was fixed beforehand, use "
        f"{setting('columns_from_rows', False)}.",
        filtered,
    ]


def numbered_columns(data: Data, config: Config) -> list[str]:
    """Ties between columns go by name, and a column's place may follow the held-out rows."""
    if not (config.data.columns_from_rows and isinstance(data, Matrix) and data.columns is None):
        return []
    return [
        "Treat this as not certified: under data.columns_from_rows, names must come from the "
        "features themselves, and the matrix has only x0, x1 and so on. Give the names as columns=."
    ]


def poorly_scaled(problem: Problem, config: Config) -> list[str]:
    """Warnings about columns that the scaling serves badly."""
    raw = problem.raw
    reference, train = problem.roles.rows(Role.REFERENCE), problem.roles.rows(Role.TRAIN)
    declared, warnings = {*config.data.ranges, *config.data.categories}, []
    flat = [name for name in flat_in_reference(raw, reference, train) if name not in declared]
    if flat and len(reference) and not config.sweep.quick:
        warnings.append(
            f"the {len(reference):,} rows drawn to fit the scaling have one value at most "
            f"in {listed(list(map(quoted, flat)))}, so some models get less from these columns. "
            "Raise data.reference_rows, or declare data.ranges or data.categories."
        )
    blinded = [learner.name for learner in config.learners if learner.traits.uses_scaling]
    squeezed = [
        name
        for name, is_text, values in zip(raw.names, raw.categorical, raw.values.T, strict=True)
        if blinded and not is_text and name not in declared and _is_squeezed(values[train])
    ]
    if squeezed and config.data.scaling != "none":
        others = " and ".join(
            name for name, each in LEARNERS.items() if not each.traits.uses_scaling
        )
        columns = listed(list(map(quoted, squeezed)))
        warnings.append(
            f"outliers or a code for missing stretch the range of {columns}, so that "
            f"{', '.join(blinded)} may find no usable cut there. The learners {others} cut at "
            "quantiles, and are not affected. Or declare data.missing or data.ranges."
        )
    if problem.protocol.fits_on_training_rows:
        warnings.append('scaling "train" is fitted on the training rows: not certified.')
    return warnings


def _is_squeezed(values: FloatArray) -> bool:
    """Whether some half of the distinct values would fit between two neighbouring cuts."""
    some = values[:: 1 + len(values) // ROWS_LOOKED_AT]
    distinct = np.unique(some[~np.isnan(some)])
    if len(distinct) < 3:
        return False
    half = len(distinct) // 2
    narrowest = (distinct[half:] - distinct[:-half]).min()
    return bool(narrowest < FINEST_CUT * (np.nanmax(values) - np.nanmin(values)))


def repeated_test_rows(training: RawRows, test: RawRows) -> list[str]:
    """A table of few distinct rows repeats them by chance, about as often as it repeats itself."""
    own, theirs = (
        pd.util.hash_pandas_object(pd.DataFrame(r.values), index=False) for r in (training, test)
    )
    shared, by_chance = theirs.isin(own), own.duplicated(keep=False).mean()
    if shared.mean() - by_chance <= max(
        0.2 * (1 - by_chance), 3 / len(test) ** 0.5 * by_chance**0.5
    ):
        return []
    return [
        f"{shared.sum():,} of its {len(test):,} rows are also in the training table, so the test "
        "errors look too few. The certificates do not rest on them."
    ]


def about_settings(config: Config) -> Iterator[str]:
    """What the settings do that a user may not expect."""
    bound = [learner.name for learner in config.learners if learner.needs().constraints]
    if 0 < len(bound) < len(config.learners):
        yield (
            f"What you asked of the columns binds only {bound[0]}, so the best model is chosen "
            "among its classifiers. The other learners' are listed for comparison."
        )
    if config.halves_by_default and not (config.sweep.halves or config.sweep.folds or config.goal):
        yield (
            "sweep.folds = 0 also turns off the halves, which give the best certificates and the "
            f"risk score. To keep them, add --set sweep.halves={DEFAULT_HALVES}."
        )
