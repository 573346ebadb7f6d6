"""The sizes past which a table is refused. All lie well above real use."""

from scmsweep.errors import InputError

# Training holds the table in memory. Prediction streams, and has no limit on rows or cells.
MAX_ROWS = 20_000_000
MAX_CELLS = 250_000_000
MAX_TABLE_BYTES = 8 * 2**30

MAX_COLUMNS = 100_000
MAX_CLASSES = 100
MAX_CELL_LENGTH = 131_072  # the standard library's limit for a CSV field
MAX_LINE_LENGTH = 16 * 2**20
MAX_BLANK_RUN = 2**20  # an Excel sheet's height
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_MAGNITUDE = 1e100  # squared distances stay finite


def check_columns(count: int, place: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{place}: {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save a table with fewer columns, and one row for each example."
        )


def check_turned_features(count: int, place: str) -> None:
    if count >= MAX_COLUMNS:
        raise InputError(
            f"{place}: {count:,} or more features, and the limit is {MAX_COLUMNS - 1:,} unless "
            "all are two-valued. Save a table with fewer features."
        )


def check_training_size(rows: int, columns: int, size: int, place: str) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS or size > MAX_TABLE_BYTES:
        raise InputError(
            f"{place}: {rows:,} or more rows of {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows, {MAX_CELLS:,} cells and {MAX_TABLE_BYTES / 2**30:g} GiB. "
            "Train on a random sample of the rows."
        )


def check_unpacked_size(size: int, place: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{place}: unpacks to more than the limit of {MAX_UNPACKED_BYTES / 2**30:g} GiB. "
            "If it really is that large, save it as plain CSV."
        )


def cell_too_long(place: str) -> InputError:
    return InputError(
        f"{place}: a cell is longer than the limit of {MAX_CELL_LENGTH:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )


def too_many_blanks(place: str) -> InputError:
    return InputError(
        f"{place}: more than the limit of {MAX_BLANK_RUN:,} blank lines in a row. Remove them."
    )
