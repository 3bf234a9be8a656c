"""How large a table may be. Past these, a file is refused before it can exhaust the memory."""

from clusterlab.base.errors import Refusal

FILE_BYTES = 4 * 10**9
UNPACKED_BYTES = 2 * 10**9
ROWS = 50_000_000
COLUMNS = 50_000
CELLS = 1_000_000_000
PIXELS = 64_000_000
PICTURE_ADVICE = f"The limit is {PIXELS // 10**6} megapixels. Save a smaller copy."
SHEET_ROWS = 1_048_575
"""What a spreadsheet holds under its header."""
_ALWAYS_AFFORDABLE, _MOST_FOR_ONE_GIVEN = 10_000_000, 100


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        raise Refusal(
            f"The file holds {size / 1e9:.1f} GB, and the limit is {FILE_BYTES / 1e9:g} GB. "
            "Cluster a sample of its rows, then label the whole file with that result."
        )


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise Refusal(
            f"The workbook unpacks to {size / 1e9:.1f} GB, and the limit is "
            f"{UNPACKED_BYTES / 1e9:g} GB. Save the sheet that you need as CSV."
        )


def check_picture(width: int, height: int) -> None:
    if width * height > PIXELS:
        raise Refusal(f"The picture has {width:,} × {height:,} pixels. {PICTURE_ADVICE}")


def check_shape(rows: int, columns: int) -> None:
    for amount, most, noun in (
        (columns, COLUMNS, "columns"),
        (rows, ROWS, "rows"),
        (rows * columns, CELLS, "cells"),
    ):
        if amount > most:
            raise Refusal(f"The table has more than {most:,} {noun}, the limit. Open a part of it.")


def check_filled(rows: int, columns: int, given: int) -> None:
    """Where a few bytes can stand for a great many cells. The file spells out `given` of them."""
    check_shape(rows, columns)
    if rows * columns > max(_ALWAYS_AFFORDABLE, _MOST_FOR_ONE_GIVEN * given):
        raise Refusal(
            f"The file is not a table: it spreads {given:,} cells over {rows:,} rows and "
            f"{columns:,} columns."
        )
