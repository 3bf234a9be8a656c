"""Paints the steps of a run with the canvas's own layers, away from the canvas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PIL import Image
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QTransform

from clusterlab.base import work
from clusterlab.results.result import Result
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.layers.layer_order import draw_layers, usual_layers
from clusterlab_gui.canvas.positions import axes_of
from clusterlab_gui.classroom.animation.picture_schedule import TimedPicture
from clusterlab_gui.panels.timeline.timeline_bar import describe_moment
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.plot import Plot, padded
from clusterlab_gui.shown import Moment, Selection, Shown, moment_of

_USUAL_WIDTH, _USUAL_HEIGHT = 720, 480
"""At any other size, text and markers grow or shrink with the picture."""
_CAPTION_HEIGHT, _MARGIN = 58, 14
_HEADING_PIXELS, _CAPTION_PIXELS, _PLOT_PIXELS = 14, 18, 12


class StepRenderer:
    """Made on the GUI thread, since the axes need a widget. `render` needs none."""

    def __init__(self, shown: Shown, result: Result, size: QSize) -> None:
        display = replace(shown.display, radius=None, magnify=1.0, arrows=True)
        self._shown = replace(shown, display=display, selection=Selection())
        self.result, self.paper = result, display.theme.paper
        self._density = min(size.width() / _USUAL_WIDTH, size.height() / _USUAL_HEIGHT)
        self._room = size / self._density
        self._backdrop = QImage(size, QImage.Format.Format_RGB32)
        self._backdrop.fill(self.paper)
        axes = _Axes(shown)
        with QPainter(self._backdrop) as painter:
            painter.scale(self._density, self._density)
            axes.paint_at(painter, self._room - QSize(0, _CAPTION_HEIGHT))
        self._font, (self._mapping, self._onto_sheet) = axes.font(), axes.sheet
        axes.deleteLater()

    def render(self, pictures: Sequence[TimedPicture]) -> Iterator[Image.Image]:
        """One picture at a time, so that memory does not grow with their number."""
        layers, shown, result = usual_layers(), self._shown, self.result
        moment: Moment | None = None
        for done, picture in enumerate(pictures):
            work.report(f"Drawing picture {done + 1} of {len(pictures)}", done / len(pictures))
            if moment is None or moment.index != picture.index:
                moment = moment_of(result, picture.index, shown.document.names)
                shown = replace(shown, moment=moment)
            before, image = result.frames[max(picture.index - 1, 0)], self._backdrop.copy()
            if shown.embedding:  # the axes do not hold there
                image.fill(self.paper)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._write_caption(painter, moment)
                painter.setFont(self._font)
                painter.setTransform(self._onto_sheet)
                painter.setClipRect(self._mapping.rect)
                step = Drawing(
                    painter, self._mapping, shown, before, picture.progress, for_file=True
                )
                draw_layers(step, *layers)
            rgb = image.convertToFormat(QImage.Format.Format_RGB888)
            size, stride = (rgb.width(), rgb.height()), rgb.bytesPerLine()
            yield Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", stride)

    def _write_caption(self, painter: QPainter, moment: Moment) -> None:
        theme, width = self._shown.display.theme, self._room.width() - 2 * _MARGIN
        top = self._room.height() - _CAPTION_HEIGHT
        heading = f"{self.result.algorithm.title}  ·  {describe_moment(moment)}"
        painter.scale(self._density, self._density)
        for text, color, pixels, box in (
            (heading, theme.muted, _HEADING_PIXELS, QRectF(_MARGIN, top + 2, width, 20)),
            (moment.caption, theme.ink, _CAPTION_PIXELS, QRectF(_MARGIN, top + 22, width, 28)),
        ):
            font = QFont(self._font)
            font.setPixelSize(pixels)
            overflow = max(QFontMetricsF(font).horizontalAdvance(text) / width, 1)
            font.setPixelSize(int(pixels / overflow))
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


class _Axes(Plot):
    """Empty axes around every point. Painting them tells where the points would go."""

    sheet: tuple[PixelMapping, QTransform]

    def __init__(self, shown: Shown) -> None:
        super().__init__("Animation")
        assert shown.layout is not None
        font = self.font()
        font.setPointSizeF(_PLOT_PIXELS * 72 / self.logicalDpiY())
        self.setFont(font)
        self.set_theme(shown.display.theme)
        for axis, meaning in zip((self.x_axis, self.y_axis), axes_of(shown), strict=True):
            axis.set_axis(meaning)
        self.look_at(padded(shown.layout.bounds), shown.layout.aspect)

    def paint_at(self, painter: QPainter, size: QSize) -> None:
        self.resize_frame(QRectF(0, 0, size.width(), size.height()))
        self.fit_y_axis()  # the ticks depend on the size
        super().paint_at(painter, size)

    def draw(self, painter: QPainter, mapping: PixelMapping) -> None:
        self.sheet = mapping, painter.transform()
