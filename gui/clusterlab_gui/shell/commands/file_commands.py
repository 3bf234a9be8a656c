"""The File menu: opening, saving, exporting and quitting."""

from functools import partial

from PySide6.QtWidgets import QWidget

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.registry import why_not_offered
from clusterlab.export import copied_code
from clusterlab.export.sql.dialects import DIALECTS, Dialect
from clusterlab_gui.dialogs.short_forms import ask_for_sample
from clusterlab_gui.files.exporter import Exporter
from clusterlab_gui.files.labeler import Labeler
from clusterlab_gui.files.opener import Opener
from clusterlab_gui.files.saver import ProjectSaver
from clusterlab_gui.shell.actions import Command, Commands, needs_points
from clusterlab_gui.state.workspace import Workspace

_NO_PICTURE = "Open a photograph to repaint it in a few colors."


def file_commands(window: QWidget, opener: Opener, saver: ProjectSaver) -> Commands:
    return {
        "new": Command("&New", opener.new, "Start with an empty canvas.", ["Ctrl+N"]),
        "open": Command(
            "&Open…",
            opener.ask,
            "Open a spreadsheet, a CSV file, a picture or a project.",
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


def export_commands(window: QWidget, workspace: Workspace, exporter: Exporter) -> Commands:
    export = partial(Command, obstacle=needs_points(workspace))
    return {
        "labels": export(
            "&Labels…", exporter.labels, "Your rows, each with its cluster.", ["Ctrl+E"]
        ),
        "scores": export(
            "Labels with &scores…",
            exporter.with_scores,
            "Add silhouettes, distances and more.",
            ["Ctrl+Shift+E"],
        ),
        "centers": export("&Centers…", exporter.centers, "Each cluster's center, in your units."),
        "picture": export(
            "&Picture…", exporter.picture, "A plot that is on show, as PNG, SVG or PDF."
        ),
        "repainted": Command(
            "Repai&nted picture…",
            exporter.repainted,
            "Your picture at full size, in the colors of its clusters.",
            obstacle=lambda: (
                "" if workspace.document.dataset.source.rows_are_pixels else _NO_PICTURE
            ),
        ),
        "report": export(
            "&Report…", exporter.report, "One web page with the settings, plots and profiles."
        ),
        "workbook": export(
            "&Workbook…", exporter.workbook, "For Excel: a summary, profiles, rows and the method."
        ),
        "predict": export(
            "Label &another file…",
            Labeler(window, workspace, exporter).ask,
            "Give new rows these clusters, and see who moved and whether they still fit.",
        ),
        "copy": export(
            "Copy la&bels", exporter.copy_labels, "To paste into a spreadsheet.", ["Ctrl+Shift+C"]
        ),
        "python": export(
            "Copy as P&ython",
            partial(exporter.copy, "the Python code", copied_code.as_python),
            "Code that gives this result again.",
        ),
        "command": export(
            "Copy as co&mmand",
            partial(exporter.copy, "the command", copied_code.as_command),
            "A command that gives this result again.",
        ),
    } | {name: _copy_sql(workspace, exporter, dialect) for name, dialect in DIALECTS.items()}


def _copy_sql(workspace: Workspace, exporter: Exporter, dialect: Dialect) -> Command:
    query = partial(copied_code.as_sql, dialect=dialect)
    return Command(
        dialect.title,
        partial(exporter.copy, f"the query for {dialect.title}", query),
        "A query that labels rows inside the database.",
        obstacle=lambda: why_not_offered(workspace.document.method, Offers.NEAREST_CENTERS),
    )
