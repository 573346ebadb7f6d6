"""What a user can say about an input table. Every field is a key of the `[data]` section."""

import os
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    StrictBool,
    StrictInt,
    TypeAdapter,
    WrapValidator,
)

Format = Literal[
    "csv", "parquet", "excel", "arff", "libsvm", "feather", "jsonl", "stata", "spss", "sas", "r"
]
Edition = Literal[2, 3]  # see editions.py
Range = tuple[float | None, float | None]  # both ends count, and None is an open end
DecimalMark = Literal[".", ","]

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " "}


def _as_text(value: object) -> object:
    """TOML and Python users write 1 or true where the file holds the text "1" or "True"."""
    if type(value).__module__ == "numpy" and hasattr(value, "item"):
        value = value.item()
    return str(value) if isinstance(value, bool | int | float) else value


def _as_several(value: object) -> object:
    return (value,) if isinstance(value, str | int | float) else value


def _as_path(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _one_character(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n\0':
        raise ValueError('must be one character other than a quote, or "tab" or "whitespace"')
    return separator


def _known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise ValueError('must be a text encoding, such as "utf-8" or "cp1252"') from None
    return encoding


Separator = Annotated[str, AfterValidator(_one_character)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_several)]


EVERY_COLUMN = "*"


def _list_or_table(value: object, _: object) -> object:
    """Try just the form that was given, so that an error does not list both."""
    form: Any = dict[str, Texts] if isinstance(value, Mapping) else Texts
    return TypeAdapter(form).validate_python(value)


def _one_or_several(value: object, _: object) -> object:
    """A list of one value is that value."""
    if value is None:
        return None
    values = tuple(dict.fromkeys(TypeAdapter(Texts).validate_python(_as_text(value))))
    if not values:
        raise ValueError("must name at least one label")
    return values[0] if len(values) == 1 else values


class ReadOptions(BaseModel):
    """Only `label` is needed for an ordinary file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str | StrictInt | None = Field(
        default=None, description='The label column: its name, "first", "last" or a number from 1.'
    )
    positive: Annotated[str | Texts | None, WrapValidator(_one_or_several)] = Field(
        default=None, description="The positive label, or a list. All the others are negative."
    )
    drop: Texts = Field(default=(), description="Columns that are no features.")
    keep: Texts = Field(
        default=(), description="Features that would be left out as identifiers, text or dates."
    )
    categorical: Texts = Field(default=(), description="Features to read as categories.")
    numeric: Texts = Field(default=(), description="Features to read as numbers.")
    categories: dict[str, Texts] = Field(
        default_factory=dict, description="Declared categories, which rules may name."
    )
    group: Text | None = Field(
        default=None, description="A column such as a patient's id: one random row of each is used."
    )
    format: Format | None = Field(
        default=None, description="The file's format. By default its content decides."
    )
    encoding: Encoding | None = Field(
        default=None, description='The text encoding, such as "cp1250".'
    )
    separator: Separator | None = Field(
        default=None, description='The character between cells, or "tab" or "whitespace".'
    )
    decimal: DecimalMark | None = Field(
        default=None, description="The decimal mark. The other of the two marks thousands."
    )
    header: StrictBool | Annotated[StrictInt, Field(ge=1)] | None = Field(
        default=None, description="Whether a line names the columns, or the number of that line."
    )
    sheet: str | Annotated[StrictInt, Field(ge=1)] | None = Field(
        default=None, description="The workbook's sheet: its name, or a number from 1."
    )
    missing: Annotated[Texts | dict[str, Texts], WrapValidator(_list_or_table)] = Field(
        default=(), description="More values that mean missing: a list, or a table by column."
    )
    features_in_rows: StrictBool = Field(
        default=False, description="Whether each line is a feature and each column a case."
    )
    labels: Annotated[str, BeforeValidator(_as_path)] | None = Field(
        default=None, description="A second table, with each case's name and label."
    )
    columns_from_rows: StrictBool | None = Field(
        default=None,
        description="Whether a feature is listed because some case has it, as k-mers are.",
    )

    _edition: Edition = PrivateAttr(default=3)
    _known_codes: Mapping[str, Collection[float]] = PrivateAttr(default_factory=dict)

    def knowing(self, codes: Mapping[str, Collection[float]]) -> Self:
        """The same options. These numbers of each column will not be suspected to mean missing."""
        options = self.model_copy()
        options._known_codes = codes
        return options

    def is_known_code(self, column: str, number: float) -> bool:
        return number in self._known_codes.get(column, ())

    def as_of(self, edition: Edition) -> Self:
        """The same options, for the reader that a saved run or model had."""
        options = self.model_copy()
        options._edition = edition
        return options

    @property
    def old_edition(self) -> bool:
        return self._edition == 2

    @property
    def positives(self) -> tuple[str, ...]:
        return (self.positive,) if isinstance(self.positive, str) else self.positive or ()

    @property
    def missing_everywhere(self) -> tuple[str, ...]:
        missing = self.missing
        return missing.get(EVERY_COLUMN, ()) if isinstance(missing, dict) else missing

    @property
    def missing_by_column(self) -> dict[str, tuple[str, ...]]:
        given = self.missing if isinstance(self.missing, dict) else {}
        return {column: values for column, values in given.items() if column != EVERY_COLUMN}
