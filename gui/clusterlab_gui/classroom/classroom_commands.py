"""For teaching: Explain, Guess first, presentation mode and animations.

Each is imported and built on first use, so that none slows the window's start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QBoxLayout

from clusterlab_gui.shell.actions import Command

if TYPE_CHECKING:
    from clusterlab_gui.classroom.explain.explain_page import ExplainPage
    from clusterlab_gui.classroom.guess.game import Game
    from clusterlab_gui.classroom.presentation import Presentation
    from clusterlab_gui.window.main_window import Window

_ABOUT_EXPLAIN = "The algorithm line by line, and one point's arithmetic."


class Classroom:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.explanation: ExplainPage | None = None
        self.game: Game | None = None
        self.presentation: Presentation | None = None
        window.charts.add("Explain", _ABOUT_EXPLAIN, self._build_explanation)
        commands, menus = window.commands, window.menus
        commands.add(self._commands())
        commands.fill(menus.learn, [None, "explain", "previous_point", "next_point", None, "guess"])
        commands.fill(menus.view, [None, "present"])
        after_picture = menus.export.actions().index(commands["picture"]) + 1
        menus.export.insertAction(menus.export.actions()[after_picture], commands["animation"])

    def explain(self) -> ExplainPage:
        if self.presentation is not None:
            self.presentation.leave()
        self._window.charts.turn_to("Explain")
        assert self.explanation is not None
        return self.explanation

    def toggle_guessing(self) -> None:
        from clusterlab_gui.classroom.guess.game import Game

        window = self._window
        if self.game is None:
            self.game = Game(window.workspace, window.playback, window.toolbox, window.canvas)
            self.game.switched.connect(window.commands.refresh)
            layout = window.views.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(layout.indexOf(window.views.pages), self.game.bar)
        self.game.toggle()

    def toggle_presenting(self) -> None:
        from clusterlab_gui.classroom.presentation import Presentation

        self.presentation = presentation = self.presentation or Presentation(self._window)
        (presentation.leave if presentation.on else presentation.enter)()

    def export_animation(self) -> None:
        from clusterlab_gui.classroom.animation.animation_export import AnimationExport

        AnimationExport(self._window, self._window.workspace, self._window.exporter).start()

    def _build_explanation(self) -> ExplainPage:
        from clusterlab_gui.classroom.explain.explain_page import ExplainPage

        window = self._window
        self.explanation = ExplainPage(window.workspace, window.toolbox, window.canvas)
        return self.explanation

    def _commands(self) -> dict[str, Command]:
        def needs_points() -> str:
            has_points = self._window.workspace.document.dataset.remaining
            return "" if has_points else "There are no points yet."

        def presenting() -> bool:
            return self.presentation is not None and self.presentation.on

        def neighbor(text: str, key: str, by: int) -> Command:
            return Command(
                text,
                lambda: self.explain().select_neighbor(by),
                "Select it, and show its arithmetic.",
                [key],
                obstacle=lambda: (
                    "Leave the presentation first." if presenting() else needs_points()
                ),
            )

        return {
            "explain": Command("E&xplain", self.explain, _ABOUT_EXPLAIN, ["X"]),
            "previous_point": neighbor("Explain the pre&vious point", ",", -1),
            "next_point": neighbor("Explain the nex&t point", ".", 1),
            "guess": Command(
                "&Guess first",
                self.toggle_guessing,
                "Predict each step of k-means or GMM before you see it.",
                ["Ctrl+G"],
                checked=lambda: self.game is not None and self.game.on,
            ),
            "present": Command(
                "&Presentation mode",
                self.toggle_presenting,
                "Full screen, with large text and points, worked by keys.",
                ["F5"],
                checked=presenting,
            ),
            "animation": Command(
                "A&nimation…",
                self.export_animation,
                "The run as an animated GIF, or as numbered pictures for slides.",
                obstacle=needs_points,
            ),
        }
