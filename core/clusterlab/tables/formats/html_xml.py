"""The HTML, and the XML of Excel 2003, that many systems export under the name .xls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from pathlib import Path
from typing import IO

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.column_names import unique_names
from clusterlab.tables.cells.notations.formula_guards import as_shown
from clusterlab.tables.formats.code_pages import usual_spelling
from clusterlab.tables.formats.decoding import encoding_of, open_text
from clusterlab.tables.formats.file_format import Format, text_starts
from clusterlab.tables.formats.sheet_choice import one_of
from clusterlab.tables.grid import LINE, Grid, frame_of_many
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.locate.table_builder import table_of_grid
from clusterlab.tables.locate.table_layout import NoRows
from clusterlab.tables.table import Table

_Attributes = list[tuple[str, str | None]]

_PIECE_CHARACTERS = 2**17
_LONGEST_TAG = 2**23
_MOST_TABLES = 100
_SPREADSHEET = re.compile(r"<(?:\w+:)?Workbook\b")
_DECLARATION = re.compile(rb"(?i)(?:charset|encoding)=[\"']?([\w-]+)")
_HIDDEN = re.compile(r"display: *none")
_BREAKS = {"br", "p", "div", "li"}


@dataclass
class _Sheet:
    """A table that is being filled, cell by cell."""

    name: str = ""
    rows: list[list[str | None]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    headings: set[int] = field(default_factory=set)
    """The lines that are marked as holding names."""
    decimal: str | None = None
    hidden: bool = False
    closed: bool = False
    text: list[str] | None = None
    """The pieces of the cell that is open."""
    _next: int = 0
    _span: tuple[int, int] = (1, 1)
    _from_above: dict[int, tuple[int, str | None]] = field(default_factory=dict)
    """By column, the last line that a tall cell reaches, and its text."""
    _width: int = 0
    _cells: int = 0

    def start_row(self, line: int = 0) -> None:
        self.end_cell()
        line = max(line, self.lines[-1] + 1 if self.lines else 1)
        self.lines.append(line)
        self.rows.append([])
        self._next = 0
        limits.check_filled(len(self.rows), self._width, self._cells)
        self._from_above = {at: tall for at, tall in self._from_above.items() if tall[0] >= line}
        for place, (_, text) in self._from_above.items():
            self._put(place, text)

    def start_cell(self, across: int, down: int, column: int = 0) -> None:
        self.end_cell()
        if not self.rows:
            self.start_row()
        self._next = max(self._next, column - 1)
        while self._next in self._from_above:
            self._next += 1
        self.text, self._span = [], (across, down)

    def end_cell(self) -> None:
        """A wide cell stands in its first column, and a tall one in each of its rows."""
        if self.text is None:
            return
        text, (across, down) = " ".join("".join(self.text).split()), self._span
        self._cells += 1
        if text or down > 1:
            if (reach := self._next + (across if down > 1 else 1)) > self._width:
                self._width = reach
                limits.check_filled(len(self.rows), self._width, self._cells)
            self._put(self._next, text)
        for offset in range(across if down > 1 else 0):
            last = self.lines[-1] + down - 1
            self._from_above[self._next + offset] = last, None if offset else text
        self._next += across
        self.text = None

    def table(self, options: ImportOptions, wanted: Sequence[str]) -> Table:
        columns = map(as_shown, frame_of_many(self.rows))
        frame = pl.DataFrame([pl.Series(LINE, self.lines, pl.Int64), *columns])
        notes = () if self.closed else ("The file ends inside the table, so rows may be missing.",)
        if options.header_row is None and self.headings == {1} and len(self.rows) > 1:
            options = replace(options, header_row=1)
        return table_of_grid(Grid(frame=frame, decimal=self.decimal, notes=notes), options, wanted)

    def _put(self, place: int, text: str | None) -> None:
        row = self.rows[-1]
        row += [None] * (place + 1 - len(row))
        row[place] = text


class _Parser(HTMLParser):
    """For XML too: it forgives a bare ampersand, and expands no entity that a file defines."""

    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[_Sheet] = []
        self._open: list[_Sheet] = []
        self._ignoring = False

    def handle_data(self, data: str) -> None:
        if self._open and self._open[-1].text is not None and not self._ignoring:
            self._open[-1].text.append(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _start_sheet(self, name: str) -> None:
        self._open.append(_Sheet(name))
        self.sheets.append(self._open[-1])

    def _end_sheet(self) -> None:
        sheet = self._open.pop()
        sheet.end_cell()
        sheet.closed = True


class _Html(_Parser):
    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        given = dict(attrs)
        is_hidden = tag == "span" and bool(_HIDDEN.search(given.get("style") or ""))  # a sort key
        self._ignoring = tag in ("script", "style") or is_hidden or self._is_footnote(tag)
        if tag == "table":
            self._start_sheet(given.get("id") or "")
        elif not self._open:
            return
        elif tag == "tr":
            self._open[-1].start_row()
        elif tag in ("td", "th"):
            self._start_cell(tag, _count(given.get("colspan"), 1), _count(given.get("rowspan"), 1))
        elif tag in _BREAKS:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        self._ignoring = False
        if self._open and tag == "table":
            self._end_sheet()
        elif self._open and tag in ("td", "th", "tr"):
            self._open[-1].end_cell()
        while self._open and tag in ("body", "html"):
            self._end_sheet()

    def _is_footnote(self, tag: str) -> bool:
        """A raised 1 after 120 must not make it 1201."""
        text = self._open[-1].text if self._open and tag == "sup" else None
        return bool(text and "".join(text).rstrip()[-1:].isdigit())

    def _start_cell(self, tag: str, across: int, down: int) -> None:
        sheet = self._open[-1]
        sheet.start_cell(across, down)
        if tag == "td" or across > 1:
            sheet.headings.discard(sheet.lines[-1])
        elif not sheet.rows[-1]:
            sheet.headings.add(sheet.lines[-1])


class _Spreadsheet(_Parser):
    _type: str | None = None
    _in_visible = False

    def handle_starttag(self, tag: str, attrs: _Attributes) -> None:
        tag, given = _local(tag), {_local(name): value for name, value in attrs}
        self._in_visible = tag == "visible"
        if tag == "worksheet":
            self._start_sheet(given.get("name") or "")
        elif not self._open or self._ignoring:
            return
        elif tag == "row":
            self._open[-1].start_row(_count(given.get("index"), 0))
        elif tag == "cell":
            across, down = (_count(given.get(f"merge{way}"), 0) + 1 for way in ("across", "down"))
            self._open[-1].start_cell(across, down, _count(given.get("index"), 0))
        elif tag == "data":
            self._type = given.get("type")
        elif tag == "comment":
            self._ignoring = True

    def handle_data(self, data: str) -> None:
        if self._in_visible and self._open and "Hidden" in data:
            self._open[-1].hidden = True
        if self._type == "Number" and "." in data and self._open:
            self._open[-1].decimal = "."
        elif self._type == "DateTime":
            data = data.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")
        elif self._type == "Boolean":
            data = {"0": "FALSE", "1": "TRUE"}.get(data, data)
        super().handle_data(data)

    def handle_endtag(self, tag: str) -> None:
        tag = _local(tag)
        if tag == "data":
            self._type = None
        elif tag == "comment":
            self._ignoring = False
        elif self._open and tag == "cell":
            self._open[-1].end_cell()
        elif self._open and tag == "worksheet":
            self._end_sheet()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _count(text: str | None, least: int) -> int:
    digits = text and re.match(r"\s*(\d{1,9})", text)
    return max(least, int(digits[1])) if digits else least


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    sheets = _sheets_in(path, options.encoding)
    hidden = [name for name, sheet in sheets.items() if sheet.hidden]
    return one_of(list(sheets), lambda name: sheets[name].table(options, wanted), options, hidden)


def _sheet_names(path: Path) -> list[str]:
    names = list(_sheets_in(path, None))
    return names if len(names) > 1 else []


def _sheets_in(path: Path, encoding: str | None) -> dict[str, _Sheet]:
    with open_text(path, encoding) as file:
        start = file.read(_PIECE_CHARACTERS)
        file.seek(0)
        parser = _Spreadsheet() if _SPREADSHEET.search(start) else _Html()
        _feed(parser, _pieces(file, parser), path.stat().st_size)
    if isinstance(parser, _Spreadsheet) and not all(sheet.closed for sheet in parser.sheets):
        raise Refusal("The XML workbook is damaged: it ends inside a sheet. Export it again.")
    sheets = [sheet for sheet in parser.sheets if any(sheet.rows)]
    if not sheets:
        raise NoRows("The file holds HTML or XML with no table in it. Save it as CSV or XLSX.")
    least = sorted(len(sheet.rows) for sheet in sheets)[-_MOST_TABLES:][0]
    sheets = [sheet for sheet in sheets if len(sheet.rows) >= least][: 2 * _MOST_TABLES]
    names = unique_names(sheet.name or f"Table {place}" for place, sheet in enumerate(sheets, 1))
    return dict(zip(names, sheets, strict=True))


def _pieces(file: IO[str], parser: _Parser) -> Iterator[str]:
    yield from iter(lambda: file.read(_PIECE_CHARACTERS), "")
    # After a long tag, a newer Python waits for as much text again before it goes on.
    # close() would end the wait too, but on an older one it can take hours over damaged markup.
    yield " " * len(parser.rawdata)


def _feed(parser: _Parser, pieces: Iterable[str], size: int) -> None:
    for done, piece in enumerate(pieces):
        report("Reading the file", min(done * _PIECE_CHARACTERS / size, 1))
        try:
            parser.feed(piece)
        except (AssertionError, ValueError) as error:  # how it refuses a broken <![ or &#
            if isinstance(error, Refusal):
                raise
            raise Refusal(f"The markup is damaged on line {parser.getpos()[0]:,}.") from error
        if len(parser.rawdata) > _LONGEST_TAG:
            raise Refusal(
                f"The markup is damaged: a tag on line {parser.getpos()[0]:,} never ends."
            )


def _encoding_of(path: Path) -> str:
    """The code page that it names at its top, unless it has been saved again as Unicode."""
    with path.open("rb") as file:
        named = _DECLARATION.search(file.read(4096))
    declared, found = usual_spelling(named[1].decode()) if named else "", encoding_of(path)
    is_code_page = declared.startswith(("cp", "iso8859")) and declared != "iso8859-1"
    return declared if is_code_page and not found.startswith("utf") else found


_START = (
    rb"<(?:\?xml|!doctype|!--|(?:\w+:)?workbook\b"
    rb"|(?:html|head|meta|title|link|style|script|body|form|table"
    # A survey's first heading may begin with these too, but its next line has no tag.
    rb"|(?:div|span|font|center|h\d|p|br?)(?=.*<table|[^\r\n]*(?:[\r\n]\s*<|\Z)))"
    rb"(?:\s+[\w:-]+\s*=|\s*/?>(?![,;\t|]<?\w)))"
    rb"|[^\n]{0,200}<table\b[^>]*>\s*<"
)
MARKUP = Format(text_starts(_START), _read, sheets=_sheet_names, encoding_of=_encoding_of)
