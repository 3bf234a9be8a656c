"""The Cluster menu."""

from functools import partial

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab_gui.panels.find_button import ABOUT_AUTO
from clusterlab_gui.shell.actions import Command, Commands, needs_points
from clusterlab_gui.shown import no_rows
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.state.editing import find_unusual_rows, pin_result, switch_method
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.state.workspace import Workspace


def run_commands(workspace: Workspace, playback: Playback, advisor: Advisor) -> Commands:
    has_points = needs_points(workspace)

    def stop() -> None:
        playback.pause()
        if workspace.jobs.visible is not None:
            workspace.jobs.stop()
        else:
            workspace.select(no_rows())

    def algorithm(number: int, name: str) -> Command:
        return Command(
            ALGORITHMS[name].title,
            partial(switch_method, workspace, name),
            ALGORITHMS[name].summary,
            [f"Alt+{number % 10}"],
            checked=lambda: workspace.document.algorithm == name,
        )

    return {
        **{name: algorithm(number, name) for number, name in enumerate(ALGORITHMS, start=1)},
        "run": Command("&Run", playback.run, "Go straight to the result.", ["Ctrl+R"]),
        "play": Command("&Play or pause", playback.toggle, keys=["Space"]),
        "step": Command("&Step", playback.step, keys=["Right"]),
        "back": Command("Step &back", playback.back, keys=["Left"]),
        "restart": Command("R&estart", playback.restart, keys=["Home"]),
        "stop": Command(
            "S&top", stop, "Stop the work, or let go of the selection.", ["Esc"], waits=False
        ),
        "forget": Command(
            "&Clear the result",
            workspace.clear_run,
            "Keep the points, and stop updating the clusters.",
            obstacle=lambda: "" if workspace.live else "There is no result.",
        ),
        "auto": Command(
            "&Find clusters (Auto)", advisor.ask, ABOUT_AUTO, ["Ctrl+K"], obstacle=has_points
        ),
        "limits": Command(
            "&Limits for Auto…",
            advisor.limits_wanted.emit,
            "Say how many segments you want, and how small one may be.",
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
            partial(find_unusual_rows, workspace),
            "Color by an outlier score, and select the rows that stand out.",
            obstacle=has_points,
        ),
    }
