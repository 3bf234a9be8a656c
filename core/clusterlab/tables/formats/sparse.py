"""A guard for formats in which a few bytes can stand for a great many cells."""

from clusterlab.base.errors import Refusal
from clusterlab.tables import limits

_ALWAYS_AFFORDABLE = 10_000_000
_MOST_FOR_ONE_GIVEN = 100


def check_filled(rows: int, columns: int, given: int) -> None:
    """`given` is how many cells the file spells out."""
    limits.check_shape(rows, columns)
    if rows * columns > max(_ALWAYS_AFFORDABLE, _MOST_FOR_ONE_GIVEN * given):
        raise Refusal(
            f"The file is not a table: it spreads {given:,} cells over {rows:,} rows and "
            f"{columns:,} columns."
        )
