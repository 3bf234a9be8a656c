"""A table's cells as they are shown."""

from clusterlab.tables.table import Column

ESTIMATED = "estimated"


def cell_text(column: Column, row: int, gap_is_estimated: bool = False) -> str:
    """The estimate itself is never shown, since it would pass for data."""
    text = _source_text(column, row)
    if not (gap_is_estimated and column.gaps[row]):
        return text
    return f"{ESTIMATED} (was {text})" if text else ESTIMATED


def _source_text(column: Column, row: int) -> str:
    """As the source had it, on one line; a plain number with the digits that are worth reading."""
    if column.source_cells is not None:
        cell = column.source_cells[row]
        return "" if cell is None else " ".join(str(cell)[:200].split())
    if column.values is None or column.gaps[row]:
        return ""
    value = float(column.values[row])
    return f"{value:.{15 if abs(value) >= 1e6 else 7}g}"
