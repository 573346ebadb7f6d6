"""Tell, with no labels, whether new rows fall into the bands as training's did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scmlearn.basics.arrays import IntArray
from scmlearn.forms import RiskCard
from scmsweep.errors import InputError
from scmsweep.models.predictor import Predictor
from scmsweep.models.shares import Bands, Places, Shares, Shift, has_one_score, scores_of
from scmsweep.models.validation.monitoring_words import monitoring_lines
from scmsweep.models.validation.slicing import Slicing
from scmsweep.models.validation.tables import NewTable, read_fully
from scmsweep.reading import Data, ReadOptions
from scmsweep.text.phrases import quoted

LEAST_PSI = 0.1  # a smaller shift is customarily taken not to matter
LEVEL = 0.01  # the columns and the score share it, and so do a column's slices


@dataclass(frozen=True, kw_only=True)
class Stability:
    """Of some rows. All but `rows` and `flagged` are null with no rows, or no training shares."""

    rows: int
    flagged: float | None  # null with more than two classes
    psi: dict[str, float] | None = None
    score_psi: float | None = None
    shifted: list[str] | None = None  # the largest shift first
    score_shifted: bool | None = None


@dataclass(frozen=True, kw_only=True)
class SliceStability(Stability):
    column: str
    value: str


@dataclass(frozen=True)
class BandShare:
    band: str
    training: float
    new: float


@dataclass(frozen=True, kw_only=True)
class Monitoring(Stability):
    """The fields are the keys of `monitor --json`."""

    group: str | None  # the column, if one row of each group was taken
    bands: dict[str, list[BandShare]] | None
    score_bands: list[BandShare] | None
    slices: list[SliceStability]
    notices: list[str]
    _score_name: str

    def table(self) -> pd.DataFrame:
        """The score, which has no `feature`, and each column: in all the rows, then by slice."""
        parts = [(None, None, self), *((each.column, each.value, each) for each in self.slices)]
        lines = [
            (column, value, own.rows, name, psi, name in own.shifted if name else own.score_shifted)
            for column, value, own in parts
            if own.psi is not None and own.shifted is not None
            for name, psi in [(None, own.score_psi), *own.psi.items()]
        ]
        return pd.DataFrame(lines, columns=["column", "slice", "rows", "feature", "psi", "shifted"])

    def lines(self) -> list[str]:
        return monitoring_lines(self, LEAST_PSI)


@dataclass(frozen=True)
class _Placed:
    """Each row's answer, its band in each column, and that of its score."""

    said: IntArray
    columns: Mapping[str, Places]
    score: Places

    def take(self, rows: IntArray) -> "_Placed":
        columns = {name: places[rows] for name, places in self.columns.items()}
        return _Placed(self.said[rows], columns, self.score[rows])


def monitor(
    model: Predictor, data: Data, options: ReadOptions | None = None, slices: Sequence[str] = ()
) -> Monitoring:
    table, placed = read_fully(_read, model, data, options, slices)
    if not len(placed.said):
        raise InputError("the table has no rows to monitor.")
    shares, slicings, notices = _shares(model), table.slicings(), table.notices
    if (chosen := table.one_per_group()) is not None:
        placed, slicings = placed.take(chosen), [each.take(chosen) for each in slicings]
    elif (group := model.training.wording.group) is not None:
        notices.append(
            f"Training had one row from each group, and this table does not give each row's "
            f"{quoted(group)}. So all rows count, and chance may be taken for a shift."
        )
    notices += filter(None, (each.notice for each in slicings))
    bands = score_bands = None
    if shares is None:
        advice = " Save it again from its run: `scmsweep select RUN --model OUT.json`."
        notices.append(
            "This model has no record of how its training rows were spread, so there is no "
            f"stability index.{advice if model.file.trained_on else ''}"
        )
    else:
        bands = {
            n: _band_shares(b, placed.columns[n], b.names()) for n, b in shares.columns.items()
        }
        score_bands = _band_shares(shares.score, placed.score, _score_band_names(model, shares))
    return Monitoring(
        **vars(_stability(model, placed, LEVEL)),
        group=None if chosen is None else table.group,
        bands=bands,
        score_bands=score_bands,
        slices=[each for slicing in slicings for each in _by_slice(model, placed, slicing)],
        notices=notices,
        _score_name="score" if has_one_score(model.fitted) else "prediction",
    )


def _shares(model: Predictor) -> Shares | None:
    return model.file.seen.shares if model.file.seen else None


def _read(table: NewTable) -> tuple[NewTable, _Placed]:
    fitted, shares, parts = table.model.fitted, _shares(table.model), []
    for _, raw in table.batches(labelled=False):
        columns = {}
        score: Places = np.zeros(len(raw), np.uint8)
        if shares is not None:
            columns = {name: b.places(raw.column(name)) for name, b in shares.columns.items()}
            score = shares.score.places(scores_of(fitted, raw))
        parts.append(_Placed(fitted.predict(raw), columns, score))
    return table, _Placed(
        np.concatenate([part.said for part in parts]),
        {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns},
        np.concatenate([part.score for part in parts]),
    )


def _by_slice(model: Predictor, placed: _Placed, slicing: Slicing) -> Iterator[SliceStability]:
    for value, rows in slicing:
        own = _stability(model, placed.take(rows), LEVEL / len(slicing.values), slicing.column)
        yield SliceStability(**vars(own), column=slicing.column, value=value)


def _stability(model: Predictor, placed: _Placed, level: float, sliced: str = "") -> Stability:
    """A slice differs in the column that it was `sliced` by, which is no shift."""
    shares, rows = _shares(model), len(placed.said)
    flagged = float(placed.said.mean()) if rows and model.fitted.classes == 2 else None
    if shares is None or not rows:
        return Stability(rows=rows, flagged=flagged)
    shifts = {name: Shift(b, b.count(placed.columns[name])) for name, b in shares.columns.items()}
    score, each = Shift(shares.score, shares.score.count(placed.score)), level / (len(shifts) + 1)
    psi = {name: shift.psi for name, shift in shifts.items()}
    shifted = [
        name for name, shift in shifts.items() if name != sliced and shift.exceeds(LEAST_PSI, each)
    ]
    return Stability(
        rows=rows,
        flagged=flagged,
        psi=psi,
        score_psi=score.psi,
        shifted=sorted(shifted, key=lambda name: -psi[name]),
        score_shifted=score.exceeds(LEAST_PSI, each),
    )


def _band_shares(bands: Bands, places: Places, names: Sequence[str]) -> list[BandShare]:
    """Those with any row. So a score needs no name for its last band, of missing values."""
    trained, new = (each.tolist() for each in Shift(bands, bands.count(places)).shares())
    return [BandShare(*each) for each in zip(names, trained, new, strict=False) if any(each[1:])]


def _score_band_names(model: Predictor, shares: Shares) -> Sequence[str]:
    if isinstance(model.form, RiskCard) and model.form.tiers:
        return [f"tier {number}" for number in range(1, len(model.form.tiers) + 2)]
    return shares.score.names() if has_one_score(model.fitted) else model.training.classes.names
