"""Check a model file against its training table: write the file again from the data, and compare.

So each of its fields is checked, but for those that `trust.py` names to the user.
"""

from dataclasses import dataclass
from typing import Any

from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import Budget
from scmlearn.learners.protocol import AnyLearner, Mismatch, Row
from scmlearn.search.audit import audit, audit_half, parameters_of_cell, require_same
from scmlearn.search.fitted import Fitted
from scmlearn.search.problem import Problem
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import merged
from scmsweep.errors import InputError
from scmsweep.models.model_file import HalfCertificate, ModelFile, damaged, read_model_file
from scmsweep.models.outcomes import labels_hint
from scmsweep.models.trust import LAYOUT, taken_on_trust
from scmsweep.models.wide import with_own_columns
from scmsweep.reading import Source, class_key, feature_lines
from scmsweep.storage.folder import Location
from scmsweep.storage.provenance import Provenance
from scmsweep.sweeping.preparation import Prepared, prepare_rows

TOLERANCE = 1e-9  # between the compiled bounds and the plain ones


@dataclass(frozen=True)
class Verification:
    """The fields are the keys of `verify --json`."""

    verified: bool
    difference: str | None
    certificate: float | None
    promise: str | None
    checked: list[str]
    trusted: list[str]


def verify(model: Location, data: Source, labels: str | None = None) -> Verification:
    """`labels` is the file of labels, if training had one."""
    file, fitted, intact = read_model_file(model)
    try:
        config = Config.from_settings(merged(file.training.config, {"data": {"labels": labels}}))
        learner = config.learner(file.learner)
    except InputError as error:
        raise damaged(model, str(error)) from None
    if _is_matrix_in_a_file(file.training, data, config):
        from_rows = config.protocol.columns_from_rows
        config = config.with_data(features_in_rows=True, columns_from_rows=from_rows)
    try:
        prepared = prepare_rows(config, data)
    except InputError as error:
        raise InputError(
            f"the table cannot be read with training's settings: {error}"
            + labels_hint(file.training.input, labels)
        ) from None
    checked: list[str] = []
    trusted = taken_on_trust(file, config, prepared.provenance)
    try:
        checked += _check_table(file.training, prepared)
        checked += _check_model(file, fitted, learner, prepared)
        if not intact:
            raise Mismatch("the model file has changed since it was written: its checksum fails")
    except Mismatch as difference:
        cause = "" if checked else _likely_cause(file.training, prepared)
        return Verification(False, f"{difference}{cause}", None, None, checked, trusted)
    return Verification(True, None, file.certificate.bound, file.promise(), checked, trusted)


def _is_matrix_in_a_file(training: Provenance, data: Source, config: Config) -> bool:
    """Whether training had a matrix from Python, which is now text with its features in rows."""
    if not training.input.packed_columns or training.input.separator is not None:
        return False
    lines = feature_lines(data, config.data)
    return lines is not None and config.data.label not in (lines.corner, *lines.cases)


def _likely_cause(training: Provenance, prepared: Prepared) -> str:
    """Why a model of version 0.1.0 may disagree with its own training file."""
    if training.input.corrected or not prepared.corrections:
        return ""
    corrections = "; ".join(prepared.corrections[:3])
    return f". Likely cause: this version reads the file differently ({corrections})"


def _check_table(training: Provenance, prepared: Prepared) -> list[str]:
    """Raise Mismatch at the first difference, or else say what agrees."""
    claimed, found = training.model_dump(), prepared.provenance.model_dump()
    if claimed["fingerprint"].pop("test_sha256") is not None:
        del claimed["counts"]["test"], found["counts"]["test"]
    del found["fingerprint"]["test_sha256"]
    rows = counted(found["fingerprint"]["rows"], "row")
    if training.input.packed_columns:  # the model lists its own, which `_check_model` compares
        turned = found["input"]["features_in_rows"]
        claimed["input"] |= {"features": {}, "positions": {}, "features_in_rows": turned}
    if list(claimed["input"]["features"].items()) != list(found["input"]["features"].items()):
        raise Mismatch("this is not the training table: its features, or their order, differ")
    if claimed["fingerprint"] != found["fingerprint"]:
        raise Mismatch(
            f"this is not the training table: the fingerprint of its {rows} differs from that of "
            f"the {claimed['fingerprint']['rows']:,} in training, so some value, label or order "
            "does"
        )
    for side in (claimed, found):
        side["label_values"] = [class_key(str(value)) for value in side["label_values"]]
        for key in LAYOUT[training.input.separator == prepared.provenance.input.separator]:
            del side["input"][key]
    for key in ("input", "classes", "label_values", "counts", "terms"):
        require_same(key, claimed[key], found[key])
    shares = Budget(prepared.problem.terms).shares(prepared.config.sweep.learners)
    if (spent := sum(share.fraction for share in shares.values())) > 1:
        raise Mismatch(f"the run's shares of delta sum to {float(spent):g}, which is more than 1")
    return [
        f"the data's fingerprint, over {rows}, with how they are read, their classes and the split",
        f"the run's {counted(len(shares), 'share')} of delta, from its settings: at most 1 in all",
    ]


