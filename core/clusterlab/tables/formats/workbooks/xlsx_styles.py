"""The styles of a sheet in an XLSX workbook."""

import posixpath
import zipfile

import polars as pl
from xlsxwriter.utility import xl_cell_to_rowcol

from clusterlab.tables.formats.workbooks.sheet_styles import BUILT_IN, GENERAL, SheetStyles
from clusterlab.tables.formats.workbooks.xml_tags import (
    attribute,
    attributes,
    is_named,
    map_tags,
    whole_number,
)

_LAST_COLUMN = 16_384


class XlsxStyles:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        book = self._related("").get("officeDocument", "xl/workbook.xml")
        related = self._related(book)
        self._formats = self._cell_formats(related.get("styles", "xl/styles.xml"))
        self.parts = {
            name: self._members[related[key]]
            for name, key in attributes(self._tags(book, "sheet"), "name", "id")
            if related.get(key, "").endswith(".xml") and related[key] in self._members
        }
        """The member of the archive for each sheet. XLSB has none, since its sheets are no XML."""

    def of(self, sheet: str) -> SheetStyles:
        if sheet not in self.parts:
            return SheetStyles()
        stated, spans = zip(
            *map_tags(_stated, self.archive, self.parts[sheet], "c|row|col"), strict=True
        )
        hidden_columns = {
            column
            for first, last in pl.concat(spans).drop_nulls().rows()
            for column in range(first, min(last, _LAST_COLUMN) + 1)
        }
        placed = _placed(pl.concat(stated))
        style = pl.col("style").fill_null(0).clip(upper_bound=len(self._formats) - 1)
        cells = placed.filter("filled").select(
            "row", "column", format=pl.lit(self._formats).gather(style)
        )
        return SheetStyles(cells, placed.filter("hidden")["row"].to_list(), sorted(hidden_columns))

    def _tags(self, part: str, names: str) -> pl.DataFrame:
        if part not in self._members:
            return pl.DataFrame(schema={"tag": pl.String})
        return pl.concat(map_tags(lambda found: found, self.archive, self._members[part], names))

    def _related(self, part: str) -> dict[str, str]:
        """The parts that this one refers to, both by their ID and by their type."""
        folder, name = posixpath.split(part)
        links = self._tags(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        related = {}
        for key, kind, target in attributes(links, "Id", "Type", "Target"):
            path = posixpath.normpath(posixpath.join(folder, target)).lstrip("/").lower()
            related[key] = related[posixpath.basename(kind)] = path
        return related

    def _cell_formats(self, part: str) -> pl.Series:
        """The format for each style's number, and last the one for a number past them."""
        found = self._tags(part, "numFmt|cellXfs|xf")
        for_cells = is_named("cellXfs").cum_sum() > 0  # what precedes it is for named styles
        own = found.filter(is_named("numFmt") & ~for_cells)
        codes = {"": GENERAL, "0": GENERAL}
        codes |= {row[0]: row[1] for row in attributes(own, "numFmtId", "formatCode")}
        used = attributes(found.filter(is_named("xf") & for_cells), "numFmtId")
        formats = [codes.get(number) or BUILT_IN + number for (number,) in used]
        return pl.Series([*formats, GENERAL], dtype=pl.Categorical)


def _is_hidden() -> pl.Expr:
    return pl.col("tag").str.contains(r"""\shidden *= *["'](?:1|true)""")


def _stated(found: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What the tags of rows and cells say, and the spans of hidden columns."""
    spans = found.filter(is_named("col")).filter(_is_hidden())
    found = found.filter(~is_named("col"))
    found = found.with_columns(is_row=is_named("row"), place=attribute("r"))
    place = pl.col("place")
    found = found.with_columns(letters=place.str.strip_chars_end("0123456789"))
    letters = found["letters"].unique()
    letters = letters.filter(letters.str.contains("^[A-Za-z]{1,3}$"))
    columns = {name: xl_cell_to_rowcol(f"{name.upper()}1")[1] + 1 for name in letters}
    stated = found.select(
        "is_row",
        row=place.str.strip_prefix(pl.col("letters")).cast(pl.Int32, strict=False),
        column=pl.col("letters").replace_strict(columns, default=None, return_dtype=pl.Int32),
        style=attribute("s").cast(pl.UInt32, strict=False),
        filled=~pl.col("is_row") & ~pl.col("tag").str.ends_with("/>"),
        hidden=pl.col("is_row") & _is_hidden(),
    )
    return stated, spans.select(first=whole_number("min"), last=whole_number("max"))


def _placed(stated: pl.DataFrame) -> pl.DataFrame:
    """A row or a cell that does not state its place follows the one before."""

    def counted_on(known: pl.Expr, steps: pl.Expr) -> pl.Expr:
        return steps + (known - steps).forward_fill().fill_null(0)

    is_row = pl.col("is_row")
    return stated.with_columns(
        row=counted_on(pl.col("row"), is_row.cum_sum().cast(pl.Int32)),
        column=counted_on(
            pl.when(is_row).then(0).otherwise("column"), pl.int_range(pl.len(), dtype=pl.Int32)
        ),
    )
