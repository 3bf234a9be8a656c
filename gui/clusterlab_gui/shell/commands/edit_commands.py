"""The Edit menu, and choosing a tool."""

from PySide6.QtWidgets import QApplication, QWidget

from clusterlab_gui.canvas.positions import axes_of
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.dialogs.short_forms import ask_for_position
from clusterlab_gui.shell.actions import Command, Commands, needs_points
from clusterlab_gui.shell.copier import Copier
from clusterlab_gui.shell.view_tabs import ViewTabs
from clusterlab_gui.state.editing import remove_rows
from clusterlab_gui.state.workspace import Workspace


def edit_commands(
    window: QWidget, workspace: Workspace, toolbox: Toolbox, views: ViewTabs
) -> Commands:
    has_points, copier = needs_points(workspace), Copier(window, workspace)

    def at_position() -> None:
        name = "Select" if toolbox.current is toolbox.pan else toolbox.current.name
        ask_for_position(window, name, axes_of(workspace.shown), views.canvas.click_at)

    def why_not_delete() -> str:
        if not views.shows_points:
            return "Turn to the plot first."
        return "" if workspace.shown.selection else "Select points first."

    def restore() -> None:
        workspace.apply(workspace.document.restoring(), "Bring rows back")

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
        "copy_figures": Command(
            "Cop&y",
            lambda: copier.copy_figures(QApplication.focusWidget(), views.pages.currentWidget()),
            "The selected rows, or the figures of a table or a chart, for a spreadsheet.",
            ["Ctrl+C"],
        ),
        "position": Command(
            "Use the tool at a p&osition…",
            at_position,
            "Type where to add a point, place a centroid or probe.",
            ["Ctrl+L"],
        ),
        "select_all": Command(
            "Select &all", views.select_all, keys=["Ctrl+A"], obstacle=has_points
        ),
        "delete": Command(
            "&Delete selected points",
            lambda: remove_rows(workspace, workspace.shown.selection.rows, "Delete points"),
            "A row of your own table stays in exports, with no label.",
            ["Del", "Backspace"],
            obstacle=why_not_delete,
        ),
        "restore": Command(
            "&Bring deleted points back",
            restore,
            obstacle=lambda: "" if len(workspace.document.dataset.removed) else "None are deleted.",
        ),
        "clear": Command(
            "&Clear the canvas",
            lambda: workspace.apply(workspace.document.cleared(), "Clear"),
            "Remove every point. It can be undone.",
            obstacle=has_points,
        ),
    }


def tool_commands(workspace: Workspace, toolbox: Toolbox) -> Commands:
    def command(tool: Tool) -> Command:
        return Command(
            tool.name,
            lambda: toolbox.choose(tool),
            tool.hint,
            [tool.key],
            tool.icon,
            obstacle=lambda: tool.obstacle(workspace.shown),
            checked=lambda: toolbox.current is tool,
        )

    return {tool.name.lower(): command(tool) for tool in toolbox.tools}
