"""Finding the table in a grid, and saying what was left aside."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, shortened
from clusterlab.base.work import report
from clusterlab.tables.cells.kinds.kinds import Verdict
from clusterlab.tables.cells.notations.formula_guards import unguarded
from clusterlab.tables.cells.notations.numbers import share_of_numbers
from clusterlab.tables.grid import (
    LINE,
    Grid,
    filled_columns,
    has_text,
    on_lines,
    places_where,
    positions,
    rows_where,
    without_blank_rows,
)
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.locate.baskets import are_lists
from clusterlab.tables.locate.footer import footer_start, interruptions
from clusterlab.tables.locate.header import Header, find_header, header_at, no_header
from clusterlab.tables.locate.row_shapes import Rows
from clusterlab.tables.locate.totals import Blocks, closing_totals, subtotals

_EDGE_ROWS, _FEWEST_FULL_ROWS, _MOST_SHORT_ROWS = 300, 20, 50
_EDGE_CELLS = 100_000


class NoRows(Refusal):
    """There is no table here, though there may be one on another sheet."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    names: Mapping[str, str]
    """The table's columns, from their position in the grid to the name that the file gives."""
    has_header: bool
    body: pl.DataFrame
    """The table's part of the grid in which it was found, with `LINE`."""
    is_data: pl.Expr
    declared: Mapping[int, Verdict]
    """What the header says that the columns are, by their place in the table."""
    questions: Sequence[str]
    """What a survey asked in each column; empty if the header does not say."""
    notes: tuple[str, ...]

    def cut(self, frame: pl.DataFrame) -> pl.DataFrame:
        """As `body`, for any block of the same file."""
        return _cut(frame, self.is_data, list(self.names))


def _cut(frame: pl.DataFrame, is_data: pl.Expr, columns: list[str]) -> pl.DataFrame:
    absent = {*columns, *is_data.meta.root_names()} - set(frame.columns)
    empty = pl.repeat(None, frame.height, dtype=pl.String, eager=True)
    frame = frame.hstack([empty.alias(name) for name in absent])
    return without_blank_rows(rows_where(frame, is_data)[[LINE, *columns]], columns)


class _Sieve:
    """Takes out the rows that are not data, and says so each time."""

    def __init__(self, grid: Grid, blocks: Blocks | None) -> None:
        self._blocks = blocks
        self.rows = without_blank_rows(grid.frame, positions(grid.frame))
        self.is_data = pl.lit(True)
        self.notes: list[str] = []
        self._word = grid.line_word
        self._all_lines, self._filled_lines = grid.frame[LINE], self.rows[LINE]

    def blocks(self) -> Iterator[pl.DataFrame]:
        """All the rows that are left, also those of the file that the grid does not hold."""
        if self._blocks is None:
            return iter([self.rows])
        return (_cut(frame, self.is_data, positions(self.rows)) for frame in self._blocks())

    def skip_lines(self, lines: list[int], what: str) -> None:
        if lines:
            self.skip(pl.col(LINE).is_in(lines), what, len(lines))

    def skip(self, which: pl.Expr, what: str = "", amount: int = 0) -> None:
        skipped = places_where(self.rows, which)
        self.is_data &= ~which
        if skipped.is_empty():
            return
        before, self.rows = self.rows, rows_where(self.rows, ~which)
        if not what and not self.rows.is_empty():
            return
        line, *cells = before.row(skipped[0])
        text = _excerpt(" ".join(filter(None, cells)))
        if self.rows.is_empty():
            raise NoRows(f'There are no rows of data, only text such as "{text}".')
        amount = amount or len(skipped)
        where = f"{'from ' if amount > 1 else ''}{self._word} {line:,}"
        self.notes.append(f'Skipped {count(amount, self._word)} {what} ({where}: "{text}").')

    def note_empty_rows(self) -> None:
        first, last = self.rows[LINE][0], self.rows[LINE][-1]
        every = int(self._all_lines.is_between(first, last).sum())
        if empty := every - int(self._filled_lines.is_between(first, last).sum()):
            self.notes.append(f"Skipped {count(empty, f'empty {self._word}')} within the table.")


