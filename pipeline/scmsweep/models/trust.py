"""What `verify` cannot check from the training table, and so names to the user."""

import json

from scmlearn.basics.wording import counted
from scmlearn.search.winners import FromCell, FromHalf
from scmsweep.configuration.config import Config
from scmsweep.models.model_file import ModelFile
from scmsweep.reading import AS_STORED
from scmsweep.storage.provenance import Provenance

# The fields of `training.input` that a copy of the table need not share with the training file: by
# whether the copy has the same separator.
LAYOUT = {
    True: ("corrected", "columns", "positional", *AS_STORED),
    False: ("corrected", "columns", "positional", "separator", "decimal", "units", *AS_STORED),
}
NOT_RETRAINED = (
    "that the model (its form, class_codes, preprocessing and parameters) and its origin, with its "
    "weight, owe nothing to the held-out rows"
)
_LONGEST_VALUE = 80


def taken_on_trust(
    file: ModelFile, config: Config, found: Provenance, recount_only: bool
) -> list[str]:
    sweep, training = config.sweep, file.training
    settings = {name: _listed(keys) for name, keys in config.resolved().items()}
    layout = LAYOUT[training.input.separator == found.input.separator]
    trusted = [
        "that the rows were drawn independently, from the source that the model will meet",
        f"that just {counted(len(sweep.learners), 'learner')} shared delta = {sweep.delta:g}, in "
        "one run, with the halves and the seed fixed beforehand: [sweep] " + settings.pop("sweep"),
        "that the label, the positive class, the features and their types, the missing codes, the "
        "group, the declared ranges and categories, the scaling, and the numbers of reference rows "
        f"and test rows were fixed beforehand: [data] {settings.pop('data')}",
        "that the goal and the grids were fixed beforehand, and the grids no larger than "
        + "; ".join(f"[{name}] {keys}" for name, keys in settings.items() if keys),
        "the training file's layout and its reader "
        f"({', '.join(f'input.{key}' for key in layout)}), and the warnings that training gave",
    ]
    if training.input.packed_columns or training.terms.columns_from_rows:
        trusted.append("that no column was chosen for its frequency, or for its link to the label")
    if training.input.packed_columns:
        trusted.append("which way round the training table was (input.features_in_rows)")
    trusted.append(f"that scmsweep {file.package_version} wrote it (package_version)")
    if isinstance(file.origin, FromHalf) and recount_only:
        trusted.insert(0, NOT_RETRAINED)
    if isinstance(file.origin, FromCell):
        trusted.append("that the search found it at its cell: the certificate holds if it did not")
    if training.fingerprint.test_sha256:
        trusted.append("the test counts, errors and fingerprint: the test rows are in another file")
    return [*trusted, *(f"despite: {warning}" for warning in found.warnings)]


def _listed(keys: dict[str, object]) -> str:
    values = {
        k: json.dumps(v, ensure_ascii=False) for k, v in keys.items() if v not in (None, [], {})
    }
    return ", ".join(
        f"{key} = {text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + '…'}"
        for key, text in values.items()
    )
