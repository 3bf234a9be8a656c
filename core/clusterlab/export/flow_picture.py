"""The moves as a drawing in SVG: the clusters before and now, and a ribbon for each move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain
from pathlib import Path

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write
from clusterlab.export.move_tables import AFTER, BEFORE, Comparison
from clusterlab.export.name_lines import letters_in, name_lines

_LETTER_WIDTH, _LINE_HEIGHT = 0.6, 1.25
"""In font sizes."""
_BAR, _MARGIN, _THINNEST = 12, 8, 0.8
_LEAST_FONT, _MOST_LINES = 9, 4


@dataclass(frozen=True)
class Look:
    width: float = 760
    height: float = 480
    """It grows if the names need more."""
    font: str = "sans-serif"
    font_size: float = 13
    ink: str = "#1c2128"
    paper: str = "#ffffff"


def write_picture(comparison: Comparison, path: Path) -> None:
    require_svg(path)
    with atomic_write(path) as file:
        file.write(page_svg(comparison).encode())


def page_svg(comparison: Comparison) -> str:
    """For a file or a notebook, where it can be as tall as it likes."""
    return flow_svg(comparison, Look(height=max(Look.height, 52 * _bars(comparison))))


def require_svg(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise Refusal(f"Cannot write {path.name}: end the picture's name with .svg.")


def flow_svg(comparison: Comparison, look: Look, focus: Sequence[int] = ()) -> str:
    """`focus` brings out the ribbons from one label, or the one between two."""
    drawing = _Drawing(comparison, look)
    size = f'width="{look.width:.0f}" height="{drawing.height:.0f}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="0 0 {look.width:.0f} {drawing.height:.0f}" fill="{look.ink}" '
            f'font-family="{escape(look.font)}" font-size="{drawing.font_size:.1f}">',
            f'<rect {size} fill="{look.paper}"/>',
            *drawing.ribbons(tuple(focus)),
            *drawing.bars(BEFORE, "Before"),
            *drawing.bars(AFTER, "Now"),
            "</svg>",
        ]
    )


def _bars(comparison: Comparison) -> int:
    return max(map(len, comparison.totals))


class _Drawing:
    def __init__(self, comparison: Comparison, look: Look) -> None:
        self._comparison, self._width = comparison, look.width
        lines = _bars(comparison) + 4
        self.font_size = min(look.font_size, max(look.height / lines / 1.5, _LEAST_FONT))
        self._line = _LINE_HEIGHT * self.font_size
        self.height = max(look.height, (lines + 2) * self._line)
        self._top = _MARGIN + 1.5 * self._line
        self._room = self.height - self._top - _MARGIN
        self._gap = min(self._line, 0.15 * self._room / lines)
        fitting = self._room / self._line / _bars(comparison)
        self._most_lines = min(max(int(0.8 * fitting), 1), _MOST_LINES)
        self._texts = [self._labels(side) for side in (BEFORE, AFTER)]
        # Without ribbons, the files may be of any two sizes, and it is the shares that compare.
        self._scales = [self._largest_scale(side) for side in (BEFORE, AFTER)]
        if comparison.flows:
            self._scales = [min(self._scales)] * 2
        longest = (max(map(letters_in, chain(*own.values()))) for own in self._texts)
        left, right = (own * _LETTER_WIDTH * self.font_size + 2 * _MARGIN for own in longest)
        self._edges = left + _BAR, look.width - right - _BAR
        self._tops = [dict(self._stacked(side)) for side in (BEFORE, AFTER)]

    def bars(self, side: int, heading: str) -> Iterator[str]:
        x = self._edges[side] - _BAR * (side == BEFORE)
        beside, anchor = (x - 6, "end") if side == BEFORE else (x + _BAR + 6, "start")

        def text(words: str, middle: float, weight: str = "normal") -> str:
            place = f'x="{beside:.1f}" y="{middle + 0.35 * self.font_size:.1f}"'
            return f'<text {place} text-anchor="{anchor}" font-weight="{weight}">{words}</text>'

        yield text(heading, _MARGIN + self._line / 2, "bold")
        for label, rows in self._comparison.totals[side].items():
            top, height = self._tops[side][label], rows * self._scales[side]
            yield (
                f'<rect x="{x:.1f}" y="{top:.1f}" width="{_BAR}" '
                f'height="{max(height, _THINNEST):.1f}" fill="{self._comparison.color(label)}"/>'
            )
            lines = self._texts[side][label]
            for at, line in enumerate(lines):
                yield text(
                    escape(line), top + height / 2 + (at - (len(lines) - 1) / 2) * self._line
                )

    def ribbons(self, focus: tuple[int, ...]) -> list[str]:
        """Those who stayed are pale, and lie under those who moved."""
        (left, right), (starts, ends) = self._edges, map(dict, self._tops)
        middle, drawn = (left + right) / 2, []
        for (was, now), rows in self._comparison.flows.items():
            a, b, height = starts[was], ends[now], rows * self._scales[BEFORE]
            starts[was], ends[now] = a + height, b + height
            c, d = (top + max(height, _THINNEST) for top in (a, b))
            # One that is drawn thicker than it is gets paler, or hundreds would hide the rest.
            opacity = 0.3 if was == now else 0.7 * min(max(height / _THINNEST, 0.15), 1)
            if focus:
                opacity = 0.9 if (was, now)[: len(focus)] == focus else opacity / 5
            outline = (
                f"M{left:.1f},{a:.1f} C{middle:.1f},{a:.1f} {middle:.1f},{b:.1f} "
                f"{right:.1f},{b:.1f} V{d:.1f} C{middle:.1f},{d:.1f} {middle:.1f},{c:.1f} "
                f"{left:.1f},{c:.1f}Z"
            )
            fill = f'fill="{self._comparison.color(was)}" fill-opacity="{opacity:.2f}"'
            drawn.append((opacity, f'<path d="{outline}" {fill}/>'))
        return [path for _, path in sorted(drawn)]

    def _slot(self, side: int, label: int, scale: float) -> float:
        """However thin a bar is, its name needs its lines."""
        rows, lines = self._comparison.totals[side][label], len(self._texts[side][label])
        return max(rows * scale + self._gap, (lines + 0.3 * (self._most_lines > 1)) * self._line)

    def _largest_scale(self, side: int) -> float:
        """Pixels for a row."""
        totals = self._comparison.totals[side]
        scale = self._room / sum(totals.values())
        while sum(self._slot(side, label, scale) for label in totals) > self._room:
            scale *= 0.99
        return scale

    def _stacked(self, side: int) -> Iterator[tuple[int, float]]:
        top, scale = self._top, self._scales[side]
        for label, rows in self._comparison.totals[side].items():
            slot = self._slot(side, label, scale)
            yield label, top + (slot - rows * scale) / 2
            top += slot

    def _labels(self, side: int) -> dict[int, list[str]]:
        labels, letters = {}, int(0.32 * self._width / _LETTER_WIDTH / self.font_size)
        for label, rows in self._comparison.totals[side].items():
            title, size = self._comparison.title(label, side), f"({rows:,})"
            if self._most_lines == 1:
                lines = name_lines(title, label, letters - len(size) - 1, 1)
            else:
                lines = name_lines(title, label, letters, self._most_lines - 1)
            last = f"{lines[-1]} {size}"
            has_room = self._most_lines == 1 or letters_in(last) <= letters
            labels[label] = [*lines[:-1], last] if has_room else [*lines, size]
        return labels