def edge_rows(frame: pl.DataFrame) -> int:
    """How many rows at each end are looked at closely: enough to get past titles and notes."""
    middle = frame.to_series(frame.width // 2)
    short = max(end(_MOST_SHORT_ROWS).null_count() for end in (middle.head, middle.tail))
    return min(_EDGE_ROWS, max(_FEWEST_FULL_ROWS + short, _EDGE_CELLS // frame.width))


def find_layout(grid: Grid, options: ImportOptions, blocks: Blocks | None = None) -> Layout:
    """If the grid is abridged, `blocks` goes through the whole file, for its totals."""
    report("Finding the table")
    sieve, line = _Sieve(grid, blocks), pl.col(LINE)
    if sieve.rows.is_empty():
        raise NoRows("There is nothing to read: every cell is empty.")
    if options.header_row:
        _check_header_row(grid, sieve.rows, options.header_row)
        sieve.skip(line < options.header_row, "above the table")
    edge = edge_rows(grid.frame)
    if options.header_row is None:
        _skip_long_comment(sieve, edge // 2)
    head = Rows.of(sieve.rows.head(edge), options.missing_codes)
    with np.errstate(all="ignore"):  # sums of 1e308
        header = _header(head, options.header_row)
        _skip_heading(sieve, head, header)
        written = header.names if header.row is None else head.cells[header.row]
        headings = [] if header.row is None else head.cells[header.row : header.first_data]
        sieve.skip(interruptions(sieve.rows, head, headings), "of comments or repeated names")
        lists = are_lists(head)
        tail = Rows.of(sieve.rows.tail(edge), options.missing_codes)
        if (end := footer_start(tail, written, lists=lists)) < len(tail):
            sieve.skip(line >= tail.lines[end], "below the table")
            tail = Rows.of(sieve.rows.tail(edge), options.missing_codes)
        sieve.skip_lines(closing_totals(sieve.rows, tail, sieve.blocks), "of totals")
        sieve.skip_lines(subtotals(sieve.rows, head, sieve.blocks), "of subtotals")
    sieve.note_empty_rows()

    body, columns = sieve.rows, positions(grid.frame)
    names = dict(zip(columns, _names(grid, head, header, body), strict=True))
    filled = filled_columns(body, columns)
    used = {at for at in columns if names[at] or at in filled}
    margins = list(_beside_the_table(body, names, filled, lists=lists))
    used.difference_update(margins)
    kept = {at: names[at] for at in columns if at in used}
    notes = [*sieve.notes, *_margin_notes(grid, body, margins)]
    if not lists:
        notes += _uneven_notes(grid, body, kept)
    if header.row is None and options.header_row is None:
        notes.append("Found no header, so the columns are numbered.")
    declared = dict(zip(columns, header.declared, strict=False))
    asked = dict(zip(columns, header.questions, strict=False))
    table = body if len(kept) == len(columns) else body[[LINE, *kept]]
    return Layout(
        names=kept,
        has_header=header.row is not None,
        body=without_blank_rows(table, list(kept)) if margins else table,
        is_data=sieve.is_data,
        declared={place: kind for place, at in enumerate(kept) if (kind := declared.get(at))},
        questions=[asked.get(at, "") for at in kept] if asked else (),
        notes=tuple(notes),
    )


def _check_header_row(grid: Grid, rows: pl.DataFrame, line: int) -> None:
    if line > rows[LINE][-1] or line not in rows[LINE]:
        raise Ambiguous(
            f"{grid.line_word.title()} {line:,} is empty or past the end, so it cannot be the "
            "header. Choose another with --header-row, or 0 for none.",
            "header_row",
        )


def _skip_long_comment(sieve: _Sieve, most: int) -> None:
    """So that it does not fill the rows that are looked at. Its last line may hold the names."""
    starts = sieve.rows["0"].head(100 * most)
    length = starts.str.contains(r"^#(?:\D|$)").fill_null(False).arg_min()
    if length and length > most:
        sieve.skip(pl.col(LINE) < sieve.rows[LINE][length - 1], "of comments")


def _header(head: Rows, chosen: int | None) -> Header:
    if chosen is None:
        return find_header(head)
    return header_at(head, 0) if chosen else no_header(head)


def _skip_heading(sieve: _Sieve, head: Rows, header: Header) -> None:
    line = pl.col(LINE)
    top = head.lines[header.first_data if header.row is None else header.row]
    sieve.skip(line < top, "above the table")
    if header.row is not None:
        sieve.skip(line == top)
        sieve.skip(line <= head.lines[header.first_data - 1], "under the header")


def _names(grid: Grid, head: Rows, header: Header, body: pl.DataFrame) -> list[str]:
    """The header's names, moved over if it leaves out the row names as R's write.table does."""
    names = unguarded(pl.Series(header.names, dtype=pl.String)).to_list()
    if header.row is None:
        return names
    lines = [head.lines[header.row], *body[LINE].head(20)]
    lengths = [grid.lengths[line - 1] for line in lines if line <= len(grid.lengths)]
    if len(lengths) < 2 or set(lengths[1:]) != {lengths[0] + 1} or lengths[0] >= len(names):
        return names
    first, last = body["0"].head(_EDGE_ROWS), body[str(lengths[0])].head(_EDGE_ROWS)
    row_names = first.is_unique().all() and not first.str.contains(r"^-?\d*[.,]\d+$").any()
    return ["", *names[:-1]] if row_names and has_text(last).any() else names


def _beside_the_table(
    body: pl.DataFrame, names: dict[str, str], filled: Collection[str], *, lists: bool
) -> Iterator[str]:
    """Sparse outer columns that are nameless text, or are set off by an empty column."""

    def is_sparse(at: str) -> bool:
        return 2 * body[at].null_count() >= body.height or at not in filled

    right, left = (list(takewhile(is_sparse, order))[::-1] for order in (reversed(names), names))
    if len(left) == len(names):
        return
    for side in (right, left):
        apart = False
        for at in side:
            apart = apart or not (names[at] or at in filled)
            if names[at]:
                # A named column of numbers is data, however sparse it is and wherever it stands.
                beside = apart and share_of_numbers(body[at]) <= 0.5
            else:
                remarks = side is right and not lists
                beside = at in filled and (apart or (remarks and share_of_numbers(body[at]) < 0.5))
            if beside:
                yield at


def _margin_notes(grid: Grid, body: pl.DataFrame, margins: list[str]) -> Iterator[str]:
    if margins:
        texts = body[[LINE, *margins]].select(LINE, pl.coalesce(margins))
        found = texts.drop_nulls().head(1).rows()
        example = [f' ({grid.line_word} {line:,}: "{_excerpt(text)}")' for line, text in found]
        yield f"Skipped the notes beside the table{''.join(example)}."


def _uneven_notes(grid: Grid, body: pl.DataFrame, names: Mapping[str, str]) -> Iterator[str]:
    """A long row may have a separator in a cell, and blanks do not say what a short row lacks."""
    last = list(names)[-1]
    filled = body[last].is_not_null()
    if grid.separator and not names[last] and 10 * filled.sum() <= max(3 * body.height, 10):
        uneven, than = filled, "more"
    elif grid.separator == " " and not filled.all():
        uneven, than = ~filled, "fewer"
    else:
        return
    lines = body[LINE].filter(uneven).to_list()
    if len(lines) < body.height:
        yield (
            f"There are {than} cells than usual {on_lines(lines)}. "
            "Check that the cells there are in the right columns."
        )


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return shortened(text, 40)
