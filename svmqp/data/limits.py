"""How much the reader takes. Each limit is checked before the memory is asked for."""

from svmqp.errors import InputError

MAX_BYTES = 512 * 2**20  # of a file, packed or unpacked
MAX_CELLS = 2**26  # rows × columns, which is 512 MiB of float64
MAX_ROWS = 1_000_000
MAX_COLUMNS = 100_000  # also the largest index of a LIBSVM file
MAX_BLANK_CELLS = 1_000_000  # of a sheet with under a twentieth of its cells filled
MAX_LABEL_LENGTH = 200


def check_bytes(size: int, what: str) -> None:
    """Refuse a file, or its unpacked content, of more than MAX_BYTES."""
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_BYTES / 2**20:,.0f} MiB. "
            "Save a smaller part of it."
        )


def check_shape(rows: int, columns: int, what: str = "The table") -> None:
    """Refuse a table with too many rows, columns or cells."""
    if rows > MAX_ROWS:
        raise InputError(f"{what} is past the limit of {MAX_ROWS:,} rows. Save fewer of them.")
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{what} has {columns:,} columns, past the limit of {MAX_COLUMNS:,}. "
            "Save fewer of them."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{what} reaches {rows:,} rows of {columns:,} columns, past the limit of "
            f"{MAX_CELLS:,} cells. Save a smaller part of it."
        )
