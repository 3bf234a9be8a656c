"""Opening, saving and quitting."""

from PySide6.QtWidgets import QWidget

from clusterlab_gui.dialogs.short_forms import ask_for_sample
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.shell.actions import Command, Commands


def file_commands(window: QWidget, opener: Opener, saver: ProjectSaver) -> Commands:
    return {
        "new": Command("&New", opener.new, "Start with an empty canvas.", ["Ctrl+N"]),
        "open": Command(
            "&Open…",
            opener.ask,
            "Open a spreadsheet, a CSV file or a project.",
            ["Ctrl+O"],
            "folder-open-outline",
        ),
        "import": Command(
            "&Import options…",
            opener.preview,
            "Set the sheet, header row, separator or decimal mark.",
            ["Ctrl+I"],
        ),
        "paste": Command(
            "&Paste a table", opener.paste, "Open cells copied from a spreadsheet.", ["Ctrl+V"]
        ),
        "generate": Command(
            "Choose size, noise and seed…",
            lambda: ask_for_sample(window, opener.sample),
            "Generate a sample.",
        ),
        "save": Command(
            "&Save project",
            saver.save,
            "Keep the data, settings, names and result in one file.",
            ["Ctrl+S"],
        ),
        "save_as": Command("Save project &as…", saver.save_as, keys=["Ctrl+Shift+S"]),
        "quit": Command("&Quit", window.close, keys=["Ctrl+Q"]),
    }
