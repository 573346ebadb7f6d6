"""Check a model file against its training table: write the file again from the data, and compare.

First the model is recounted, with no learner. Then a half's model is trained again, and one of all
m rows is rebuilt. So each field is checked, but for those that `trust.py` names to the user.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scmlearn.basics.wording import counted
from scmlearn.certificates.budget import Budget
from scmlearn.checking.differences import require_same
from scmlearn.checking.rebuilding import rebuild
from scmlearn.checking.recounting import recount
from scmlearn.checking.retraining import retrain
from scmlearn.learners.protocol import Mismatch
from scmlearn.search.winners import FromCell, FromHalf
from scmsweep.configuration.checking import checked as validated
from scmsweep.configuration.config import Config
from scmsweep.configuration.settings import merged
from scmsweep.errors import InputError
from scmsweep.models.cards.verifying import check_card
from scmsweep.models.model_file import FromCard, ModelFile, StoredModel, damaged
from scmsweep.models.predictor import Predictor
from scmsweep.models.trust import LAYOUT, taken_on_trust
from scmsweep.models.validation.outcomes import labels_hint
from scmsweep.reading import Source, class_key, feature_lines, likely_cause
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
    retrained: bool | None  # None where there is nothing to retrain
    checked: list[str]
    trusted: list[str]


def verify(
    stored: StoredModel,
    data: Source,
    labels: str | None = None,
    recount_only: bool = False,
    learners: Sequence[str] = (),
) -> Verification:
    """`labels` is the file of labels, if training had one.

    `learners` names, as module:Class, the code of a learner from outside the package.
    """
    model = Predictor.of(replace(stored, intact=True))  # its checksum is the last thing checked
    file = model.file
    if isinstance(origin := file.origin, FromCard):
        return _verify_card(stored, origin, data, labels)
    try:
        config = Config.from_settings(merged(file.training.config, {"data": {"labels": labels}}))
        config.learner(file.learner)
    except InputError as error:
        raise damaged(stored.path, str(error)) from None
    config = config.with_code(learners)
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
    trusted = taken_on_trust(file, config, prepared.provenance, recount_only)
    retrained = None
    try:
        checked += _check_table(file.training, prepared)
        if isinstance(origin, FromCell):
            _require_code(file, config)
            checked += _rebuild(file, origin, prepared)
        else:
            retrained = False
            checked += _recount(file, origin, prepared)
            if not recount_only:
                _require_code(file, config, ". --recount-only checks the rest")
                checked += _retrain(file, origin, prepared)
                retrained = True
        checked += _check_reading(model, data, prepared)
        _require_intact(stored)
    except Mismatch as difference:
        cause = "" if checked else likely_cause(file.training.input, prepared.corrections)
        return Verification(False, f"{difference}{cause}", None, None, retrained, checked, trusted)
    # An old file does not say whether rows lacked a label, and this table does.
    promise = str(replace(file.promise, words=prepared.provenance.wording))
    return Verification(True, None, file.certificate, promise, retrained, checked, trusted)


def _verify_card(
    stored: StoredModel, origin: FromCard, data: Source, labels: str | None
) -> Verification:
    file = stored.file
    if not file.claims:
        why = "a card promises nothing, so nothing can be checked until `scmsweep certify` has run"
        return Verification(False, why, None, None, None, [], [])
    try:
        checked, trusted = check_card(file, origin, data, labels, TOLERANCE)
        _require_intact(stored)
    except Mismatch as difference:
        return Verification(False, str(difference), None, None, None, [], [])
    return Verification(True, None, file.certificate, str(file.promise), None, checked, trusted)


def _require_intact(stored: StoredModel) -> None:
    if not stored.intact:
        raise Mismatch("the model file has changed since it was written: its checksum fails")


def _require_code(file: ModelFile, config: Config, way_out: str = "") -> None:
    if (learner := config.outside.get(file.learner)) and learner.code is None:
        raise Mismatch(f"it cannot be trained again: {learner.why_absent()}{way_out}")


def _is_matrix_in_a_file(training: Provenance, data: Source, config: Config) -> bool:
    """Whether training had a matrix from Python, which is now text with its features in rows."""
    if not training.input.packed_columns or training.input.separator is not None:
        return False
    lines = feature_lines(data, config.data)
    return lines is not None and config.data.label not in (lines.corner, *lines.cases)


def _check_table(training: Provenance, prepared: Prepared) -> list[str]:
    """Raise Mismatch at the first difference, or else say what agrees."""
    claimed, found = training.model_dump(), prepared.provenance.model_dump()
    if claimed["fingerprint"].pop("test_sha256") is not None:
        if prepared.provenance.counts["test"].total:
            raise Mismatch("the model names a test table, but its settings draw the test rows")
        del claimed["counts"]["test"], found["counts"]["test"]
    del found["fingerprint"]["test_sha256"]
    rows = counted(found["fingerprint"]["rows"], "row")
    if training.input.packed_columns:  # the model lists its own, which `_comparable` keeps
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
    own, theirs = training.input, prepared.provenance.input
    if sorted(own.columns) == sorted(theirs.columns):
        require_same("input.columns", own.columns, theirs.columns)
    if training.unlabelled is not None and own.separator == theirs.separator is not None:
        require_same("unlabelled", training.unlabelled, found["unlabelled"])
    for side in (claimed, found):
        # Labels that are numbers in a text file may be text in a DataFrame or a typed file.
        spelt = (
            repr if own.separator == theirs.separator is not None else lambda v: class_key(str(v))
        )
        side["label_values"] = list(map(spelt, side["label_values"]))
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


def _recount(file: ModelFile, origin: FromHalf, prepared: Prepared) -> list[str]:
    problem, preprocessing = prepared.problem, file.training.preprocessing
    try:
        again = recount(file.fitted, file.learner, origin, problem)
        found = ModelFile.of(file.source, again, preprocessing, prepared.provenance, problem)
    except (LookupError, ValueError) as error:
        raise Mismatch(f"its form does not fit the table ({error})") from error
    _require_same_model(file, found)
    return [
        f"the split, and the errors on its {counted(again.counts['valid_rows'], 'held-out row')}: "
        f"{again.counts['valid_errors']:,}",
        *_claims_checked(file),
    ]


def _retrain(file: ModelFile, origin: FromHalf, prepared: Prepared) -> list[str]:
    learner, problem = prepared.config.learner(file.learner), prepared.problem
    again, row = retrain(learner, origin, file.form, problem)
    found = ModelFile.describing(learner, row, again, prepared.provenance, problem)
    _require_same_model(file, found)
    return [
        f"the model and its weight, trained again by version {origin.search_version} of its "
        f"search on the {counted(row['m'], 'training row')} of half {origin.half} alone"
    ]


def _rebuild(file: ModelFile, origin: FromCell, prepared: Prepared) -> list[str]:
    learner, problem = prepared.config.learner(file.learner), prepared.problem
    claimed = validated(learner.classifier_type, origin.classifier, "origin.classifier")
    fitted = learner.preprocessing_of(claimed, problem.preprocessing)
    require_same("preprocessing", file.training.preprocessing.model_dump(), fitted.model_dump())
    again, row = rebuild(learner, claimed, origin.cell, problem)
    again = replace(again, origin=origin)  # an old file may lack fields that have defaults
    found = ModelFile.describing(learner, row, again, prepared.provenance, problem)
    _require_same_model(file, found)
    reference = counted(len(problem.sample().reference), "reference row")
    return [
        f"the preprocessing, fitted again on {reference}",
        "the model, rebuilt from its compression set and message",
        f"the errors and the cost: m = {row['m']:,}, d = {row['d']:,}, k = {row['k']:,}, "
        f"nats = {row['nats']:.3f}",
        *_claims_checked(file),
    ]


def _check_reading(model: Predictor, data: Source, prepared: Prepared) -> list[str]:
    """The claims were counted on the rows as training reads them, and `predict` must agree."""
    problem = prepared.problem
    try:
        batches = model.read(data, prepared.config.data, labelled=True)
        said = np.concatenate([model.predict(raw) for _, raw in batches])
    except InputError as error:
        raise Mismatch(f"predict cannot read the table: {str(error).rstrip('.')}") from None
    require_same("the number of rows", len(said), prepared.provenance.fingerprint.rows)
    if differing := np.count_nonzero(said[prepared.labelled] != model.predict(problem.raw)):
        raise Mismatch(f"predict reads the table otherwise, in {counted(int(differing), 'row')}")
    return [
        "that predict, reading the table as the model says, gives the answers that were counted"
    ]


def _claims_checked(file: ModelFile) -> list[str]:
    return [f"the claim ({c.kind}): its counts, share of delta and bounds" for c in file.claims]


def _require_same_model(file: ModelFile, written: ModelFile) -> None:
    claimed, found = _comparable(file, file), _comparable(written, file)
    require_same("claims", claimed.pop("claims"), found.pop("claims"), TOLERANCE)
    require_same("", claimed, found)


def _comparable(file: ModelFile, claimed: ModelFile) -> dict[str, Any]:
    """The fields that `_check_table` has not seen, less those that the claimed file cannot have."""
    fields = file.model_dump(exclude={"training", "package_version"})
    fields["preprocessing"] = file.training.preprocessing.model_dump()
    fields["input"] = file.training.input.model_dump(include={"features", "positions"})
    if claimed.seen is None and not (
        claimed.training.input.corrected or claimed.training.terms.halves
    ):
        del fields["seen"]
    if claimed.seen and claimed.seen.shares is None and claimed.training.input.edition == 2:
        del fields["seen"]["shares"]
    if not claimed.band_counts and claimed.training.input.edition == 2:
        del fields["band_counts"]
    if claimed.training.fingerprint.test_sha256 is not None:
        fields["errors"] = {n: v for n, v in file.errors.items() if not n.startswith("test_")}
    return fields
