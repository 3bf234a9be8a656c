import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextTable
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clusterlab import __version__
from clusterlab_gui.help.licenses import required_packages
from clusterlab_gui.help.typesetting import spans
from clusterlab_gui.style.theme import DARK, LIGHT
from clusterlab_gui.widgets.mac import local_keys

FILLER = "Words.\n\n" * 80
PAGES = {
    "README.md": "# Front\n\n[Limits](docs/data.md#limits-k--2) [site](https://example.org/) "
    "[code](core/api.py)\n\n![wide](docs/images/wide.png)\n\n"
    "| Page |\n|---|\n| [Start](docs/getting-started.md) |\n| [Data](docs/data.md) |",
    "docs/data.md": f"# Data\n\n[Again](#notes-1)\n\n## Notes\n\n{FILLER}## Limits: `k` > 2\n\n"
    f"[Home](../README.md)\n\n{FILLER}## Notes\n\n{FILLER}",
    "docs/getting-started.md": "# Start\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    "![wide](images/wide.png)\n\n![small](images/small.png)",
    "docs/a-new-page.md": "# New",
}


@pytest.fixture
def manual(app, tmp_path, monkeypatch):
    """The viewer, on a small manual in an awkward folder."""
    folder = tmp_path / "Café #1"
    (folder / "docs" / "images").mkdir(parents=True)
    for name, text in PAGES.items():
        (folder / name).write_text(text, "utf-8")
    for name, width in ("wide", 3000), ("small", 60):
        image = QImage(width, width // 3, QImage.Format.Format_RGB32)
        image.fill(0xFF00FF)
        image.save(str(folder / "docs" / "images" / f"{name}.png"))
    monkeypatch.setattr("clusterlab_gui.help.manual.manual_folder", lambda: folder)
    app.press("F1")
    return app.dialog()


def titles(reader):
    return [reader.contents.item(row).text() for row in range(reader.contents.count())]


def turn_to(reader, title):
    reader.contents.setCurrentRow(titles(reader).index(title))
    return reader.page.toPlainText()


def click_on(page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    QTest.mouseClick(
        page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center()
    )


def top_line(page):
    return page.cursorForPosition(QPoint(30, 8)).block()


def picture_widths(page):
    """Of the pictures as they are painted, from the top."""
    QApplication.processEvents()
    image = page.viewport().grab().toImage()
    rows = (
        sum(image.pixel(x, y) == 0xFFFF00FF for x in range(image.width()))
        for y in range(0, image.height(), 10)
    )
    return list(dict.fromkeys(filter(None, rows)))


def test_pages_are_listed_in_reading_order(manual):
    assert titles(manual) == ["Front", "Start", "Data", "New"]
    assert manual.page.toPlainText().startswith("Start")
    QTest.keyClick(manual.focusWidget(), Qt.Key.Key_Down)
    assert manual.page.toPlainText().startswith("Data")


def test_links_lead_to_pages_and_headings(manual):
    turn_to(manual, "Front")
    click_on(manual.page, "Limits")
    assert manual.contents.currentItem().text() == "Data"
    assert top_line(manual.page).text() == "Limits: k > 2"
    click_on(manual.page, "Home")
    assert manual.page.toPlainText().startswith("Front")


def test_a_repeated_heading_has_its_own_anchor(manual):
    turn_to(manual, "Data")
    click_on(manual.page, "Again")
    assert top_line(manual.page).text() == "Notes"
    assert top_line(manual.page).blockNumber() > 160


def test_only_web_addresses_leave_the_app(manual, monkeypatch):
    opened = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    turn_to(manual, "Front")
    click_on(manual.page, "code")
    click_on(manual.page, "site")
    assert opened == [QUrl("https://example.org/")]
    links = [cursor.selectedText() for cursor, s in spans(manual.page.document()) if s.anchorHref()]
    assert links == ["Limits", "site", "Start", "Data"]


def test_wide_pictures_shrink_to_fit(manual):
    turn_to(manual, "Start")
    for width in 900, 600:
        manual.resize(width, 600)
        wide, small = picture_widths(manual.page)
        assert manual.page.viewport().width() - 70 < wide < manual.page.viewport().width()
        assert small == 60
        assert manual.page.horizontalScrollBar().maximum() == 0


def test_thin_lines_survive_the_shrinking(manual, tmp_path):
    stripes = np.zeros((1000, 3000, 3), np.uint8)
    stripes[:, ::2] = 255, 0, 0
    Image.fromarray(stripes).save(next(tmp_path.glob("*/docs/images/wide.png")))
    turn_to(manual, "Front")
    turn_to(manual, "Start")
    QApplication.processEvents()
    painted = manual.page.viewport().grab().toImage()
    assert all(90 < painted.pixelColor(x, 220).red() < 165 for x in range(100, 200))


def test_an_open_page_follows_the_theme(app, manual):
    turn_to(manual, "Start")
    for name, theme in ("dark", DARK), ("light", LIGHT):
        app.command(name)
        (table,) = manual.page.document().rootFrame().childFrames()
        assert isinstance(table, QTextTable)
        assert table.cellAt(0, 0).format().background().color().name() == theme.window
        assert manual.page.viewport().grab().toImage().pixelColor(3, 3).name() == theme.paper


def test_the_real_manual_has_no_dead_anchor_or_missing_picture(app):
    app.press("F1")
    reader, anchors, links = app.dialog(), set(), set()
    assert len(titles(reader)) > 3
    for title in titles(reader):
        turn_to(reader, title)
        here = reader.page.document().baseUrl()
        for _, style in spans(reader.page.document()):
            anchors |= {here.resolved(f"#{name}").toString() for name in style.anchorNames()}
            if (link := here.resolved(style.anchorHref())).isLocalFile() and link.hasFragment():
                links.add(link.toString())
            if style.isImageFormat():
                assert style.toImageFormat().width() > 0, style.toImageFormat().name()
    assert not links - anchors


def test_keys_lists_every_key(app):
    app.command("keys")
    cursor = app.dialog().page.document().find("Ctrl+O")
    cursor.movePosition(QTextCursor.MoveOperation.NextCell)
    assert cursor.block().text() == "File > Open"
    cells = re.split(r"\n| or ", app.dialog().page.toPlainText())
    for command in app.window.commands.commands.values():
        for key in command.keys:
            assert local_keys(key) in cells
    assert "Shift+arrows" in cells


def test_about_shows_the_version_and_the_licenses(app):
    app.command("about")
    about = app.dialog()
    assert about.page.toPlainText().startswith(f"ClusterLab {__version__}")
    named = {title.split()[0].lower(): title for title in titles(about)}
    assert "pytest" not in named
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in turn_to(about, "GNU LGPL 3")
    assert "Redistribution and use" in turn_to(about, named["llvmlite"])  # required by numba
    assert "byteorder" in turn_to(about, named["python-calamine"])


def test_about_lists_what_an_extra_brings_only_if_it_is_asked_for(tmp_path, monkeypatch):
    needs = {"clusterlab": ["a[old]>=2"], "a": ['b; extra == "old"', "c; extra == 'new'"]}
    for name in ("clusterlab", "a", "b", "c"):
        lines = [f"Name: {name}", *(f"Requires-Dist: {each}" for each in needs.get(name, ()))]
        (folder := tmp_path / f"{name}-1.dist-info").mkdir()
        (folder / "METADATA").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    assert [package.name for package in required_packages()] == ["a", "b"]


def test_the_window_starts_without_the_readers():
    code = (
        "import sys, clusterlab_gui.window.main_window;"
        "sys.exit('clusterlab_gui.help.reader' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
