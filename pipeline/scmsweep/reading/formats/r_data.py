"""R's .rds and .RData files of one data frame, through rdata, which runs nothing in them."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scmsweep.errors import InputError
from scmsweep.reading.formats.damage import damage_explained
from scmsweep.reading.formats.frames import open_frame
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.table import Chunk, Origin, Table
from scmsweep.text.phrases import listed_names, setting

_UNITS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}


def open_r_data(path: Path, name: str, options: ReadOptions) -> Table:
    from rdata import conversion, parser

    # Without a constructor, the library would give a date as a plain number.
    constructors: Any = {
        **conversion.DEFAULT_CLASS_MAP,
        "factor": _factor,
        "ordered": _factor,
        "Date": lambda days, about: _moments(_floats(days) * _UNITS["days"]),
        "POSIXct": lambda seconds, about: _moments(_floats(seconds)),
        "difftime": lambda counts, about: (
            pd.to_timedelta(_floats(counts) * _UNITS[about["units"][0]], unit="s").array
        ),
    }
    with damage_explained(name, "R file"), warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        content = path.read_bytes()
        parsed = parser.parse_data(content, extension=".rda" if content[:2] == b"RD" else ".rds")
        found = conversion.convert(parsed, constructors, default_encoding=options.encoding)
    if any("decod" in str(complaint.message) for complaint in complaints):
        raise InputError(
            f"{name}: the file's text cannot be decoded. Name its encoding, as in "
            f"{setting('encoding', 'latin-1')}."
        )
    table = open_frame(_only_frame(found, name), options, name)
    chunks = (Chunk(chunk.columns, chunk.lines + 1) for chunk in table.chunks)
    return replace(table, origin=Origin(name, "row"), format="r", description="R", chunks=chunks)


def _only_frame(found: object, name: str) -> pd.DataFrame:
    objects = found if isinstance(found, dict) else {"": found}
    frames = {str(key): each for key, each in objects.items() if isinstance(each, pd.DataFrame)}
    if len(frames) != 1:
        held = f"the data frames {listed_names(list(frames))}" if frames else "no data frame"
        raise InputError(f"{name}: the R file holds {held}. Save just one, with saveRDS.")
    return frames.popitem()[1]


def _factor(codes: Any, about: Any) -> Any:
    levels = np.array([None, *np.ma.asarray(about["levels"]).tolist()], object)
    return pd.Categorical(levels[np.ma.filled(codes, 0)])


def _floats(values: Any) -> Any:
    return np.ma.filled(np.ma.asarray(values, np.float64), np.nan)


def _moments(seconds: Any) -> Any:
    return seconds.astype("datetime64[s]")
