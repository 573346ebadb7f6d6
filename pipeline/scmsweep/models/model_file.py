"""The model file: a form, its claims and how its columns are read, as plain JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from scmlearn.basics.record import Record
from scmlearn.claims import AnyClaim, claim_figures
from scmlearn.claims.promise import Promise
from scmlearn.data.preprocessing import Preprocessing
from scmlearn.fitted import Fitted
from scmlearn.forms import AnyForm, Form
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.learners.wide.equivalents import Equivalents
from scmlearn.search.band_counts import band_counts
from scmlearn.search.held_out import Certified
from scmlearn.search.problem import Problem
from scmlearn.search.table import ERROR_COLUMNS, parameter_columns
from scmlearn.search.winners import Decoded, FromCell, FromHalf
from scmlearn.splits import AnySplit
from scmsweep import __version__
from scmsweep.configuration.checking import checked
from scmsweep.configuration.outside import provisos
from scmsweep.errors import InputError
from scmsweep.models.legend import legend_of
from scmsweep.models.seen import Seen
from scmsweep.models.wide import equivalents_of, with_own_columns
from scmsweep.storage.documents import load_document
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance

MOST_BYTES = 256 * 2**20
CARD = "card"  # in place of a learner's name
_ERRORS = [f"{part}_{count}" for part in ("train", "valid", "test") for count in ERROR_COLUMNS]


class FromCard(Record):
    """A card that a person wrote or edited."""

    kind: Literal["card"] = "card"
    card: dict[str, Any]  # the keys of its file
    sha256: str


class ModelFile(Record):
    # Where it came from. Only `verify` looks the learner up.
    learner: str
    package_version: str
    origin: FromCell | FromHalf | FromCard = Field(discriminator="kind")
    parameters: dict[str, int | float | str]  # p = ∞ is "inf"

    form: AnyForm
    class_codes: tuple[int, ...]  # the run's code of each of the form's own classes
    claims: tuple[AnyClaim, ...]  # none, if it is not certified
    split: AnySplit
    trained_on: int = Field(ge=0)  # rows
    errors: dict[str, int | None]  # the table's train_…, valid_… and test_… counts

    equivalent: tuple[Equivalents, ...] = ()  # for each column in use, if the table is two-valued
    training: Provenance  # with the form's own preprocessing
    seen: Seen | None = None  # None if the run's format did not record it
    # Of a table of points: each band's rows of each class, among all but the test rows.
    band_counts: tuple[tuple[int, ...], ...] = ()

    @model_validator(mode="after")
    def _codes_are_classes(self) -> Self:
        codes, classes = self.class_codes, range(len(self.training.classes.names))
        if not 2 <= len(set(codes).intersection(classes)) == len(codes):
            raise ValueError("class_codes must be two or more of the classes, each once")
        return self

    @model_validator(mode="after")
    def _has_seen_its_columns(self) -> Self:
        if self.seen is not None:
            used, features = self.form.columns, self.training.preprocessing.features
            self.seen.require_columns([feature for feature in features if feature.name in used])
        return self

    @classmethod
    def describing(
        cls, learner: AnyLearner, row: Row, decoded: Decoded, run: Provenance, problem: Problem
    ) -> Self:
        """From the classifier's row of the table, or of the halves' table."""
        values = {name: row.get(name) for name in parameter_columns(learner)}
        source = {
            "learner": learner.name,
            "package_version": __version__,
            "origin": decoded.origin,
            "parameters": {
                n: "inf" if v == math.inf else v for n, v in values.items() if v is not None
            },
        }
        return cls.of(source, decoded.certified, decoded.candidate.preprocessing, run, problem)

    @classmethod
    def of(
        cls,
        source: Mapping[str, Any],
        certified: Certified,
        preprocessing: Preprocessing,
        run: Provenance,
        problem: Problem,
    ) -> Self:
        """`source` has the fields that say where it came from."""
        form = certified.fitted.form
        alike = equivalents_of(form, certified.split, run, problem)
        return cls(
            **source,
            form=form,
            class_codes=certified.fitted.codes,
            claims=certified.claims,
            split=certified.split,
            trained_on=certified.counts["m"],
            errors={name: certified.counts.get(name) for name in _ERRORS},
            equivalent=tuple(each.listed() for each in alike),
            training=with_own_columns(run, preprocessing, problem),
            seen=Seen.in_training(problem, columns_used(form, preprocessing), certified.fitted),
            band_counts=band_counts(form, problem, legend_of(run, form.columns)),
        )

    @property
    def source(self) -> dict[str, Any]:
        names = ("learner", "package_version", "origin", "parameters")
        return {name: getattr(self, name) for name in names}

    @cached_property
    def fitted(self) -> Fitted:
        return Fitted(self.form, self.class_codes, len(self.training.classes.names))

    @property
    def promise(self) -> Promise:
        return Promise(self.claims, self.training.wording, self.provisos)

    @property
    def provisos(self) -> list[str]:
        """What its claims take on the word of a learner from outside the package."""
        return provisos(self.training.config, self.learner) if self.claims else []

    @property
    def certificate(self) -> float | None:
        """The bound on the error, if that is among its claims."""
        bound: float | None = claim_figures(self.claims).get("certificate")
        return bound

    @property
    def rows_held(self) -> int:
        """Of the user's data. A compression set may have some that the form does not need."""
        stored = self.origin.classifier if isinstance(self.origin, FromCell) else {}
        return max(self.form.rows_held, len(stored.get("compression", ())))

    def basis(self) -> list[str]:
        """What its claims rest on, and what they spend of δ."""
        return [*self.promise.evidence(self.trained_on), *self.promise.cost()]


def columns_used(form: Form, preprocessing: Preprocessing) -> tuple[str, ...]:
    """The features that its predictions depend on, in the training table's order."""
    return tuple(filter(form.columns.__contains__, preprocessing.names))


@dataclass(frozen=True)
class StoredModel:
    path: Location
    file: ModelFile
    intact: bool = True  # whether it matches its checksum
    places: Mapping[str, str] = field(default_factory=dict)  # where a card names each column


def content_of(path: Location) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{path}: the model file cannot be read: {error.strerror}. "
            "Give a run's folder, a card, or a file that `select RUN --model OUT.json` wrote."
        ) from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: a model file may have at most 256 MiB.")
    return content


def read_model_file(content: bytes, path: Location) -> StoredModel:
    if content and not content.lstrip().startswith((b"{", b"[")):
        raise InputError(f"{path}, line 1: this is no model file. Give the model, then the table.")
    document, intact = load_document(content, str(path))
    try:
        return StoredModel(path, checked(ModelFile, document, ""), intact)
    except InputError as error:
        raise damaged(path, str(error)) from None


def damaged(path: Location, cause: str) -> InputError:
    return InputError(f"{path} is not a whole model file: {cause} Save it again from its run.")
