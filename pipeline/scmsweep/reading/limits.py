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
# bzip2 and xz pack gigabytes into kilobytes, and would take long to reach the limit above.
MAX_PACKING_RATIO = 1100  # gzip cannot reach this
ANY_RATIO_BYTES = 2**27  # up to this size, any ratio is allowed
MAX_SHEET_CELLS = 60_000_000  # a sheet is loaded as one rectangle, at 32 bytes a cell
MAX_MAGNITUDE = 1e100  # squared distances stay finite


def check_columns(count: int, place: str) -> None:
    if count > MAX_COLUMNS:
        raise InputError(
            f"{place}: {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save a table with fewer columns. If they are 0s and 1s, save it with a feature on "
            "each line instead, and read it under data.features_in_rows."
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


def check_unpacked_size(size: int, place: str, packed_size: int | None = None) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES / 2**30:g} GiB"
    elif packed_size and size > max(MAX_PACKING_RATIO * packed_size, ANY_RATIO_BYTES):
        limit = f"{MAX_PACKING_RATIO:,} times its own size"
    else:
        return
    raise InputError(
        f"{place}: unpacks to more than the limit of {limit}. "
        "If it really is that large, save it as plain CSV."
    )


def check_sheet_extent(rows: int, columns: int, place: str) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"{place}: a sheet's cells reach over {rows:,} rows and {columns:,} columns, and the "
            f"limit is {MAX_SHEET_CELLS:,} cells. Clear those far from the table, or use CSV."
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
