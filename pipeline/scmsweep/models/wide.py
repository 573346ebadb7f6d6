"""What a model of a two-valued table says of its columns: only its own, and their equivalents."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from scmlearn.data.bits import BitRows
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.forms import Form
from scmlearn.learners.wide.equivalents import Alike, alike_columns
from scmlearn.search.problem import Problem
from scmlearn.splits import AnySplit
from scmsweep.errors import InputError
from scmsweep.reading import is_sequence
from scmsweep.storage.folder import Location, save_file
from scmsweep.storage.provenance import Provenance
from scmsweep.text.escaping import for_csv
from scmsweep.text.phrases import quoted

_HEADER = ("column", "equivalent", "relation")
_FASTA_SUFFIXES = (".fasta", ".fa", ".fna", ".fas")


def with_own_columns(run: Provenance, preprocessing: Preprocessing, problem: Problem) -> Provenance:
    """With one model's preprocessing, and a schema that lists the packed columns that it uses."""
    schema, raw = run.input, problem.raw
    if isinstance(raw, BitRows):
        own = {
            "features": dict.fromkeys(preprocessing.names, "numeric"),
            "positions": {name: raw.columns.index(name) for name in preprocessing.names},
        }
        schema = schema.model_copy(update=own)
    return run.model_copy(update={"input": schema, "preprocessing": preprocessing})


def equivalents_of(form: Form, split: AnySplit, run: Provenance, problem: Problem) -> list[Alike]:
    """For each column that the form asks about, on the rows that it was trained on."""
    # `data.packed` is set, to either value, only for a table of 0s and 1s that may be packed.
    if run.config["data"].get("packed") is None:
        return []
    return alike_columns(form, problem.raw.take(problem.parts(split).training))


def save_equivalents(found: Sequence[Alike], path: Location) -> int:
    """Write them all, as FASTA if the file's name says so, and return how many there are."""
    if Path(path).suffix.lower() in _FASTA_SUFFIXES:
        save_file(path, "".join(_as_fasta(found, path)).encode(), mark=b">column1")
    else:
        save_file(path, _as_csv(found).encode(), mark=",".join(_HEADER).encode())
    return sum(len(alike.others) for alike in found)


def _as_fasta(found: Sequence[Alike], path: Location) -> Iterator[str]:
    """Each of the model's columns, and then its equivalents."""
    for number, alike in enumerate(found, start=1):
        records = [(f"column{number} in the model", alike.column)]
        for place, (name, opposite) in enumerate(alike.named(alike.others), start=1):
            relation = "opposite to" if opposite else "same as"
            records.append((f"column{number}_{place} {relation} column{number}", name))
        for title, name in records:
            if not is_sequence(name):
                raise InputError(
                    f"{path} cannot be FASTA, since the name {quoted(name)} is no sequence of DNA. "
                    "Give a name that ends in .csv."
                )
            yield f">{title}\n{name}\n"


def _as_csv(found: Sequence[Alike]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_HEADER)
    for alike in found:
        writer.writerows(
            (for_csv(alike.column), for_csv(name), "opposite" if opposite else "same")
            for name, opposite in alike.named(alike.others)
        )
    return text.getvalue()
