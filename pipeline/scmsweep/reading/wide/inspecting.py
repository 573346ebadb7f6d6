"""What `inspect` looks at in a wide file: it checks every line, and shows the first few."""

from dataclasses import dataclass

from scmsweep.reading.formats.source import Source
from scmsweep.reading.options import ReadOptions
from scmsweep.reading.survey import Survey, survey
from scmsweep.reading.wide.gathering import gathered_from
from scmsweep.reading.wide.pile import line_of

MOST_LISTED, SHOWN = 1000, 10  # features


@dataclass(frozen=True)
class Surveys:
    shown: Survey
    judged: Survey  # what a run's notes and warnings are about, which no packed feature is part of
    unlisted: int = 0  # features that `shown` leaves out


def surveys_of(source: Source, options: ReadOptions) -> Surveys:
    found = gathered_from(source, options, needs_label=False)
    if found is None:
        whole = survey(source, options, for_training=False)
        return Surveys(whole, whole)
    judged = survey(*found.labels_table(options), for_training=False)
    if found.bits.width <= MOST_LISTED:
        return Surveys(survey(source, options, for_training=False), judged)
    first = [line_of(found.bits, column) for column in range(SHOWN)]
    shown = survey(*found.labels_table(options, first), for_training=False)
    return Surveys(shown, judged, found.bits.width - SHOWN)
