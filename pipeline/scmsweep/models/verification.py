"""Check a model file against its training table, trusting as little of the file as possible."""

from dataclasses import dataclass

from scmlearn.basics.wording import counted
from scmlearn.data.sample import Part
from scmlearn.learners.classifier import Classifier
from scmlearn.learners.protocol import Mismatch
from scmlearn.search.audit import audit, require_same
from scmlearn.search.table import ERROR_COLUMNS
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.models.model_file import ModelFile, damaged, read_model_file
from scmsweep.reading import Source
from scmsweep.reading.classes import class_key
from scmsweep.storage.folder import Location
from scmsweep.sweeping.preparation import Prepared, prepare_rows

TOLERANCE = 1e-9  # between the compiled bounds and the plain ones


@dataclass(frozen=True)
class Verification:
    """The fields are the keys of `verify --json`."""

    verified: bool
    difference: str | None
    certificate: float | None
    checked: list[str]
    trusted: list[str]


def verify(model: Location, data: Source) -> Verification:
    file, classifier, intact = read_model_file(model)
    try:
        config = Config.from_settings(file.training.config)
        config.learner(file.learner)
    except InputError as error:
        raise damaged(model, str(error)) from None
    try:
        prepared = prepare_rows(config, data)
    except InputError as error:
        raise InputError(f"the table cannot be read with training's settings: {error}") from None
    checked: list[str] = []
    trusted = [*_trusted(file, config), *(f"despite: {w}" for w in prepared.provenance.warnings)]
    try:
        _recompute(file, classifier, config, prepared, checked)
        if not intact:
            raise Mismatch("the model file has changed since it was written: its checksum fails")
    except Mismatch as difference:
        return Verification(False, str(difference), None, checked, trusted)
    return Verification(True, None, file.certificate.bound, checked, trusted)


def _recompute(
    file: ModelFile, classifier: Classifier, config: Config, prepared: Prepared, checked: list[str]
) -> None:
    """Raise Mismatch at the first difference. `checked` gets a line for each step that agrees."""
    claimed, found = file.training.model_dump(), prepared.provenance.model_dump()
    separate_test = claimed["fingerprint"].pop("test_sha256") is not None
    del found["fingerprint"]["test_sha256"]
    if separate_test:
        del claimed["counts"]["test"], found["counts"]["test"]
    if list(claimed["input"]["features"].items()) != list(found["input"]["features"].items()):
        raise Mismatch("this is not the training table: its features, or their order, differ")
    if claimed["fingerprint"] != found["fingerprint"]:
        raise Mismatch(
            f"this is not the training table: the fingerprint of its "
            f"{counted(found['fingerprint']['rows'], 'row')} differs from that of the "
            f"{claimed['fingerprint']['rows']:,} in training, so some value, label or order does"
        )
    checked.append(f"the data's fingerprint, over {counted(found['fingerprint']['rows'], 'row')}")
    for key in ("classes", "counts", "terms", "preprocessing"):
        require_same(key, claimed[key], found[key])
    values, names = (
        [class_key(str(value)) for value in side["label_values"]] for side in (claimed, found)
    )
    require_same("label_values", values, names)
    reference = counted(prepared.provenance.counts["reference"].total, "reference row")
    checked.append(f"the split, with {reference} drawn again and the preprocessing fitted again")

    problem = prepared.problem
    result = audit(config.learner(file.learner), classifier, problem.sample(), problem.terms)
    checked.append("the classifier, rebuilt from its compression set and message")
    for part in [Part.TRAIN] if separate_test else [Part.TRAIN, Part.TEST]:
        by_class, role = result.errors[part].tolist(), part.name.lower()
        for column, count in zip(ERROR_COLUMNS, [sum(by_class), *by_class], strict=True):
            expected = count if prepared.provenance.counts[role].total else None
            require_same(f"{role}_{column}", file.errors.get(f"{role}_{column}"), expected)
    figures = result.figures
    bound = figures["certificate"] if prepared.problem.terms.certified else None
    inputs = {
        name: figures[name] for name in type(file.certificate).model_fields if name != "bound"
    }
    require_same("certificate", file.certificate.model_dump(), inputs | {"bound": bound}, TOLERANCE)
    checked.append(
        f"the errors and the cost: m = {figures['m']:,}, d = {figures['d']:,}, "
        f"k = {figures['k']:,}, nats = {figures['nats']:.3f}"
    )
    if bound is not None:
        checked.append(f"the certificate, {bound:.6f}")


def _trusted(file: ModelFile, config: Config) -> list[str]:
    sweep, section = config.sweep, config.learner(file.learner).section
    grid = ", ".join(
        f"{key} = {value}" for key, value in config.resolved()[section].items() if value is not None
    )
    trusted = [
        "that the rows were drawn independently, from the source that the model will meet",
        f"that just {counted(len(sweep.learners), 'learner')} shared delta = {sweep.delta:g}, in "
        "one run",
        f"that the grid was fixed beforehand and was no larger than [{section}] {grid}",
        f"that the seed ({sweep.seed}), the features and their types were fixed beforehand",
    ]
    if file.training.fingerprint.test_sha256:
        trusted.append("the test errors, since the test rows are in another file")
    return trusted
