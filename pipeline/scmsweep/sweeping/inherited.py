"""Say which settings a sweep takes from its folder, and neither from its user nor by default."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from scmlearn.learners.wide import PACKED_LEARNERS
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.sweeping.labelling import able_learners
from scmsweep.sweeping.preparation import Prepared
from scmsweep.text.phrases import listed, shortened

_FOUND_IN_THE_TABLE = ("features_in_rows", "packed", "columns_from_rows")


def noting_inherited(prepared: Prepared, asked: Callable[[], Config]) -> Prepared:
    """`asked` gives the user's own settings, which need not be valid without the folder's."""
    with suppress(InputError):
        if inherited := list(_inherited(prepared, asked())):
            note = (
                f"note: the folder's earlier settings still apply: {listed(inherited)}. To do "
                "without them, give another folder with --out."
            )
            return replace(prepared, remarks=[*prepared.remarks, note])
    return prepared


def _inherited(prepared: Prepared, asked: Config) -> Iterator[str]:
    """What the table decides is decided for `asked` too, so that a plain resumption has none."""
    used, origin = prepared.config, prepared.provenance
    asked = asked.with_data(**{key: getattr(used.data, key) for key in _FOUND_IN_THE_TABLE})
    if used.data.packed:
        asked = asked.keeping([name for name in asked.sweep.learners if name in PACKED_LEARNERS])
    fresh = able_learners(asked.for_rows(origin.known_rows), origin.classes)[0].resolved()
    for section, keys in origin.config.items():
        for key, value in keys.items():
            if section != "versions" and fresh.get(section, {}).get(key, value) != value:
                yield f"{section}.{key} = {shortened(json.dumps(value, ensure_ascii=False))}"
