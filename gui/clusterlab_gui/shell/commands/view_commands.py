"""The View menu."""

from collections.abc import Callable

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.registry import why_not_offered
from clusterlab_gui.canvas.layers import backdrop
from clusterlab_gui.canvas.layers.centroids import MOST_SPOKES
from clusterlab_gui.shell.actions import Command, Commands, needs_points
from clusterlab_gui.shell.panes import Panes, SidePanel
from clusterlab_gui.shell.theme_choice import THEME_CHOICES, ThemeChoice
from clusterlab_gui.shell.view_tabs import TABS, ViewTabs
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace

_BACKDROPS = Offers.PROBABILITIES | Offers.DENSITY | Offers.CORE_POINTS


def view_commands(workspace: Workspace, views: ViewTabs, theme_choice: ThemeChoice) -> Commands:
    canvas = views.canvas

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

    def tab(title: str, tip: str, key: str) -> Command:
        return Command(
            title,
            lambda: views.turn_to(title),
            tip,
            [key],
            obstacle=lambda: views.why_not(title),
            checked=lambda: views.title == title,
        )

    def theme(choice: str, text: str) -> Command:
        return Command(
            f"&{text}",
            lambda: theme_choice.choose(choice),
            checked=lambda: theme_choice.choice == choice,
        )

    return {
        **{title.lower(): tab(title, *about) for title, about in TABS.items()},
        **{choice: theme(choice, text) for choice, text in THEME_CHOICES.items()},
        "fit": Command("&Fit", canvas.fit, "Show every point.", ["F"], "fit-to-screen-outline"),
        "zoom_in": Command("Zoom &in", lambda: canvas.zoom(1.4), keys=["+", "="]),
        "zoom_out": Command("Zoom &out", lambda: canvas.zoom(1 / 1.4), keys=["-"]),
        "regions": switch(
            "regions", "&Regions", "Tint the area nearest to each centroid.", _why_no_regions
        ),
        "backdrop": switch(
            "backdrop",
            "What the method s&ees",
            "Behind the points: probabilities, the hill of density, or the reach of core points.",
            _why_no_backdrop,
        ),
        "spokes": switch(
            "spokes", "&Lines to centers", "Join each point to its center.", _why_no_spokes
        ),
        "shapes": switch(
            "shapes", "&Shapes as well as colors", "Give each cluster its own marker."
        ),
        "row_names": switch("row_names", "Row &names", "Write each row's name beside its point."),
        "directions": switch(
            "directions", "Column &directions", "In the PCA view, show where each column points."
        ),
    }


def panel_commands(workspace: Workspace, views: ViewTabs, panes: Panes) -> Commands:
    def command(panel: SidePanel, text: str, key: str, side: str) -> Command:
        def toggle() -> None:
            if panes.is_claimed:
                views.show_result()
                panes.unfold(panel)
            else:
                panes.toggle(panel)

        return Command(
            text,
            toggle,
            f"Show the panel on the {side}, or fold it away.",
            [key],
            f"dock-{side}",
            obstacle=needs_points(workspace) if panel is panes.results else None,
            checked=lambda: panel.is_open,
        )

    return {
        "method_panel": command(panes.method, "&Method", "F7", "left"),
        "results_panel": command(panes.results, "&Clusters", "F8", "right"),
    }


def _why_no_regions(shown: Shown) -> str:
    reason = why_not_offered(shown.document.method, Offers.NEAREST_CENTERS)
    return reason or _why_no_true_lines(shown)


def _why_no_backdrop(shown: Shown) -> str:
    if reason := why_not_offered(shown.document.method, _BACKDROPS):
        return reason
    if shown.document.dataset.remaining > backdrop.MOST_POINTS:
        return f"It is drawn for up to {backdrop.MOST_POINTS:,} points."
    return _why_no_true_lines(shown)


def _why_no_true_lines(shown: Shown) -> str:
    if shown.layout is not None and not shown.layout.shows_true_lines:
        return "It needs straight-line distance, and a view of both of two clustered columns."
    return ""


def _why_no_spokes(shown: Shown) -> str:
    if reason := why_not_offered(shown.document.method, Offers.NEAREST_CENTERS):
        return reason
    if shown.document.dataset.remaining > MOST_SPOKES:
        return f"Lines would hide more than {MOST_SPOKES:,} points."
    if shown.layout is not None and shown.layout.projection is None:
        return "Centroids have no place in this view."
    return ""
