"""The styles of the sheets in an ODS workbook."""

import zipfile

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.tables.formats.workbooks.ods_formats import cell_formats
from clusterlab.tables.formats.workbooks.sheet_styles import GENERAL, SheetStyles, check_range
from clusterlab.tables.formats.workbooks.xml_tags import (
    attribute,
    attributes,
    is_named,
    map_tags,
    whole_number,
)

CONTENT = "content.xml"
_CELL = "(?:covered-)?table-cell"
_REPEATS = "number-(?:rows|columns)-repeated"
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14


def ods_styles(archive: zipfile.ZipFile) -> dict[str, SheetStyles]:
    """By the sheet's name. Refuses a workbook in which any sheet spans too many cells."""
    found = map_tags(_runs, archive, CONTENT, f"table|table-column|table-row|{_CELL}")
    runs = pl.concat(found).with_columns(sheet=pl.col("heading").is_not_null().cum_sum())
    if runs["repeats"].has_nulls():  # its size cannot be checked, and calamine would try it
        raise Refusal(
            "The workbook is damaged: it repeats a row or a cell an impossible number of times. "
            "Save it again as XLSX or CSV."
        )
    names = [name for (name,) in attributes(runs.select(tag="heading").drop_nulls(), "name")]
    formats = cell_formats(archive, [CONTENT, "styles.xml"])
    return {
        names[number - 1]: _sheet(names[number - 1], own, formats)
        for (number,), own in runs.partition_by("sheet", as_dict=True).items()
        if number
    }


def _runs(found: pl.DataFrame) -> pl.DataFrame:
    """Each tag stands for `repeats` equal columns, rows or cells."""
    return found.select(
        heading=pl.when(is_named("table")).then("tag"),
        is_column=is_named("table-column"),
        is_row=is_named("table-row"),
        is_cell=is_named(_CELL),
        repeats=pl.when(attribute(_REPEATS).is_null()).then(1).otherwise(whole_number(_REPEATS)),
        style=attribute("(?:default-cell-)?style-name").cast(pl.Categorical),
        default=attribute("default-cell-style-name").cast(pl.Categorical),
        filled=pl.col("tag").str.contains(":value-type", literal=True),
        hidden=pl.col("tag").str.contains(r""":visibility *= *["'](?:collapse|filter)"""),
    )


def _sheet(name: str, runs: pl.DataFrame, formats: dict[str, str]) -> SheetStyles:
    repeats, is_row = pl.col("repeats"), pl.col("is_row")
    across = (repeats * pl.col("is_cell")).cum_sum()
    runs = runs.with_columns(
        last_row=(repeats * is_row).cum_sum(),
        height=pl.when(is_row).then(repeats).forward_fill(),
        last_column=across - pl.when(is_row).then(across).forward_fill(),
    )
    rows = _span(pl.col("last_row"), pl.col("height"), _LAST_ROW)
    filled = runs.filter("is_cell", "filled").drop_nulls("height")
    if not filled.is_empty():
        extent = filled.select(
            rows=pl.max("last_row") - (pl.col("last_row") - pl.col("height")).min(),
            columns=pl.max("last_column") - (pl.col("last_column") - repeats).min(),
            filled=(pl.col("height") * repeats).sum(),
        )
        check_range(name, *extent.row(0))
    columns = runs.filter("is_column").select(
        "default", "hidden", column=_span(repeats.cum_sum(), repeats, _LAST_COLUMN)
    )
    columns = columns.explode("column")
    own_columns = _span(pl.col("last_column"), repeats, _LAST_COLUMN)
    cells = filled.select("style", row=rows, column=own_columns).explode("row").explode("column")
    style = pl.coalesce("style", "default").cast(pl.String)
    code = style.replace_strict(formats, default=GENERAL, return_dtype=pl.String)
    cells = cells.join(columns, on="column", how="left").drop_nulls(["row", "column"])
    return SheetStyles(
        cells.select("row", "column", format=code.cast(pl.Categorical)),
        runs.filter(is_row, "hidden").select(rows.explode()).drop_nulls().to_series().to_list(),
        columns.filter("hidden")["column"].drop_nulls().to_list(),
    )


def _span(last: pl.Expr, length: pl.Expr, limit: int) -> pl.Expr:
    return pl.int_ranges(last - length + 1, last.clip(upper_bound=limit) + 1)
