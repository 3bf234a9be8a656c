"""Help > Keys: every key, from the table of commands."""

import re
from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QMenu

from clusterlab_gui.help.reader import Reader
from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.host import Host

# These are no commands: Canvas.keyPressEvent handles them.
_CANVAS_KEYS = {
    "Shift+arrows": "Move the pointer.",
    "Ctrl+Shift+arrows": "Move the pointer by one pixel.",
    "Ctrl+arrows": "Pan the view.",
    "Enter": "Click at the pointer, with the current tool.",
    "Shift+Enter": "Add the point at the pointer to the selection, or take it out.",
    "G": "Grab what is at the pointer. Move it, then press G or Enter to let go.",
}


class Keys(Reader):
    def __init__(self, host: Host) -> None:
        super().__init__(host, "Keys")
        parent, actions = host.window(), host.commands
        menus = {entry: menu for menu in parent.findChildren(QMenu) for entry in menu.actions()}
        rows = [
            _row(command, menus.get(actions[name]))
            for name, command in actions.commands.items()
            if command.keys
        ]
        self.page.put(
            f"## Commands\n\n{_table(('Key', 'Command', 'What it does'), rows)}\n\n"
            f"## On the canvas\n\n{_table(('Key', 'What it does'), _CANVAS_KEYS.items())}"
        )


def _row(command: Command, menu: QMenu | None) -> tuple[str, str, str]:
    keys = " or ".join(command.keys)
    place = f"{menu.title()} > {command.text}" if menu else command.text
    return keys, place.replace("&", "").removesuffix("…"), command.tip


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    escaped = ([re.sub(r"[\\|*_`<\[]", r"\\\g<0>", cell) for cell in row] for row in rows)
    lines = header, ["---"] * len(header), *escaped
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
