"""What the user has said of a model's columns. It changes the model's words, and no answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from pydantic import Field

from scmlearn.basics.record import Record
from scmlearn.basics.wording import written
from scmlearn.data.preprocessing import CategoricalFeature, Feature, NumericFeature

LONGEST_HEADING = 48  # a longer title, such as a survey's question, is printed below the model
RecordT = TypeVar("RecordT", bound=Record)


class About(Record):
    """One column. `codes` has the name of each number that is no measurement, or else ""."""

    title: str = ""
    unit: str = ""
    range: tuple[float, float] | None = None  # both ends are inside
    order: tuple[str, ...] = ()
    codes: dict[float, str] = Field(default_factory=dict)

    @property
    def range_words(self) -> str:
        return f"{' to '.join(map(written, self.range or ()))} {self.unit}".rstrip()


@dataclass(frozen=True)
class Legend:
    """By column. It lists all those of one model, so that no two of them share a heading."""

    columns: Mapping[str, About] = field(default_factory=dict)
    features: Sequence[Feature] = ()  # as training met them, for their categories

    def __getitem__(self, column: str) -> About:
        return self.columns.get(column) or About()

    def categories(self, column: str) -> tuple[str, ...]:
        own = (f for f in self.features if f.name == column and isinstance(f, CategoricalFeature))
        return next((feature.categories for feature in own), ())

    def heading(self, column: str) -> str:
        """Its title or else its name, and its unit."""
        return self._headings.get(column, column)

    def retitled(self, record: RecordT) -> RecordT:
        """A form or a condition with headings for names. It is to be printed, and not applied."""
        return cast(RecordT, self._retitled(record)) if self._headings else record

    def long_titles(self) -> dict[str, str]:
        """Those that no heading shows."""
        return {n: a.title for n, a in self.columns.items() if len(a.title) > LONGEST_HEADING}

    @cached_property
    def _headings(self) -> dict[str, str]:
        """Only those that differ from the name."""
        plain = {}
        for column, about in self.columns.items():
            title = about.title if 0 < len(about.title) <= LONGEST_HEADING else column
            plain[column] = f"{title} ({about.unit})" if about.unit else title
        uses = Counter(plain.values())
        return {
            column: heading if uses[heading] == 1 else f"{heading} [{column}]"
            for column, heading in plain.items()
            if heading != column
        }

    def _retitled(self, part: Any) -> Any:
        if not isinstance(part, Record):
            return tuple(map(self._retitled, part)) if isinstance(part, tuple) else part
        key = "name" if isinstance(part, NumericFeature | CategoricalFeature) else "column"
        fields = {n: self.heading(v) if n == key else self._retitled(v) for n, v in part}
        return part.model_copy(update=fields)


NO_LEGEND = Legend()
