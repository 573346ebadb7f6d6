"""What a user should know of how a table was read.

A check is a function that takes the finished `Survey` and yields sentences. To add one, write it
in a module of this folder, and list it below. It never changes what is read. (What only a format
can see, such as a skipped title, is noted where the format reads it, in `Table.notices`.)
"""

from scmsweep.reading.survey import Survey
from scmsweep.reading.warnings import copies, doubts, identifiers, leaks, missing_codes, odd_classes

# A column may have been read otherwise than its author meant.
NOTICES = (
    missing_codes.about_label,
    odd_classes.unused_positives,
    doubts.about_columns,
    missing_codes.about_features,
    doubts.about_units,
)
# The certificate or the model may mislead.
WARNINGS = (
    odd_classes.about_label,
    identifiers.repeated_identifiers,
    identifiers.numbered_cases,
    copies.copied_rows,
    leaks.label_leaks,
)


def review(found: Survey) -> tuple[list[str], list[str]]:
    """The notices and the warnings."""
    notices = [*doubts.about_left_out(found), *found.table.notices]
    notices += [notice for check in NOTICES for notice in check(found)]
    return notices, [warning for check in WARNINGS for warning in check(found)]
