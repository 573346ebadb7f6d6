"""What `verify` cannot check from the training table, and so names to the user."""

import json
from collections.abc import Iterator, Mapping

from scmlearn.basics.wording import counted
from scmlearn.forms import ClassTallies, Tally
from scmlearn.search.winners import FromCell, FromHalf
from scmsweep.configuration.config import Config
from scmsweep.models.model_file import ModelFile
from scmsweep.reading import AS_STORED
from scmsweep.storage.provenance import Provenance

# The fields of `training.input` that a copy of the table need not share with the training file: by
# whether the copy has the same separator.
_LAYOUT = ("corrected", "columns", "positional", *AS_STORED)
LAYOUT = {True: _LAYOUT, False: (*_LAYOUT, "separator", "decimal", "units")}
NOT_RETRAINED = (
    "that the model (its form, class_codes, preprocessing and parameters) and its origin, with its "
    "weight, owe nothing to the held-out rows"
)


def taken_on_trust(
    file: ModelFile, config: Config, found: Provenance, recount_only: bool
) -> list[str]:
    sweep, training = config.sweep, file.training
    settings = {name: _listed(keys) for name, keys in config.resolved().items()}
    trusted = [
        "that the rows were drawn independently, from the source that the model will meet",
        f"that just {counted(len(sweep.learners), 'learner')} shared delta = {sweep.delta:g}, in "
        "one run, with the halves and the seed fixed beforehand: [sweep] " + settings.pop("sweep"),
        "that the label, the positive class, the features and their types, the missing codes, the "
        "group, the declared ranges and categories, the scaling, and the numbers of reference rows "
        f"and test rows were fixed beforehand: [data] {settings.pop('data')}",
        "that the goal and the grids were fixed beforehand, and the grids no larger than "
        + "; ".join(f"[{name}] {keys}" for name, keys in settings.items() if keys),
        *_unshared(file, found),
    ]
    if training.input.packed_columns or training.terms.columns_from_rows:
        trusted.append("that no column was chosen for its frequency, or for its link to the label")
    if training.input.packed_columns:
        turned = _listed({"input.features_in_rows": training.input.features_in_rows})
        trusted.append(f"which way round the training table was: {turned}")
    trusted.append(f"that scmsweep {file.package_version} wrote it (package_version)")
    if file.seen is None:
        trusted.append("that its format kept no record of the rows that training saw (seen)")
    if isinstance(file.form, Tally | ClassTallies) and file.form.items and not file.band_counts:
        trusted.append("that its format kept no count of the rows in each band (band_counts)")
    if isinstance(file.origin, FromHalf) and recount_only:
        trusted.insert(0, NOT_RETRAINED)
    if isinstance(file.origin, FromCell):
        trusted.append("that the search found it at its cell: the certificate holds if it did not")
    if training.fingerprint.test_sha256:
        own = {"test_sha256": training.fingerprint.test_sha256}
        tested = (
            own
            | training.counts["test"].model_dump()
            | {name: count for name, count in file.errors.items() if name.startswith("test_")}
        )
        trusted.append(f"these, since the test rows are in another file: {_listed(tested)}")
    return [*trusted, *file.provisos, *(f"despite: {warning}" for warning in found.warnings)]


def _unshared(file: ModelFile, found: Provenance) -> Iterator[str]:
    """What a copy in another format may lack. Each is listed whole, if this table differs in it."""
    claimed = file.training
    own, theirs = (side.input.model_dump(mode="json") for side in (claimed, found))
    layout = LAYOUT[claimed.input.separator == found.input.separator]
    pairs = {f"input.{key}": (own[key], theirs[key]) for key in layout} | {
        key: (getattr(claimed, key), getattr(found, key))
        for key in ("label_values", "warnings", "unlabelled")
    }
    for key, sides in pairs.items():
        value, other = (json.dumps(side, ensure_ascii=False) for side in sides)
        if value != other:
            yield f"that the training file, unlike this one, gave {key} = {value}"


def _listed(keys: Mapping[str, object]) -> str:
    return ", ".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in keys.items()
        if value not in (None, [], {})
    )
