"""How training read its table, so that a new file is read in the same way."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from scmsweep.reading.cells.notation import SECONDS, UNITS
from scmsweep.reading.options import DecimalMark, Encoding, Separator

Kind = Literal["numeric", "categorical"]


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
        default=False, description="False if training had the reader of version 0.1.0."
    )
