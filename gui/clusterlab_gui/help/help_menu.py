"""The Help menu. Its windows are imported and built on first use, to keep the start quick."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.host import Host

if TYPE_CHECKING:
    from clusterlab_gui.help.reader import Reader


class Help:
    def __init__(self, host: Host) -> None:
        self._host = host
        commands = {
            "manual": Command(
                "&Manual", lambda: _bring_up(self.manual), "How to use ClusterLab.", ["F1"]
            ),
            "keys": Command("&Keys", lambda: _bring_up(self.keys), "Every key, and what it does."),
            "about": Command(
                "&About ClusterLab", lambda: _bring_up(self.about), "The version and the licenses."
            ),
        }
        host.commands.add(commands)
        host.commands.fill(host.menus.help, ["manual", "keys", None, "about"])

    @cached_property
    def manual(self) -> Reader:
        from clusterlab_gui.help.manual import Manual

        return Manual(self._host.window(), self._host.workspace)

    @cached_property
    def keys(self) -> Reader:
        from clusterlab_gui.help.keys import Keys

        return Keys(self._host.window(), self._host.workspace, self._host.commands)

    @cached_property
    def about(self) -> Reader:
        from clusterlab_gui.help.about import About

        return About(self._host.window(), self._host.workspace)


def _bring_up(reader: Reader) -> None:
    reader.show()
    reader.raise_()
    reader.activateWindow()
