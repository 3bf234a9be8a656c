"""The Help menu. Its windows are imported and built on first use, to keep the start quick."""

from functools import cache, partial

from PySide6.QtWidgets import QDialog

from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.host import Host


def add_help_menu(host: Host) -> None:
    @cache
    def reader(name: str) -> QDialog:
        from clusterlab_gui.help import about, keys, manual

        return {"manual": manual.Manual, "keys": keys.Keys, "about": about.About}[name](host)

    def show(name: str) -> None:
        reader(name).show()
        reader(name).raise_()
        reader(name).activateWindow()

    commands = {
        "manual": Command("&Manual", partial(show, "manual"), "How to use ClusterLab.", ["F1"]),
        "keys": Command("&Keys", partial(show, "keys"), "Every key, and what it does."),
        "about": Command(
            "&About ClusterLab", partial(show, "about"), "The version and the licenses."
        ),
    }
    host.commands.add(commands)
    host.commands.fill(host.menus.help, ["manual", "keys", None, "about"])
