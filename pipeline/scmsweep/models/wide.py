"""What a model of a two-valued table says of its columns: only its own, and their equivalents."""

import csv
import io
from collections.abc import Sequence

from scmlearn.data.bits import BitRows
from scmlearn.learners.wide.equivalents import Alike, alike_columns
from scmlearn.search.fitted import Fitted
from scmlearn.search.problem import Problem
from scmsweep.models.model_file import ModelFile
from scmsweep.storage.folder import Location, save_file
from scmsweep.text.escaping import for_csv

_HEADER = ("column", "equivalent", "relation")


def with_own_columns(file: ModelFile, fitted: Fitted, problem: Problem) -> ModelFile:
    """The file with its equivalents, and with a schema that lists the packed columns in use."""
    training, raw = file.training, problem.raw
    if isinstance(raw, BitRows):
        names = fitted.preprocessing.names
        own = {
            "features": dict.fromkeys(names, "numeric"),
            "positions": {name: raw.columns.index(name) for name in names},
        }
        training = training.model_copy(update={"input": training.input.model_copy(update=own)})
    equivalent = tuple(alike.listed() for alike in all_equivalents(file, fitted, problem))
    return file.model_copy(update={"training": training, "equivalent": equivalent})


def all_equivalents(file: ModelFile, fitted: Fitted, problem: Problem) -> list[Alike]:
    """For each column that the model asks about, on the rows that it was trained on."""
    # `data.packed` is set, to either value, only for a table of 0s and 1s that may be packed.
    if file.training.config["data"].get("packed") is None:
        return []
    form = fitted.classifier.form(fitted.preprocessing)
    return alike_columns(form, problem.trained_on(file.half))


def save_equivalents(found: Sequence[Alike], path: Location) -> int:
    """Write them all as CSV, and return how many there are."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_HEADER)
    for alike in found:
        writer.writerows(
            (for_csv(alike.column), for_csv(name), "opposite" if opposite else "same")
            for name, opposite in alike.named(alike.others)
        )
    save_file(path, text.getvalue().encode(), mark=",".join(_HEADER).encode())
    return sum(len(alike.others) for alike in found)
