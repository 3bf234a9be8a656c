"""The stand-alone app makes a double-click open a project, unless the user turns that off."""

import os
import sys
from functools import partial
from pathlib import Path

from clusterlab_gui.files.association import Association
from clusterlab_gui.files.association.linux_desktop import LinuxDesktop
from clusterlab_gui.files.association.windows_registry import WindowsRegistry
from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.preferences import preferences

_NAME = "double_click"
"""The command, and the preference: the program that the system was told of, or empty for off."""


def offer_double_click(host: Host) -> None:
    if getattr(sys, "frozen", False) and sys.platform != "darwin":
        association = WindowsRegistry() if sys.platform == "win32" else LinuxDesktop()
        add_switch(host, association, Path(sys.executable))


def add_switch(host: Host, association: Association, program: Path) -> None:
    """The system is told once for each place of the app, so the user's later changes stand."""
    add = partial(association.add, program)

    def is_on() -> bool:
        return bool(preferences().value(_NAME) == str(program))

    def note(told: str, _: object) -> None:
        preferences().setValue(_NAME, told)
        host.commands.refresh()

    def switch() -> None:
        work, told = (association.remove, "") if is_on() else (add, str(program))
        host.workspace.run_task("", work, partial(note, told), _NAME)

    tip = "Have this copy of ClusterLab open a project that you double-click."
    host.commands.add(
        {_NAME: Command("Open projects by &double-click", switch, tip, checked=is_on)}
    )
    host.menus.file.insertAction(host.commands["quit"], host.commands[_NAME])
    # Whoever names a folder for the app's files expects none elsewhere.
    if preferences().value(_NAME, "CLUSTERLAB_HOME" not in os.environ) and not is_on():
        # On a locked-down machine this fails, and says nothing.
        host.workspace.jobs.run(_NAME, "", add, partial(note, str(program)))
