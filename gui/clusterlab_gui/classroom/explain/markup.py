"""Pseudocode and arithmetic as rich text. Every word goes through `escape`."""

from collections.abc import Collection, Sequence
from html import escape
from itertools import count

from clusterlab.algorithms.algorithm import Line
from clusterlab.algorithms.worked_arithmetic import Grid, Part, Row, Sum, Working
from clusterlab.base.wording import shortened
from clusterlab_gui.style.theme import Theme

_LONGEST_NAME = 24
# At the full width, rounding can bring up a scroll bar.
_TABLE = "<table width='99%' cellspacing='0' cellpadding='1' style='margin-bottom:{gap}px'>"


def pseudocode_html(lines: Sequence[Line], lit: Collection[Line], theme: Theme) -> str:
    """A lit line has a pointer too, so that it does not depend on color."""
    rows, numbers = [], count(1)
    for line in lines:
        look = f"bgcolor='{theme.highlight}'" if line in lit else f"style='color:{theme.muted}'"
        number, indent = ("", "&nbsp;&nbsp;") if line.aside else (next(numbers), "")
        rows.append(
            f"<tr {look}><td width='12'>{'▸' * (line in lit)}</td><td>{number}&nbsp;</td>"
            f"<td width='100%'>{indent}{escape(line.text)}</td></tr>"
        )
    return f"{_TABLE.format(gap=0)}{''.join(rows)}</table>"


def working_html(working: Working, colors: Sequence[str], theme: Theme) -> str:
    blocks = [_part(part, colors, theme) for part in working.parts]
    if working.units:
        blocks.append(_paragraph(escape(working.units), f"color:{theme.muted}"))
    return "".join(blocks)


def _part(part: Part, colors: Sequence[str], theme: Theme) -> str:
    if isinstance(part, Sum):
        terms = escape(part.terms).replace(" − ", "&nbsp;−&nbsp;")  # lines break between terms
        terms = terms.replace("+ |", "+ |&#8288;")  # and not after an opening bar
        return _paragraph(f"{terms} =&nbsp;<b>{escape(part.outcome)}</b>", "margin-left:10px")
    return _grid(part, colors, theme) if isinstance(part, Grid) else _paragraph(escape(part))


def _paragraph(content: str, style: str = "") -> str:
    return f"<p style='margin-top:0; margin-bottom:5px; {style}'>{content}</p>"


def _grid(grid: Grid, colors: Sequence[str], theme: Theme) -> str:
    muted = f"style='color:{theme.muted}'"
    rows = [f"<tr {muted}><td>{escape(grid.header[0])}</td>{_cells(grid.header[1:])}</tr>"]
    rows += [_row(row, colors, theme) for row in grid.rows]
    if grid.rest:
        rows.append(f"<tr {muted}><td colspan='{len(grid.header)}'>{escape(grid.rest)}</td></tr>")
    return f"{_TABLE.format(gap=5)}{''.join(rows)}</table>"


def _row(row: Row, colors: Sequence[str], theme: Theme) -> str:
    name = escape(shortened(row.name, _LONGEST_NAME))
    if row.cluster is not None and row.cluster < len(colors):
        name = f"<span style='color:{escape(colors[row.cluster])}'>●</span>&nbsp;{name}"
    look = f"bgcolor='{theme.highlight}' style='font-weight:600'" if row.wins else ""
    return f"<tr {look}><td>{name}</td>{_cells(row.cells)}</tr>"


def _cells(texts: Sequence[str]) -> str:
    return "".join(
        f"<td align='right' style='white-space:nowrap'>&nbsp;{escape(text)}</td>" for text in texts
    )
