"""Notice numbers such as −999 and 9999, which many files write for a missing value."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from scmlearn.basics.wording import counted
from scmsweep.reading.formats.records import spelt
from scmsweep.reading.labels.classes import class_key
from scmsweep.reading.options import EVERY_COLUMN, ReadOptions
from scmsweep.reading.survey import Survey
from scmsweep.text.escaping import for_terminal
from scmsweep.text.phrases import listed, quoted

_CODE = re.compile(r"-?(?:9+[6-9]?(?:\.9+)?|77+|88+)|-[1-9]|-10{3,}|10{6,}|-?1e\+\d+|-3276[78]")
_MOST_CODES = 5  # at one end of a column
_MOST_IN_ADVICE = 8


def missing_codes(values: NDArray[np.float64]) -> dict[float, int]:
    """The rows of each value that is spelt like a code, repeats, and lies far from the rest."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    scaled = ends == (-1, 1)
    if scaled or not any(_CODE.fullmatch(spelt(end)) for end in ends):
        return {}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low, high = _codes_at_the_start(distinct), _codes_at_the_start(distinct[::-1])
    # One end's codes must not count as the rest when the other end is judged.
    low = _far_ones(distinct[: len(distinct) - high], low)
    high = _far_ones(distinct[low:][::-1], high)
    found = [*range(low), *range(len(distinct) - high, len(distinct))]
    if counts[found].max(initial=0) < 2:
        return {}
    return {float(distinct[index]): int(counts[index]) for index in found}


def about_features(found: Survey) -> Iterator[str]:
    codes: dict[str, dict[float, int]] = {}
    for name, values in found.features.values.items():
        for code, rows in missing_codes(values).items() if isinstance(values, np.ndarray) else ():
            if not found.options.is_known_code(name, code):
                codes.setdefault(name, {})[code] = rows
    if codes:
        yield _advice(codes, found.options)


def about_label(found: Survey) -> Iterator[str]:
    if found.labelling is None or (labels := found.labels) is None:
        return
    keys = [class_key(name) for name in labels.categories]
    numbers = np.array([np.nan if isinstance(key, str) else key for key in keys], np.float64)
    if not np.isnan(numbers).any() and (codes := missing_codes(numbers[labels.codes])):
        advice = _advice({found.labelling.column.name: codes}, found.options)
        yield f"Each value of the label counts as a class. {advice}"


def _advice(codes: Mapping[str, dict[float, int]], options: ReadOptions) -> str:
    found = [
        f"{spelt(code)} in {quoted(name)} ({counted(rows, 'row')})"
        for name, rows_of in codes.items()
        for code, rows in rows_of.items()
    ]
    # The setting replaces the whole of data.missing, so it repeats what is there already.
    table = {EVERY_COLUMN: options.missing_everywhere, **options.missing_by_column}
    for name in list(codes)[:_MOST_IN_ADVICE]:
        table[name] = (*table.get(name, ()), *map(spelt, codes[name]))
    pairs = [
        " = ".join(json.dumps(part, ensure_ascii=False) for part in pair)
        for pair in table.items()
        if pair[1]
    ]
    advice = for_terminal(shlex.quote(f"{{{', '.join(pairs)}}}"))
    return (
        f"Far from the other values, and perhaps a code for missing: {listed(found)}. "
        f"If so, use --set data.missing={advice}."
    )


def _codes_at_the_start(ordered: NDArray[np.float64]) -> int:
    """How many values are spelt like codes. Two are always left to be the rest."""
    spelt_so = [bool(_CODE.fullmatch(spelt(value))) for value in ordered[:-2][:_MOST_CODES]]
    return [*spelt_so, False].index(False)


def _far_ones(ordered: NDArray[np.float64], most: int) -> int:
    """How many of the first `most` values lie beyond a wide gap."""
    for count in range(min(most, len(ordered) - 2), 0, -1):
        code, nearest, farthest = ordered[count - 1], ordered[count], ordered[-1]
        gap, spread = abs(nearest - code), abs(farthest - nearest)
        # −999 is far from incomes of 0 to a million, by its sign.
        if gap > 1 and (gap > spread / 2 or (code < 0 <= nearest and len(ordered) > 10)):
            return count
    return 0
