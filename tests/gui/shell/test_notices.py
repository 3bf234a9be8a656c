"""No notice is lost, or covered, because of another."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect

from clusterlab_gui.state.notices import Notice, Tone


@pytest.fixture
def bar(app, tmp_path):
    """With a caution about gaps, and behind it a note about the skipped title."""
    points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([0, 9, 18], 30)[:, None]
    lines = [f"{x:.2f},{'' if row % 9 == 4 else f'{y:.2f}'}" for row, (x, y) in enumerate(points)]
    (path := tmp_path / "gaps.csv").write_text("\n".join(["Our survey", "", "a,b", *lines]))
    app.open(path)
    assert "10 of 90" in app.notice
    return app.window.views.notices


def test_more_turns_to_the_next_notice_and_closes_none(app, bar):
    line, caution = bar.standing, app.notice
    assert line.more_button.text() == "1 of 2 ▸"
    app.click(line.more_button)
    assert line.more_button.text() == "2 of 2 ▸"
    assert "Skipped" in app.notice
    app.press("Ctrl+A")
    assert "Skipped" in app.notice
    app.click(line.more_button)
    assert app.notice == caution
    app.click(line.close_button)
    assert "Skipped" in app.notice
    assert not line.more_button.isVisible()


def test_a_reply_leaves_a_caution_in_sight(app, bar):
    app.command("unusual")
    assert "unusual" in bar.reply.text.text()
    assert "10 of 90" in app.notice
    app.click(bar.reply.close_button)
    assert ("unusual" in app.notice, "10 of 90" in app.notice) == (False, True)


def test_notices_lie_over_the_canvas_and_never_move_it(app, bar):
    def place():
        return QRect(app.canvas.mapTo(app.window, QPoint()), app.canvas.size()), app.canvas.mapping

    before = place()
    assert before[0].contains(QRect(bar.mapTo(app.window, QPoint()), bar.size()))
    app.workspace.tell(Notice("A long reply. " * 30))
    app.settle()
    assert bar.reply.text.height() >= bar.reply.text.heightForWidth(bar.reply.text.width())
    assert place() == before
    while app.notice:
        app.click(next(line for line in bar.lines if line.isVisible()).close_button)
    assert place() == before


def test_on_another_page_a_notice_hides_nothing(app, bar):
    page = app.page("Data")
    assert page.mapFromGlobal(bar.mapToGlobal(QPoint())).y() >= page.height()


def test_a_reply_sweeps_away_only_the_reply_before(app, bar):
    app.workspace.tell(Notice("An earlier reply.", Tone.PROBLEM))
    app.command("unusual")
    app.click(bar.standing.more_button)
    assert "earlier" not in app.notice
    assert all(word in app.notice for word in ("unusual", "Skipped"))


def test_a_note_that_waited_behind_a_caution_gets_its_turn(app, bar):
    app.answer("Fill the gaps")
    assert "Skipped" in app.notice
    app.set("k", 4)
    assert app.notice == ""


def test_a_note_does_not_outlive_its_table(app, bar):
    app.sample("moons")
    assert app.notice == ""


def test_a_notice_is_seen_again_after_the_bar_was_empty(app):
    app.sample("blobs")
    line = app.window.views.notices.reply
    for message in ("First.", "Second, and longer. " * 12, "Third."):
        app.workspace.tell(Notice(message))
        app.settle()
        assert line.height() >= line.heightForWidth(line.width()) > 0
        app.click(line.close_button)
