"""The Help menu. Its windows are imported and built on first use, to keep the start quick."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from clusterlab_gui.shell.actions import Command

if TYPE_CHECKING:
    from clusterlab_gui.help.reader import Reader
    from clusterlab_gui.window.main_window import Window


class Help:
    def __init__(self, window: Window) -> None:
        self._window = window
        commands = {
            "manual": Command(
                "&Manual", lambda: _bring_up(self.manual), "How to use ClusterLab.", ["F1"]
            ),
            "keys": Command("&Keys", lambda: _bring_up(self.keys), "Every key, and what it does."),
            "about": Command(
                "&About ClusterLab", lambda: _bring_up(self.about), "The version and the licenses."
            ),
        }
        window.commands.add(commands)
        window.commands.fill(window.menus.help, ["manual", "keys", None, "about"])

    @cached_property
    def manual(self) -> Reader:
        from clusterlab_gui.help.manual import Manual

        return Manual(self._window, self._window.workspace)

    @cached_property
    def keys(self) -> Reader:
        from clusterlab_gui.help.keys import Keys

        return Keys(self._window, self._window.workspace, self._window.commands)

    @cached_property
    def about(self) -> Reader:
        from clusterlab_gui.help.about import About

        return About(self._window, self._window.workspace)


def _bring_up(reader: Reader) -> None:
    reader.show()
    reader.raise_()
    reader.activateWindow()
