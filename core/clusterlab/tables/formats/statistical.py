"""The files of SPSS, Stata and SAS, through ReadStat."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from clusterlab.base import isolated
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing, quoted_listing
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.kinds.bookkeeping import without_bookkeeping
from clusterlab.tables.cells.kinds.kinds import MEASUREMENT
from clusterlab.tables.cells.notations.far_dates import showable
from clusterlab.tables.formats.decoding import with_encoding
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.formats.value_labels import Code, Meaning, Variable, meaning_of
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.locate.table_builder import table_of_columns
from clusterlab.tables.table import Column, Table

if TYPE_CHECKING:
    from pyreadstat import metadata_container

_CELLS_AT_ONCE = 10_000_000
"""ReadStat hands over a Python object for each."""


@dataclass(frozen=True)
class _Reader:
    package: str
    function: str
    """Its name in pyreadstat."""

    def format(self, signature: bytes) -> Format:
        return Format(bytes_start(signature), self._read)

    def _read(self, path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
        # ReadStat cannot be stopped, and damage inside a file can make it end the process.
        report("Reading the file")
        try:
            variables, encoding = isolated.call(self._load, path, options.encoding, small_rows=-1)
        except isolated.Ended as error:
            raise self._damaged("or else too large for the memory") from error
        meanings = [meaning_of(own, as_numbers=own.cells.name in wanted) for own in variables]
        codes = dict(options.missing_in)
        for meaning in meanings:
            if meaning.gaps:
                name = meaning.cells.name
                codes[name] = tuple(dict.fromkeys([*meaning.gaps, *codes.get(name, ())]))
        table = table_of_columns(
            [meaning.cells for meaning in meanings],
            replace(options, missing_in=codes),
            wanted,
            {place: meaning.verdict for place, meaning in enumerate(meanings) if meaning.verdict},
        )
        table = replace(
            table,
            columns=tuple(without_bookkeeping(list(map(_described, table.columns, variables)))),
            notes=(*_notes(meanings), *table.notes),
            options=ImportOptions(missing_in=codes).chosen(),  # a setting, which can be changed
        )
        return with_encoding(table, options.encoding or encoding, options)

    def _load(self, path: Path, encoding: str | None) -> tuple[list[Variable], str]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of a repeated name, which it mends
                frame, about = self._frame(path, encoding)
            return [_variable(cells, about) for cells in frame], about.file_encoding or ""
        except (Refusal, MemoryError):
            raise
        except Exception as error:  # the bindings pass on whatever a bad value raises
            if isinstance(error, UnicodeError) or any(
                words in str(error) for words in ("encoding", "character set")
            ):
                raise Ambiguous(
                    f"The text in the {self.package} file is not in the encoding that it was read "
                    "in. Name its encoding with --encoding.",
                    "encoding",
                ) from None
            raise self._damaged(str(error).partition("\n")[0]) from None

    def _frame(self, path: Path, encoding: str | None) -> "tuple[pl.DataFrame, metadata_container]":
        import pyreadstat

        settings: dict[str, object] = {"output_format": "polars"}
        if encoding and self.function != "read_por":
            settings["encoding"] = encoding
        if self.function == "read_sav":
            settings["user_missing"] = True  # so that an export has the codes as they were

        def read(**part: object) -> "tuple[pl.DataFrame, metadata_container]":
            with path.open("rb") as file:
                return getattr(pyreadstat, self.function)(file, **settings | part)  # type: ignore[no-any-return]

        _, about = read(metadataonly=True)
        width = len(about.column_names)
        limits.check_shape(about.number_rows or 0, width)
        step = _CELLS_AT_ONCE // max(width, 1)
        blocks: list[pl.DataFrame] = []
        while not blocks or blocks[-1].height == step:
            limits.check_shape(len(blocks) * step, width)
            blocks.append(read(row_offset=len(blocks) * step, row_limit=step)[0])
        filled = [block for block in blocks if block.height] or blocks
        frame = pl.concat(filled, how="vertical_relaxed")
        if dates := [name for name in about.missing_ranges if frame[name].dtype.is_temporal()]:
            # A code among dates would pass for a day in 1582.
            frame = frame.with_columns(*read(usecols=dates, user_missing=False)[0])
        return frame, about

    def _damaged(self, cause: str) -> Refusal:
        return Refusal(f"The {self.package} file is damaged ({cause}). Save it again.")


def _variable(cells: pl.Series, about: "metadata_container") -> Variable:
    name = cells.name
    if cells.dtype == pl.String:
        cells = cells.replace("", None)
    elif cells.dtype.is_float():
        cells = _as_typed_in(cells, single=about.readstat_variable_types[name] == "float")
    labels: dict[Code, str] = {
        code: label
        for code, label in about.variable_value_labels.get(name, {}).items()
        if isinstance(code, str) == (cells.dtype == pl.String)  # Stata's .a to .z are gaps already
    }
    ranges = [(r["lo"], r["hi"]) for r in about.missing_ranges.get(name, ()) if isinstance(r, dict)]
    description = about.column_names_to_labels.get(name) or ""
    if cells.dtype.is_temporal():
        return Variable(showable(cells), description)
    found = cells.drop_nulls().unique().sort().to_list() if ranges else []
    return Variable(
        cells,
        description,
        labels=labels,
        missing=tuple(code for code in found if any(low <= code <= high for low, high in ranges)),
        ordinal=about.variable_measure.get(name) == "ordinal",
    )


def _as_typed_in(cells: pl.Series, *, single: bool) -> pl.Series:
    """3 and 1.1, where the file holds 3.0 and 1.10000002."""
    if single:
        cells = cells.cast(pl.Float32).cast(pl.String).cast(pl.Float64)
    whole = ((cells == cells.round()) & (cells.abs() < 2**53)).all()
    return cells.cast(pl.Int64) if whole else cells


def _described(column: Column, variable: Variable) -> Column:
    words = " ".join(variable.description.split())
    return column if words.lower() == column.name.lower() else replace(column, description=words)


def _notes(meanings: Sequence[Meaning]) -> Iterator[str]:
    if coded := [f'"{m.cells.name}" ({listing(m.gaps, 3)})' for m in meanings if m.gaps]:
        yield f"Read as gaps the codes that the file marks as no answer in {listing(coded)}."
    if scales := [m.cells.name for m in meanings if m.verdict == MEASUREMENT]:
        yield f"Read the labeled steps of {quoted_listing(scales)} as their numbers."


SPSS = _Reader("SPSS", "read_sav").format(rb"\$FL[23].{60}[\x00-\x03]{4}|\$FL[23]@\(#\)")
SPSS_PORTABLE = _Reader("SPSS", "read_por").format(rb".{0,200}SPSS PORT FILE|.{400,500}SPSSPORT")
STATA = _Reader("Stata", "read_dta").format(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
SAS = _Reader("SAS", "read_sas7bdat").format(rb"\0{12}\xc2\xea\x81\x60")
SAS_TRANSPORT = _Reader("SAS", "read_xport").format(rb"HEADER RECORD\*{7}LIB")
