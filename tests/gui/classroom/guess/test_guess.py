import numpy as np
import pytest
from driver import wait_until
from PySide6.QtCore import QAbstractAnimation
from PySide6.QtWidgets import QPushButton

CENTROIDS = np.array([(5.39, 2.27), (5.53, 3.34)])
MEANS = np.array([(5.127, 2.59), (6.057, 3.049)])


@pytest.fixture
def game(app):
    app.sample("retail")
    app.tool("centroid")
    for centroid in CENTROIDS:
        app.type_position(*centroid)
    app.press("Ctrl+G")
    return app.window.classroom.game


def nearest_to_the_asked_point(app, game):
    row = int(game.bar.text.text().split("(Row ")[1].split(")")[0]) - 1
    return int(np.hypot(*(CENTROIDS - app.shown.layout.xy[row]).T).argmin())


def test_good_guesses_score_and_show_the_step(app, game):
    app.press("Right")
    assert app.shown.moment.index == 0
    app.click_at(CENTROIDS[nearest_to_the_asked_point(app, game)])
    assert app.shown.moment.index == 1
    assert game.bar.text.text().startswith("Right!")

    app.press("Right")
    assert "centroid of Cluster 1" in game.bar.text.text()
    app.click_at(MEANS[1])
    assert app.shown.moment.index == 2
    assert game.bar.score.text() == "Score 2 of 2"
    assert len(app.document.settings["centroids"]) == 2


def test_bad_guesses_by_keys_are_set_beside_the_truth(app, game):
    app.press("Right")
    right = nearest_to_the_asked_point(app, game)
    app.press(str(1 - right))
    assert game.bar.text.text().startswith(f"Not quite. It is in Cluster {right}")

    app.press("Right")
    app.press("Shift+Down", times=5)
    app.press("Return")
    assert "You guessed (" in game.bar.text.text()
    assert "(6.057, 3.049)" in game.bar.text.text()
    assert game.bar.score.text() == "Score 0 of 2"


def test_a_button_answers_too(app, game):
    app.press("Right")
    right = f"Cluster {nearest_to_the_asked_point(app, game)}"
    app.click(next(b for b in game.bar.findChildren(QPushButton) if b.accessibleName() == right))
    assert game.bar.score.text() == "Score 1 of 1"


def test_a_click_too_many_adds_no_point_and_the_canvas_stays_put(app, game):
    app.tool("add")
    room = app.canvas.geometry().size()
    app.press("Right")
    assert app.canvas.geometry().size() == room
    for _ in range(2):
        app.click_at((7, 2))
    assert (app.document.dataset.rows, game.guesses) == (30, 1)


def test_a_question_can_be_skipped(app, game):
    app.press("Right")
    app.click(game.bar.skip)
    app.press("Right", times=2)
    assert (app.shown.moment.index, game.guesses) == (2, 0)


def test_play_stops_at_a_question(app, game):
    app.press("Space")
    wait_until(lambda: game.asking)
    assert not app.window.playback.playing


@pytest.mark.parametrize("keys", ["Ctrl+R", "Ctrl+Z", "Alt+4", "Ctrl+G"])
def test_moving_on_withdraws_the_question_and_gives_the_tool_back(app, game, keys):
    app.press("Right")
    assert app.window.toolbox.current.name == "Guess"
    app.press(keys)
    assert game.asking is None
    assert app.window.toolbox.current.name != "Guess"


def test_the_arrows_that_give_the_answer_away_are_hidden(app, game):
    def inked_on_the_way():
        app.window.timeline.slider.setValue(1)
        app.settle()
        wait_until(lambda: app.canvas._glide.state() is QAbstractAnimation.State.Stopped)
        halfway = app.pixel((CENTROIDS[0] + MEANS[0]) / 2)
        return app.canvas.viewport().grab().toImage().pixelColor(halfway).lightness() < 200

    assert not inked_on_the_way()
    app.click(game.bar.close_button)
    assert inked_on_the_way()
    assert not app.window.commands["guess"].isChecked()


def test_gmm_is_asked_about_and_other_methods_step_freely(app):
    app.sample("iris")
    app.algorithm("gmm")
    app.command("guess")
    game = app.window.classroom.game
    app.press("Right")
    app.press("0")
    assert "with a share of" in game.bar.text.text()

    app.algorithm("dbscan")
    app.press("Right")
    assert app.shown.moment.index == 1
    assert "k-means, GMM, k-medoids and Latent classes" in game.bar.text.text()
