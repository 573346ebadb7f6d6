"""What a run records of a learner from outside the package."""

import hashlib
import inspect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from scmlearn.basics.record import Record
from scmlearn.learners import LEARNERS, Learner, Needs, Traits
from scmlearn.learners.protocol import AnyLearner
from scmlearn.search.halves import HALF_COLUMNS
from scmlearn.search.table import COMMON_COLUMNS, parameter_columns
from scmsweep.configuration.checking import checked
from scmsweep.errors import InputError

COLUMN_TYPES = {"int": int, "float": float, "str": str}
# It is part of files' names.
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,39}$")]
_OTHER_TABLES = ("data", "sweep", "goal", "versions", "outside", "compare", "datasets")
_WINNERS_COLUMNS = ("score", "cv_errors", "selector", "dataset", "repeat", "bound", "winner")


class Description(Record):
    """All that is needed of the learner to read its run, and to recount its models."""

    name: Name
    source: str  # module:Class. It is only ever shown.
    code_sha256: str  # of its classes' text, so that shards of different code are never mixed
    version: int
    search_version: int = Field(ge=1, le=1000)
    section: Name
    axes: tuple[str, ...] = Field(min_length=1)  # of its grid
    columns: dict[str, Literal["int", "float", "str"]]
    traits: Traits
    needs: Needs

    @model_validator(mode="after")
    def _fits_beside_the_others(self) -> Self:
        if self.name in (*LEARNERS, "best", "majority"):
            raise ValueError(f'the name "{self.name}" is taken')
        if self.section in _OTHER_TABLES:
            raise ValueError(f'the section "{self.section}" is taken')
        if self.axes[-1] != "v":
            raise ValueError("the last axis of its grid must be v")
        for axis in set(self.axes) - {*self.columns, *COMMON_COLUMNS}:
            raise ValueError(f'its `columns` must give the type of the axis "{axis}"')
        ours = COMMON_COLUMNS | {
            n: t for each in LEARNERS.values() for n, t in each.columns.items()
        }
        for column, kind in self.columns.items():
            reserved = column in (*HALF_COLUMNS, *_WINNERS_COLUMNS) and column != "classifier"
            if reserved or ours.get(column, COLUMN_TYPES[kind]) is not COLUMN_TYPES[kind]:
                raise ValueError(f'the column "{column}" is taken')
        return self

    @property
    def proviso(self) -> str:
        return (
            f"{self.name} ({self.source}) is a learner from outside scmsweep. Its certificates "
            "hold if it reads only the rows that it is handed, and those on all the training rows "
            "only if its prior also sums to at most 1 and its counts are right. That is its "
            "author's word, and has not been checked."
        )


def described(code: type, settings: Mapping[str, Any]) -> Description:
    """Raise InputError unless the class is a whole learner."""
    source = f"{code.__module__}:{code.__qualname__}"
    if not issubclass(code, Learner):
        raise InputError(f"the learner {source} must be a subclass of scmlearn.learners.Learner.")
    wanted = ("name", "section", "settings_type", "classifier_type")
    if lacking := [*(n for n in wanted if not hasattr(code, n)), *sorted(code.__abstractmethods__)]:
        raise InputError(f"the learner {source} lacks {', '.join(lacking)}.")
    kinds: Any = code
    shared = {each.settings_type for each in LEARNERS.values() if each.section == code.section}
    if shared - {kinds.settings_type}:
        raise InputError(f'the learner {source}: the section "{code.section}" is taken.')
    learner = code(checked(kinds.settings_type, settings.get(code.section, {}), code.section))
    fields = {
        **{name: getattr(code, name) for name in ("name", "section", "version", "search_version")},
        "source": source,
        "code_sha256": _code_hash(learner),
        "axes": parameter_columns(learner),
        "columns": {name: getattr(kind, "__name__", kind) for name, kind in code.columns.items()},
        "traits": _under_the_compression_theorem(code.traits),
        "needs": learner.needs(),
    }
    try:
        return checked(Description, fields, "")
    except InputError as error:
        raise InputError(f"the learner {source}: {error}") from None


def _under_the_compression_theorem(traits: Traits) -> Traits:
    """No other theorem is taken on an author's word."""
    usual = Traits()
    own = traits.selection_bound in usual.bound_names
    bound = (traits if own else usual).selection_bound
    return replace(traits, bound_names=usual.bound_names, selection_bound=bound)


def _code_hash(learner: AnyLearner) -> str:
    """A class that was typed into a notebook has no text, and adds nothing."""
    digest = hashlib.sha256()
    for kind in (type(learner), learner.classifier_type, *learner.searches):
        if not kind.__module__.startswith("scmlearn."):
            with suppress(OSError, TypeError):
                digest.update(inspect.getsource(kind).encode())
    return digest.hexdigest()[:16]