def _check_model(
    file: ModelFile, fitted: Fitted, learner: AnyLearner, prepared: Prepared
) -> list[str]:
    again = _on_half if isinstance(file.certificate, HalfCertificate) else _on_all_rows
    fitted, row, lines = again(file, fitted, learner, prepared.problem)
    claimed = _comparable(file, file)
    written = ModelFile.describing(learner, row, fitted, prepared.provenance, prepared.problem)
    found = _comparable(with_own_columns(written, fitted, prepared.problem), file)
    require_same("certificate", claimed.pop("certificate"), found.pop("certificate"), TOLERANCE)
    require_same("", claimed, found)
    if (bound := row.get("goal_bound")) is not None:
        return [*lines, f"the cut-off, placed again for the goal, and its bound of {bound:.6f}"]
    bound = row["certificate"]
    return lines if bound is None else [*lines, f"the certificate, {bound:.6f}"]


def _on_all_rows(
    file: ModelFile, claimed: Fitted, learner: AnyLearner, problem: Problem
) -> tuple[Fitted, Row, list[str]]:
    found = learner.preprocessing_of(claimed.classifier, problem.preprocessing).model_dump()
    require_same("preprocessing", claimed.preprocessing.model_dump(), found)
    sample = problem.sample()
    row = audit(learner, claimed.classifier, sample, problem.terms)
    row |= parameters_of_cell(learner, file.cell, claimed.classifier, sample)
    if not problem.terms.certified:
        row["certificate"] = None
    lines = [
        f"the preprocessing, fitted again on {counted(len(sample.reference), 'reference row')}",
        "the classifier, rebuilt from its compression set and message",
        f"the errors and the cost: m = {row['m']:,}, d = {row['d']:,}, k = {row['k']:,}, "
        f"nats = {row['nats']:.3f}",
    ]
    return claimed, row, lines


def _on_half(
    file: ModelFile, claimed: Fitted, learner: AnyLearner, problem: Problem
) -> tuple[Fitted, Row, list[str]]:
    assert isinstance(file.certificate, HalfCertificate)
    if (version := file.certificate.search_version) != learner.search_version:
        raise Mismatch(f"this scmsweep lacks version {version} of the search of {learner.name}")
    half = -1 if file.half is None else file.half
    fitted, row = audit_half(learner, problem, half, file.certificate.rank)
    lines = [
        "the preprocessing, the classifier and its weight, trained again on the "
        f"{counted(row['m'], 'training row')} of half {half} alone",
        f"the errors, counted again: {row['valid_errors']:,} on the "
        f"{counted(row['valid_rows'], 'held-out row')}",
    ]
    return fitted, row, lines


def _comparable(file: ModelFile, claimed: ModelFile) -> dict[str, Any]:
    """The fields that `_check_table` has not seen, less those that the claimed file cannot have."""
    fields = file.model_dump(exclude={"training"})
    fields["classifier"] = file.fitted().classifier.model_dump()
    fields["preprocessing"] = file.training.preprocessing.model_dump()
    fields["input"] = file.training.input.model_dump(include={"features", "positions"})
    if getattr(claimed.certificate, "share", 0) is None and not claimed.training.terms.halves:
        del fields["certificate"]["share"]
    if claimed.seen is None and not claimed.training.input.corrected:
        del fields["seen"]
    if claimed.training.fingerprint.test_sha256 is not None:
        fields["errors"] = {n: v for n, v in file.errors.items() if not n.startswith("test_")}
    return fields
