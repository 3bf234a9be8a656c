"""Text whose columns are lined up with blanks."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from clusterlab.tables.grid import text_schema

_QUOTED = r'"(?:""|\\"|[^"])*"'
WORDS = rf"{_QUOTED}|[^ \t]+"
"""A cell between runs of blanks."""
PHRASES = rf"{_QUOTED}|[^ \t]+(?: [^ \t]+)*"
"""A cell between runs of two blanks or more: "New York" is one."""
TABBED = r"[^\t]+"
"""A cell between runs of tabs."""
_MOST_CUTS = 5000
"""Each cut reads a line from its start, so the time grows with the square of their number."""


def gutters(lines: Sequence[str]) -> tuple[int, ...]:
    """A place in each stretch that all lines leave blank. Only these reveal an empty cell."""
    lines = [line.rstrip() for line in lines if "  " in line and re.search(r"\S  +\S|^  ", line)]
    if len(lines) < 3 or any("\t" in line for line in lines):
        return ()
    inked = np.zeros(max(map(len, lines)), np.int64)
    between_words = np.zeros_like(inked)
    for line in lines:
        inked[: len(line)] += np.array(list(line)) != " "
        between_words[[blank.start() for blank in re.finditer(r"(?<=\S) (?=\S)", line)]] += 1
    # A stretch that one line alone fills is a word of a name, and no cut should tear it off.
    spans = [span.span() for span in re.finditer("x+", "".join(np.where(inked, "x", " ")))]
    columns = [(start, stop) for start, stop in spans if inked[start:stop].max() > 1]
    if len(columns) > _MOST_CUTS:
        return ()
    return tuple(
        min(reversed(range(stop, start)), key=lambda at: (inked[at], between_words[at]))
        for (_, stop), (start, _) in pairwise(columns)
    )


def split_lines(lines: pl.Series, cell_pattern: str, cuts: Sequence[int]) -> pl.Series:
    """Each line's list of cells: cut at `cuts` where they all fall on blanks, else by pattern."""
    line = pl.col("line")
    # A comment keeps its mark on its first word, so that "# x y" has as many cells as a row.
    cells = line.str.replace(r"^#[ \t]+", "# " if cell_pattern == TABBED else "#")
    cells = cells.str.extract_all(cell_pattern)
    if cell_pattern == TABBED:  # a line that has the usual number of tabs may have an empty cell
        plain = line.str.split("\t")
        usual = cells.list.len().mode().max()
        cells = pl.when(plain.list.len() == usual).then(plain).otherwise(cells)
    if cuts:
        fits = pl.all_horizontal(line.str.slice(cut, 1).is_in([" ", ""]) for cut in cuts)
        lengths = [*np.diff([0, *cuts]).tolist(), None]
        pieces = map(line.str.slice, [0, *cuts], lengths)
        sliced = pl.concat_list(piece.str.strip_chars() for piece in pieces)
        cells = pl.when(fits & ~line.str.starts_with("#")).then(sliced).otherwise(cells)
    return lines.to_frame("line").select(cells).to_series()


def split_aligned(text: str, cell_pattern: str, cuts: Sequence[int]) -> pl.Series:
    """Each line's list of cells, without their quotation marks."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    rows = split_lines(pl.Series([text]).str.split("\n").explode(), cell_pattern, cuts)
    if '"' not in text:
        return rows
    inside = pl.element().str.replace(r'^"(.*)"$', "$1")
    return rows.list.eval(inside.str.replace_all(r'["\\]"', '"'))


def frame_of_lists(rows: pl.Series) -> pl.DataFrame:
    names = list(text_schema(max(int(rows.list.len().to_numpy().max()), 1)))
    cells = rows.list.eval(pl.element().replace("", None))
    return cells.list.to_struct(fields=names).struct.unnest()
