"""Spacing, colors and anchors, which Qt's Markdown reader leaves out and no style sheet reaches."""

import re
from collections import Counter
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)

from clusterlab_gui.style.theme import Theme

_FIXED = QFontDatabase.SystemFont.FixedFont
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def typeset(document: QTextDocument, theme: Theme) -> None:
    editing = QTextCursor(document)
    editing.beginEditBlock()  # lay out once, at the end
    for block in _blocks(document):
        _space(block, theme)
    for cursor, style in spans(document):
        if style.anchorHref():
            style.setForeground(QColor(theme.accent))
        if style.fontFixedPitch():
            style.setFontFamilies(QFontDatabase.systemFont(_FIXED).families())
            style.clearProperty(QTextFormat.Property.FontPointSize)
        cursor.setCharFormat(style)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame, theme)
    _name_headings(document)
    editing.endEditBlock()


def fit_pictures(document: QTextDocument, width: float, density: float) -> None:
    """Shrink each picture that is wider than `width`, for a screen of this pixel density."""
    for cursor, style in spans(document):
        if style.isImageFormat():
            picture = style.toImageFormat()
            url = document.baseUrl().resolved(picture.name())
            if not (image := QImage(url.toLocalFile())).isNull():
                scale = min(1.0, width / image.width())
                picture.setWidth(image.width() * scale)
                picture.setHeight(image.height() * scale)
                # Left to itself, Qt drops whole lines of pixels, and thin letters with them.
                smooth = image.scaledToWidth(round(picture.width() * density), _SMOOTH)
                document.addResource(QTextDocument.ResourceType.ImageResource, url, smooth)
                cursor.setCharFormat(picture)


def spans(document: QTextDocument) -> list[tuple[QTextCursor, QTextCharFormat]]:
    """Each run of one style, selected. A list, so that the styles can be changed on the way."""
    found = []
    for block in _blocks(document):
        for run in block.textFormats():
            cursor = QTextCursor(document)
            cursor.setPosition(start := block.position() + run.start)
            cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
            found.append((cursor, QTextCharFormat(run.format)))
    return found


def anchor(heading: str) -> str:
    """What follows # in a link to a heading, as GitHub spells it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _space(block: QTextBlock, theme: Theme) -> None:
    style, cursor = block.blockFormat(), QTextCursor(block)
    if style.headingLevel():
        style.setTopMargin(20 if block.position() else 0)
        style.setBottomMargin(8)
    elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        style.setBackground(QColor(theme.window))
        style.setNonBreakableLines(False)  # one long line would make the whole page scroll sideways
    cursor.setBlockFormat(style)


def _rule(table: QTextTable, theme: Theme) -> None:
    style = table.format()
    style.setBorder(1)
    style.setBorderCollapse(True)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(QColor(theme.line))
    style.setCellSpacing(0)
    style.setCellPadding(5)
    style.setTopMargin(6)
    style.setBottomMargin(10)
    table.setFormat(style)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        shaded = cell.format()
        shaded.setBackground(QColor(theme.window))
        cell.setFormat(shaded)


def _name_headings(document: QTextDocument) -> None:
    earlier: Counter[str] = Counter()
    for block in _blocks(document):
        if block.blockFormat().headingLevel():
            name, style, cursor = anchor(block.text()), QTextCharFormat(), QTextCursor(block)
            style.setAnchor(True)
            style.setAnchorNames([f"{name}-{earlier[name]}" if earlier[name] else name])
            earlier[name] += 1
            cursor.movePosition(cursor.MoveOperation.NextCharacter, cursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(style)
