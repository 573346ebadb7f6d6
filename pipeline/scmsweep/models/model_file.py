"""The model file: plain JSON that holds all that predicting and verifying need."""

import math
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.certificates.budget import Budget
from scmlearn.certificates.promise import basis_of
from scmlearn.learners import LEARNERS
from scmlearn.learners.protocol import AnyLearner, Row
from scmlearn.learners.wide.equivalents import Equivalents
from scmlearn.search.fitted import Fitted
from scmlearn.search.problem import Problem
from scmlearn.search.table import ERROR_COLUMNS, parameter_columns
from scmsweep.configuration.checking import checked, unknown
from scmsweep.errors import InputError
from scmsweep.models.seen import Seen
from scmsweep.storage.documents import load_document
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance

MOST_BYTES = 256 * 2**20


class Certificate(Record):
    """The bound on all m rows, null if the model is not certified, and what it is computed from."""

    bound: float | None = Field(ge=0, le=1)
    share: float | None = None  # its learner's share of δ. Format version 1 lacks it.
    nats: float = Field(ge=0)
    m: int = Field(ge=1)
    d: int = Field(ge=0)
    k: int = Field(ge=0)
    # These three are null with more than two classes.
    m_positives: int | None = Field(ge=0)
    d_positives: int | None = Field(ge=0)
    k_positives: int | None = Field(ge=0)


class HalfCertificate(Record):
    """The bound from a half: trained on m rows, with k errors on the n that were held out."""

    bound: float | None = Field(ge=0, le=1)
    m: int = Field(ge=1)
    n: int = Field(ge=0)
    k: int = Field(ge=0)
    m_positives: int | None = Field(ge=0)
    n_positives: int | None = Field(ge=0)
    goal_bound: float | None = Field(None, ge=0)  # a goal's model has this instead of `bound`
    rank: int  # among its learner's candidates on that half
    search_version: int
    class_codes: tuple[int, ...]  # the run's code of each of the classifier's own classes


class ModelFile(Record):
    learner: str
    cell: int | None  # for a classifier of all m rows
    half: int | None = None  # these two for one of a half
    weight: float | None = Field(None, gt=0, le=1)
    parameters: dict[str, int | float | str]  # p = ∞ is "inf"
    certificate: Certificate | HalfCertificate
    errors: dict[str, int | None]  # the table's train_…, valid_… and test_… counts
    classifier: dict[str, Any]
    equivalent: tuple[Equivalents, ...] = ()  # for each column in use, if the table is two-valued
    training: Provenance  # with the classifier's own preprocessing
    seen: Seen | None = None  # format version 1 lacks it

    @classmethod
    def describing(
        cls,
        learner: AnyLearner,
        row: Row,
        fitted: Fitted,
        run: Provenance,
        problem: Problem,
    ) -> Self:
        """From the classifier's row of the table, or of the halves' table."""
        parts = ("train", "test") if row.get("half") is None else ("train", "valid", "test")
        parameters = {name: row.get(name) for name in parameter_columns(learner)}
        return cls(
            learner=learner.name,
            cell=row.get("cell"),
            half=row.get("half"),
            weight=row.get("weight"),
            parameters={
                n: "inf" if v == math.inf else v for n, v in parameters.items() if v is not None
            },
            certificate=_certificate(row, fitted, run),
            errors={n: row.get(n) for n in (f"{p}_{c}" for p in parts for c in ERROR_COLUMNS)},
            classifier=fitted.classifier.model_dump(mode="json", exclude_none=True),
            training=run.model_copy(update={"preprocessing": fitted.preprocessing}),
            seen=Seen.in_training(problem, columns_used(fitted)),
        )

    @property
    def goal_bound(self) -> float | None:
        """Not None only for a model that was chosen for the run's goal."""
        return getattr(self.certificate, "goal_bound", None)

    def promise(self) -> str:
        run = self.training
        if run.terms.goal is None or self.goal_bound is None:
            return run.promise.on_error(self.certificate.bound)
        counts = run.counts["train"].by_class
        return run.promise.on_goal(run.terms.goal, self.goal_bound, run.class_names, counts)

    def basis(self) -> list[str]:
        """Which kind of certificate it has, in words."""
        figures = self.certificate.model_dump() | self.errors
        place = {
            "half": self.half,
            "weight": self.weight,
            "valid_rows": figures.get("n"),
            "valid_positives": figures.get("n_positives"),
        }
        return basis_of(figures | place, self.training.terms)

    def fitted(self) -> Fitted:
        if self.learner not in LEARNERS:
            raise InputError(unknown("learner", self.learner, LEARNERS))
        learner, classes = LEARNERS[self.learner], len(self.training.classes.names)
        if isinstance(self.certificate, Certificate):
            classifier = checked(learner.classifier_type, self.classifier, "classifier")
            return Fitted.on_all_rows(classifier, self.training.preprocessing, classes)
        classifier = checked(learner.proposed_type(), self.classifier, "classifier")
        return Fitted(
            classifier, self.training.preprocessing, self.certificate.class_codes, classes
        )


def columns_used(fitted: Fitted) -> tuple[str, ...]:
    """The features that its predictions depend on, in the training table's order."""
    form, names = fitted.classifier.form(fitted.preprocessing), fitted.preprocessing.names
    return tuple(names if form is None else filter(form.columns.__contains__, names))


def _certificate(row: Row, fitted: Fitted, run: Provenance) -> Certificate | HalfCertificate:
    if row.get("half") is None:
        inputs = {name: row.get(name) for name in Certificate.model_fields}
        share = float(Budget(run.terms).on_all_rows.fraction)
        return Certificate.model_validate(inputs | {"bound": row["certificate"], "share": share})
    return HalfCertificate(
        bound=row["certificate"],
        m=row["m"],
        n=row["valid_rows"],
        k=row["valid_errors"],
        m_positives=row.get("m_positives"),
        n_positives=row.get("valid_positives"),
        goal_bound=row.get("goal_bound"),
        rank=row["rank"],
        search_version=row["search_version"],
        class_codes=fitted.codes,
    )


def read_model_file(path: Location) -> tuple[ModelFile, Fitted, bool]:
    """The file, its classifier, and whether the two match the checksum."""
    try:
        with Path(path).expanduser().open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{path}: the model file cannot be read: {error.strerror}. "
            "`scmsweep select RUN --model OUT.json` writes one."
        ) from error
    if len(content) > MOST_BYTES:
        raise InputError(f"{path}: a model file may have at most 256 MiB.")
    if content and not content.lstrip().startswith((b"{", b"[")):
        raise InputError(f"{path}, line 1: this is no model file. Give the model, then the table.")
    document, intact = load_document(content, str(path))
    try:
        file = checked(ModelFile, document, "")
        return file, file.fitted(), intact
    except InputError as error:
        raise damaged(path, str(error)) from None


def damaged(path: Location, cause: str) -> InputError:
    return InputError(f"{path} is not a whole model file: {cause} Save it again from its run.")
