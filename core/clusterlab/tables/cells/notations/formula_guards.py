"""Cells that a spreadsheet would take for formulas."""

import polars as pl

from clusterlab.tables.cells.notations.numbers import is_missing, is_number


def _opening(ends: str = "") -> str:
    """How a would-be formula begins, in a cell that stops at one of `ends`. Never a plain -1.5."""
    marks = "." if "," in ends else ".,"
    return rf"(?:\s*[+=@]|\s+-|-[0-9]*(?:[^0-9.,{ends}]|[{marks}][0-9]*[^0-9{ends}]))"


def may_hold_formula(lines: bytes, separator: str) -> bool:
    """One search of whole lines of CSV, which spares nearly all tables `guarded`."""
    ends = separator + "\n"
    pattern = f'(?:^|[{ends}]){_opening(ends)}|"{_opening()}'
    return bool(pl.Series([lines]).cast(pl.String).str.contains(pattern).item())


def guarded(cells: pl.Series) -> pl.Series:
    """With an apostrophe before each would-be formula. -24% and a lone dash are harmless."""
    at = cells.str.contains(f"^{_opening()}").arg_true()
    suspects = cells.gather(at)
    harmless = (
        is_number(suspects) | is_missing(suspects) | suspects.str.contains(r"^[-+\s\p{Sc}]+$")
    )
    at = at.filter(~harmless)
    return cells.clone().scatter(at, "'" + cells.gather(at)) if len(at) else cells


def unguarded(cells: pl.Series) -> pl.Series:
    """Without the apostrophes that `guarded` adds, so that an export reads back as it was."""
    if not cells.str.starts_with("'").any():
        return cells
    bare = cells.str.strip_prefix("'")
    return bare.zip_with((guarded(bare) == cells).fill_null(False), cells)


def as_shown(cells: pl.Series) -> pl.Series:
    """007 for ="007", which systems write to keep a spreadsheet from changing a cell."""
    if not cells.str.starts_with('="').any():
        return cells
    return cells.str.replace(r'^="([^"]*)"$', "$1").replace("", None)
