"""The base of everything that is checked on the way in and stored as JSON."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Building validators on first use keeps imports quick.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
