"""How training read its table, so that a new file is read in the same way."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from scmsweep.reading.cells.notation import SECONDS, UNITS
from scmsweep.reading.options import DecimalMark, Edition, Encoding, Range, Separator

Kind = Literal["numeric", "categorical"]

# The fields that say how the training file stored its columns. A copy in another format has the
# same values, and need not share these.
AS_STORED = ("headers", "spellings", "titles", "value_labels", "missing_codes", "missing_ranges")


class Schema(BaseModel):
    """Stored in run folders and model files, so it holds no path and none of the rows."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    features: dict[str, Kind]
    columns: tuple[str, ...] = Field(
        default=(), description="Every column of the training table, for a file without a header."
    )
    positional: bool = Field(
        default=False, description="Whether training knew its columns by position alone."
    )
    separator: Separator | None = Field(
        default=None, description="A new file with this separator likely has the same marks too."
    )
    encoding: Encoding | None = Field(
        default=None, description="The encoding that the user named, for a file that is not UTF."
    )
    decimal: dict[str, DecimalMark] = Field(
        default_factory=dict, description="The decimal mark of the columns that do not use a point."
    )
    units: dict[str, Annotated[str, Field(pattern=f"^[{UNITS}{SECONDS}]$")]] = Field(
        default_factory=dict, description="A column's currency or percent sign, or s for durations."
    )
    missing: tuple[str, ...] = Field(
        default=(), description="Values that mean missing, besides the usual spellings."
    )
    missing_by_column: dict[str, tuple[str, ...]] = Field(
        default_factory=dict, description="Values that mean missing in one column only."
    )
    literal_categories: dict[str, tuple[str, ...]] = Field(
        default_factory=dict, description="Declared categories that are spelt like a missing value."
    )
    literal_labels: tuple[str, ...] = Field(
        default=(), description='Classes that are spelt like a missing value, such as "NA".'
    )
    features_in_rows: bool = Field(
        default=False, description="Whether the training table had a feature on each line."
    )
    columns_from_rows: bool = Field(
        default=False, description="Whether a table lists only the features that some case has."
    )
    packed_columns: int = Field(
        default=0, description="How many features were bits. `features` has a model's own only."
    )
    positions: dict[str, Annotated[int, Field(ge=0)]] = Field(
        default_factory=dict, description="The place of each of those among them all, from 0."
    )
    corrected: bool = Field(
        default=False, description="False if training had the reader of format 1."
    )
    edition: Edition = Field(default=2, description="The edition of the reader that training had.")
    headers: dict[str, str] = Field(
        default_factory=dict, description="The file's own spelling of each name that was tidied."
    )
    spellings: dict[str, dict[str, tuple[str, ...]]] = Field(
        default_factory=dict,
        description='A category\'s other spellings in the file; "" is missing.',
    )
    titles: dict[str, str] = Field(
        default_factory=dict, description="The variable labels of a Stata, SPSS or SAS file."
    )
    value_labels: dict[str, dict[str, str]] = Field(
        default_factory=dict, description="The category or class that each code stands for."
    )
    missing_codes: dict[str, tuple[str, ...]] = Field(
        default_factory=dict, description="The file's own codes for missing, and their labels."
    )
    missing_ranges: dict[str, Range] = Field(
        default_factory=dict, description="The range of numbers that the file declares missing."
    )

    @property
    def unwidened(self) -> bool:
        """Whether a widened 32-bit float is read as the number that it was stored for."""
        return self.edition >= 3

    def missing_in(self, name: str) -> tuple[str, ...]:
        """The values that the user or the training file declared to mean missing in a column."""
        own = (*self.missing_by_column.get(name, ()), *self.missing_codes.get(name, ()))
        return (*self.missing, *own)
