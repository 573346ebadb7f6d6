"""What `Model.evaluate` and `Model.monitor` return."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from scmsweep.text.escaping import for_terminal
from scmsweep.text.plain_data import plain_data

if TYPE_CHECKING:
    from scmsweep.models.validation.evaluation import Evaluation
    from scmsweep.models.validation.monitoring import Monitoring


class Validation:
    """What new rows show of a model. Printing it gives the command's text.

    Its attributes are the keys of `evaluate --json` or `monitor --json`, with the same lists and
    dicts: `found.metrics["auc"]["low"]`, or `found.shifted`.
    """

    def __init__(self, found: "Evaluation | Monitoring") -> None:
        vars(self).update(plain_data(found))
        self._found = found

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...

    def table(self) -> pd.DataFrame:
        """A row for each figure: first of all the rows, with no `column`, and then by slice."""
        return self._found.table()

    def __repr__(self) -> str:
        return "\n".join(map(for_terminal, self._found.lines()))
