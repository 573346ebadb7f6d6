"""A command that asks for part of a comparison leaves the rest in the folder's tables."""

import numpy as np
import pandas as pd
import pyarrow as pa

from scmsweep.comparison.exports import EXPORTS, exported
from scmsweep.comparison.methods import BASELINE
from scmsweep.comparison.results import RESULTS, StoredResults
from scmsweep.storage.folder import Folder
from scmsweep.text.console import Console
from scmsweep.text.phrases import listed

EARLIER = "earlier-results.parquet"  # where the results wait while a command is unfinished
_KEYS = ["dataset", "train_rows", "repeat", "learner", "selector"]


def held_results(folder: Folder) -> StoredResults | None:
    return StoredResults.read(folder) or StoredResults.read(folder, EARLIER)


def set_results_aside(folder: Folder) -> None:
    """Results mark a comparison as complete, so none may stand while there is work to do."""
    if (stored := StoredResults.read(folder)) is not None:
        folder.write(EARLIER, stored.encoded())
    for name in (RESULTS, *EXPORTS):
        folder.delete(name)


def store_results(folder: Folder, new: StoredResults, console: Console) -> None:
    """Write the folder's tables: the new rows, and the earlier ones that they do not replace."""
    whole, earlier = new, held_results(folder)
    if earlier is not None:
        old_keys, new_keys = (_keys(each.table) for each in (earlier, new))
        kept = ~pd.MultiIndex.from_frame(old_keys).isin(pd.MultiIndex.from_frame(new_keys))
        if kept.any():
            both = [new.table, earlier.table.filter(kept)]
            table = pa.concat_tables(both, promote_options="permissive")
            order = _order(_keys(table), pd.concat([old_keys, new_keys]))
            whole = StoredResults(table.take(order), earlier.warnings | new.warnings)
            console.say(
                f"note: the tables in {folder.shown} also keep what this command did not ask for: "
                f"{_in_words(old_keys[kept], new_keys)}. To drop that, delete {RESULTS} there and "
                "run this again."
            )
    # The results come last, since they mark the comparison as complete.
    for name, content in (exported(whole.opened(folder)) | {RESULTS: whole.encoded()}).items():
        folder.write(name, content)
    folder.delete(EARLIER)


def _keys(table: pa.Table) -> pd.DataFrame:
    keys: pd.DataFrame = table.select(_KEYS).to_pandas()
    return keys


def _order(keys: pd.DataFrame, history: pd.DataFrame) -> list[int]:
    """As one command would have listed them. Names keep the order in which they first came."""
    places = keys.assign(baseline=keys["selector"] == BASELINE)
    for name in ("dataset", "learner", "selector"):
        places[name] = pd.Categorical(keys[name], history[name].unique()).codes
    return list(places.sort_values([*_KEYS[:3], "baseline", *_KEYS[3:]]).index)


def _in_words(kept: pd.DataFrame, asked: pd.DataFrame) -> str:
    def parts(keys: pd.DataFrame) -> dict[str, "pd.Series[str]"]:
        baseline = keys["selector"] == BASELINE
        return {
            "data set": keys["dataset"],
            "size": keys["train_rows"][keys["dataset"].isin(asked["dataset"])],
            "repeat": keys["repeat"],
            "selector": keys["selector"][~baseline],
            "baseline": keys["learner"][baseline],
        }

    words = [
        f"{kind}{'s' if len(others) > 1 else ''} {listed(list(map(str, others)))}"
        for (kind, values), new in zip(parts(kept).items(), parts(asked).values(), strict=True)
        if len(others := np.asarray(values[~values.isin(new)].unique()))
    ]
    return "; ".join(words) or f"{len(kept):,} earlier results"
