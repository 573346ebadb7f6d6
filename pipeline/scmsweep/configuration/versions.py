"""[versions]: the searches, claims and draws that a run records, and resumes with."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from scmlearn.basics.field_types import Axis, Count
from scmlearn.basics.record import Record
from scmlearn.claims import CLAIMS
from scmsweep.configuration.checking import unknown
from scmsweep.reading import Edition


def _known_claim(kind: str) -> str:
    if kind not in CLAIMS:
        raise ValueError(unknown("claim", kind, CLAIMS))
    return kind


class Versions(Record):
    searches: dict[str, Count] = Field(
        default_factory=dict, description="each search on a half; by default the newest"
    )
    claims: Axis[Annotated[str, AfterValidator(_known_claim)]] = Field(
        default_factory=lambda: tuple(CLAIMS), description="the kinds of claim that models make"
    )
    test_rows: Literal[1, 2] = Field(2, description="the stream that draws the test rows")
    reader: Edition = Field(3, description="the reader of tables: 2 is that of format 2")
