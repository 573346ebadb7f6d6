"""How training read its table, so that a new file is read in the same way."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from scmsweep.reading.options import DecimalMark

Kind = Literal["numeric", "categorical"]


class Schema(BaseModel):
    """Stored in run folders and model files, so it holds no path and none of the rows."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    features: dict[str, Kind] = Field(min_length=1)
    columns: tuple[str, ...] = Field(
        default=(), description="Every column of the training table, for a file without a header."
    )
    positional: bool = Field(
        default=False, description="Whether training knew its columns by position alone."
    )
    separator: str | None = Field(
        default=None, description="A new file with this separator likely has the same marks too."
    )
    decimal: dict[str, DecimalMark] = Field(
        default_factory=dict, description="The decimal mark of the columns that do not use a point."
    )
    units: dict[str, str] = Field(
        default_factory=dict, description="The currency or percent sign that a column's cells bear."
    )
    missing: tuple[str, ...] = Field(
        default=(), description="Values that mean missing, besides the usual spellings."
    )
    literal_labels: tuple[str, ...] = Field(
        default=(), description='Classes that are spelt like a missing value, such as "NA".'
    )
