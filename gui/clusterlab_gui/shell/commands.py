"""Every command of the window, in one table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.export import copied_code
from clusterlab_gui.canvas.layers.centroids import MOST_SPOKES
from clusterlab_gui.canvas.positions import axes_of
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.dialogs.short_forms import ask_for_position, ask_for_sample
from clusterlab_gui.files.labeler import Labeler
from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.view_tabs import TABS
from clusterlab_gui.shown import Shown
from clusterlab_gui.state import editing
from clusterlab_gui.state.pinning import pin_result
from clusterlab_gui.style.theme import THEME_CHOICES

if TYPE_CHECKING:
    from clusterlab_gui.window.main_window import Window

Commands = dict[str, Command]


def all_commands(window: Window) -> Commands:
    groups = _runs, _tools, _edits, _views, _files, _exports  # the order of Help > Keys
    return {name: command for group in groups for name, command in group(window).items()}


def _files(window: Window) -> Commands:
    opener, saver = window.opener, window.saver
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


def _exports(window: Window) -> Commands:
    exporter = window.exporter
    export = partial(Command, obstacle=_needs_points(window))

    def only_kmeans() -> str:
        return "" if window.workspace.document.algorithm == "kmeans" else "Only for k-means."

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
        "report": export(
            "&Report…", exporter.report, "One web page with the settings, plots and profiles."
        ),
        "predict": export(
            "Label &another file…",
            Labeler(window, window.workspace, exporter).ask,
            "Give new rows these clusters, without refitting.",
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
        "sql": Command(
            "Copy as S&QL",
            partial(exporter.copy, "the query", copied_code.as_sql),
            "A query that labels rows inside a database.",
            obstacle=only_kmeans,
        ),
    }


def _edits(window: Window) -> Commands:
    workspace, has_points = window.workspace, _needs_points(window)

    def at_position() -> None:
        axes, tool = axes_of(workspace.shown), window.toolbox.current
        ask_for_position(
            window,
            tool.name if tool is not window.toolbox.pan else "Select",
            axes,
            window.canvas.click_at,
        )

    return {
        "undo": Command(
            "&Undo",
            workspace.undo,
            "Take back the last change.",
            ["Ctrl+Z"],
            "undo",
            obstacle=lambda: "" if workspace.history.undo_label else "There is nothing to undo.",
            detail=lambda: workspace.history.undo_label.lower(),
        ),
        "redo": Command(
            "&Redo",
            workspace.redo,
            "Make the change again.",
            ["Ctrl+Shift+Z", "Ctrl+Y"],
            "redo",
            obstacle=lambda: "" if workspace.history.redo_label else "There is nothing to redo.",
            detail=lambda: workspace.history.redo_label.lower(),
        ),
        "position": Command(
            "Use the tool at a p&osition…",
            at_position,
            "Type where to add a point, place a centroid or probe.",
            ["Ctrl+L"],
        ),
        "select_all": Command(
            "Select &all",
            window.views.select_all,
            keys=["Ctrl+A"],
            obstacle=has_points,
        ),
        "delete": Command(
            "&Delete selected points",
            partial(editing.delete_selection, workspace),
            "A row of your own table stays in exports, with no label.",
            ["Del", "Backspace"],
            obstacle=lambda: "" if workspace.shown.selection else "Select points first.",
        ),
        "restore": Command(
            "&Bring deleted points back",
            partial(editing.restore_rows, workspace),
            obstacle=lambda: "" if len(workspace.document.dataset.removed) else "None are deleted.",
        ),
        "clear": Command(
            "&Clear the canvas",
            partial(editing.clear, workspace),
            "Remove every point. It can be undone.",
            obstacle=has_points,
        ),
    }


def _tools(window: Window) -> Commands:
    toolbox = window.toolbox

    def command(tool: Tool) -> Command:
        return Command(
            tool.name,
            lambda: toolbox.choose(tool),
            tool.hint,
            [tool.key],
            tool.icon,
            obstacle=lambda: tool.obstacle(window.workspace.shown),
            checked=lambda: toolbox.current is tool,
        )

    return {tool.name.lower(): command(tool) for tool in toolbox.tools}


def _views(window: Window) -> Commands:
    workspace, canvas, views = window.workspace, window.canvas, window.views

    def switch(
        field: str, text: str, tip: str, obstacle: Callable[[Shown], str] | None = None
    ) -> Command:
        def is_on() -> bool:
            return bool(getattr(workspace.shown.display, field))

        return Command(
            text,
            lambda: workspace.set_display(**{field: not is_on()}),
            tip,
            checked=is_on,
            obstacle=obstacle and (lambda: obstacle(workspace.shown)),
        )

    def tab(number: int, title: str) -> Command:
        return Command(
            title,
            lambda: views.turn_to(title),
            keys=[f"Ctrl+{number}"],
            checked=lambda: views.title == title,
        )

    def theme(choice: str, text: str) -> Command:
        return Command(
            f"&{text}",
            lambda: window.theme_choice.choose(choice),
            checked=lambda: window.theme_choice.choice == choice,
        )

    return {
        **{title.lower(): tab(number, title) for number, title in enumerate(TABS, start=1)},
        **{choice: theme(choice, text) for choice, text in THEME_CHOICES.items()},
        "fit": Command("&Fit", canvas.fit, "Show every point.", ["F"], "fit-to-screen-outline"),
        "zoom_in": Command("Zoom &in", lambda: canvas.zoom(1.4), keys=["+", "="]),
        "zoom_out": Command("Zoom &out", lambda: canvas.zoom(1 / 1.4), keys=["-"]),
        "regions": switch(
            "regions", "&Regions", "Tint the area nearest to each centroid.", _why_no_regions
        ),
        "spokes": switch(
            "spokes", "&Lines to centroids", "Join each point to its centroid.", _why_no_spokes
        ),
        "shapes": switch(
            "shapes", "&Shapes as well as colors", "Give each cluster its own marker."
        ),
        "row_names": switch("row_names", "Row &names", "Write each row's name beside its point."),
        "directions": switch(
            "directions", "Column &directions", "In the PCA view, show where each column points."
        ),
    }


def _runs(window: Window) -> Commands:
    workspace, playback, has_points = window.workspace, window.playback, _needs_points(window)

    def stop() -> None:
        playback.pause()
        editing.escape(workspace)

    def algorithm(number: int, name: str) -> Command:
        return Command(
            ALGORITHMS[name].title,
            partial(window.algorithms.switch, name),
            ALGORITHMS[name].summary,
            [f"Alt+{number}"],
            checked=lambda: workspace.document.algorithm == name,
        )

    return {
        **{name: algorithm(number, name) for number, name in enumerate(ALGORITHMS, start=1)},
        "run": Command("&Run", playback.run, "Go straight to the result.", ["Ctrl+R"]),
        "play": Command("&Play or pause", playback.toggle, keys=["Space"]),
        "step": Command("&Step", playback.step, keys=["Right"]),
        "back": Command("Step &back", playback.back, keys=["Left"]),
        "restart": Command("R&estart", playback.restart, keys=["Home"]),
        "stop": Command("S&top", stop, "Stop the work, or let go of the selection.", ["Esc"]),
        "forget": Command(
            "&Clear the result",
            workspace.clear_run,
            "Keep the points, and stop updating the clusters.",
            obstacle=lambda: "" if workspace.live else "There is no result.",
        ),
        "auto": Command(
            "&Auto",
            window.algorithms.choose_for_me,
            "Pick the method and its settings from the data.",
            obstacle=has_points,
        ),
        "pin": Command(
            "P&in the result",
            partial(pin_result, workspace),
            "Keep it, to compare with another.",
            ["Ctrl+P"],
            obstacle=has_points,
        ),
        "unusual": Command(
            "Find &unusual rows",
            partial(editing.find_unusual_rows, workspace),
            "Color by an outlier score, and select the rows that stand out.",
            obstacle=has_points,
        ),
    }


def _needs_points(window: Window) -> Callable[[], str]:
    return lambda: "" if window.workspace.document.dataset.remaining else "There are no points yet."


def _why_no_regions(shown: Shown) -> str:
    if shown.document.algorithm != "kmeans":
        return "Only k-means has regions."
    if shown.layout is not None and not shown.layout.shows_everything:
        return "Regions are true only when the view shows both of two clustered columns."
    return ""


def _why_no_spokes(shown: Shown) -> str:
    if shown.document.algorithm != "kmeans":
        return "Only k-means has centroids."
    if shown.document.dataset.remaining > MOST_SPOKES:
        return f"Lines would hide more than {MOST_SPOKES:,} points."
    return (
        "Centroids have no place in this view."
        if shown.layout and not shown.layout.projection
        else ""
    )
