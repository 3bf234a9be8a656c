"""The commands for Explain, Guess first, presentation mode and animations.

Each is imported and built on first use, so that none slows the window's start.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from clusterlab_gui.shell.actions import Command, Commands, needs_points
from clusterlab_gui.shell.host import Host

if TYPE_CHECKING:
    from clusterlab_gui.classroom.explain.explain_page import ExplainPage
    from clusterlab_gui.classroom.guess.game import Game
    from clusterlab_gui.classroom.presentation import Presentation

_ABOUT_EXPLAIN = "The algorithm line by line, and one point's arithmetic."


class Classroom:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.explanation: ExplainPage | None = None
        self.game: Game | None = None
        self.presentation: Presentation | None = None
        host.charts.add("Explain", _ABOUT_EXPLAIN, self._build_explanation)
        commands, menus = host.commands, host.menus
        commands.add(self._commands())
        commands.fill(menus.learn, [None, "explain", "previous_point", "next_point", None, "guess"])
        commands.fill(menus.view, [None, "present"])
        after_picture = menus.export.actions().index(commands["picture"]) + 1
        menus.export.insertAction(menus.export.actions()[after_picture], commands["animation"])

    def explain(self) -> ExplainPage:
        if self.presentation is not None and self.presentation.on:
            return self.presentation.explain()
        self._host.charts.turn_to("Explain")
        assert self.explanation is not None
        return self.explanation

    def toggle_explaining(self) -> None:
        """Only a presentation has no other tab to turn to."""
        if self.presentation is not None and self.presentation.explanation.isVisible():
            self.presentation.stop_explaining()
        else:
            self.explain()

    def toggle_guessing(self) -> None:
        from clusterlab_gui.classroom.guess.game import Game

        self.game = self.game or Game(self._host)
        self.game.toggle()

    def toggle_presenting(self) -> None:
        from clusterlab_gui.classroom.presentation import Presentation

        self.presentation = presentation = self.presentation or Presentation(self._host)
        (presentation.leave if presentation.on else presentation.enter)()

    def export_animation(self) -> None:
        from clusterlab_gui.classroom.animation.animation_export import AnimationExport

        self._host.workspace.with_result(AnimationExport(self._host).ask)

    def _build_explanation(self) -> ExplainPage:
        from clusterlab_gui.classroom.explain.explain_page import ExplainPage

        self.explanation = ExplainPage(self._host)
        return self.explanation

    def _commands(self) -> Commands:
        has_points = needs_points(self._host.workspace)

        def presenting() -> bool:
            return self.presentation is not None and self.presentation.on

        def neighbor(text: str, key: str, by: int) -> Command:
            return Command(
                text,
                lambda: self.explain().select_neighbor(by),
                "Select it, and show its arithmetic.",
                [key],
                obstacle=has_points,
            )

        return {
            "explain": Command("E&xplain", self.toggle_explaining, _ABOUT_EXPLAIN, ["X"]),
            "previous_point": neighbor("Explain the pre&vious point", ",", -1),
            "next_point": neighbor("Explain the nex&t point", ".", 1),
            "guess": Command(
                "&Guess first",
                self.toggle_guessing,
                "Predict each step of a run before you see it.",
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
                obstacle=has_points,
            ),
        }
