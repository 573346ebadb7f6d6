"""Forms on columns of 0s and 1s, worded by "present" and "absent"."""

from typing import Any, TypeVar, cast

from scmlearn.basics.record import Record
from scmlearn.forms.conditions import Condition

WORDS = {">": "present", "<=": "absent"}
MISSING_IS_ABSENT = "A missing value counts as absent."
RecordT = TypeVar("RecordT", bound=Record)


class Presence(Condition):
    """`x > 0` or its negation. It differs from any other condition only in its words."""

    @classmethod
    def of(cls, column: str) -> "Presence":
        return cls(column=column, test=">", cut=0)

    def __str__(self) -> str:
        return f"{self.column} is {WORDS[self.test]}"


def in_words_of_presence(form: RecordT) -> RecordT:
    """The same form, with a `Presence` for each condition that is one."""
    return cast(RecordT, _reworded(form))


def _reworded(part: Any) -> Any:
    if isinstance(part, Condition):
        present = Presence.of(part.column)
        return next((p for p in (present, present.negated()) if dict(p) == dict(part)), part)
    if isinstance(part, Record):
        return part.model_copy(update={name: _reworded(value) for name, value in part})
    return tuple(map(_reworded, part)) if isinstance(part, tuple) else part
