"""A result as a notebook shows it: a sentence and a small table. All text is escaped."""

from collections.abc import Sequence
from html import escape

_MOST_CLUSTERS, _MOST_COLUMNS = 30, 12


def summary_html(opening: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        shown = [*cells[:_MOST_COLUMNS], *["…"] * (len(cells) > _MOST_COLUMNS)]
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in shown)}</tr>"

    body = "".join(line(row, "td") for row in rows[:_MOST_CLUSTERS])
    more = len(rows) - _MOST_CLUSTERS
    return (
        # The classes keep Jupyter from reading what lies between two dollar signs as mathematics.
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(opening)}</p>'
        f"<table><thead>{line(header, 'th')}</thead><tbody>{body}</tbody></table>"
        f"{f'<p>and {more:,} more</p>' * (more > 0)}</div>"
    )
