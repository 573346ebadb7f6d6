"""The model file: plain JSON that holds all that predicting and verifying need."""

from pathlib import Path
from typing import Any

from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.learners import LEARNERS
from scmlearn.learners.classifier import Classifier
from scmsweep.configuration.checking import checked, unknown
from scmsweep.errors import InputError
from scmsweep.storage.documents import load_document
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance

MOST_BYTES = 256 * 2**20


class Certificate(Record):
    """The bound, which is null if the model is not certified, and what it is computed from."""

    bound: float | None = Field(ge=0, le=1)
    nats: float = Field(ge=0)
    m: int = Field(ge=1)
    d: int = Field(ge=0)
    k: int = Field(ge=0)
    m_positives: int = Field(ge=0)
    d_positives: int = Field(ge=0)
    k_positives: int = Field(ge=0)


class ModelFile(Record):
    learner: str
    cell: int
    parameters: dict[str, int | float | str]  # p = ∞ is "inf"
    certificate: Certificate
    errors: dict[str, int | None]  # the table's train_… and test_… counts
    classifier: dict[str, Any]
    training: Provenance


def read_model_file(path: Location) -> tuple[ModelFile, Classifier, bool]:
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
        if file.learner not in LEARNERS:
            raise InputError(unknown("learner", file.learner, LEARNERS))
        classifier = checked(LEARNERS[file.learner].classifier_type, file.classifier, "classifier")
    except InputError as error:
        raise damaged(path, str(error)) from None
    return file, classifier, intact


def damaged(path: Location, cause: str) -> InputError:
    return InputError(f"{path} is not a whole model file: {cause} Export it again from its run.")
