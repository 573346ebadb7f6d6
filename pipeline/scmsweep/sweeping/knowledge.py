"""Check what the user has said of the columns against the table."""

from collections.abc import Iterator

from scmlearn.basics.wording import nearest_name
from scmlearn.data.bits import BitRows
from scmlearn.data.rows import RawRows
from scmlearn.forms.legend import Legend
from scmlearn.forms.ranges import RangeCheck
from scmlearn.learners.points.doubts import doubts
from scmsweep.configuration.config import Config
from scmsweep.errors import InputError
from scmsweep.reading import Schema
from scmsweep.text.phrases import quoted


def require_columns(config: Config, schema: Schema, rows: RawRows) -> None:
    """A data dictionary may speak of columns that are no features, but of none that is absent."""
    known = dict.fromkeys([*schema.columns, *schema.features, schema.label])
    packed = rows.columns if isinstance(rows, BitRows) else ()
    for key in ("titles", "units", "ordered"):
        for name in getattr(config.data, key):
            if name not in known and name not in packed:
                raise InputError(
                    f"data.{key} names {quoted(name)}, which is not a column"
                    f"{nearest_name(name, known)}."
                )


def about_knowledge(config: Config, rows: RawRows) -> Iterator[str]:
    """Warnings."""
    data, points = config.data, config.points
    yield from doubts(points, rows)
    ranged = {
        name: points.about(name, range=ends, unit=data.units.get(name, ""))
        for name, ends in data.ranges.items()
    }
    yield from RangeCheck(Legend(ranged)).add(rows).notices(quoted)
    if config.unheeded:
        yield (
            f"only the learner points obeys {', '.join(config.unheeded)}, and it is not among "
            "this run's. Add it with --learners."
        )
