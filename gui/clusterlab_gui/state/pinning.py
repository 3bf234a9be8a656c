"""Pinning the current result."""

from clusterlab.analysis.scores.k_sweep import without_k
from clusterlab.base.wording import count, number
from clusterlab.document.pins import MOST_PINS, Pin
from clusterlab.results.result import Result
from clusterlab_gui.state.workspace import Workspace


def pin_result(workspace: Workspace) -> None:
    def keep(result: Result) -> None:
        earlier = workspace.pins
        place = max((pin.number for pin in earlier), default=0) + 1
        pin = Pin(place, _describe(result), workspace.document, result.row_labels)
        workspace.set_pins((*earlier, pin)[-MOST_PINS:])
        full = len(earlier) == MOST_PINS
        room = f" Pin {earlier[0].number} made room, since {MOST_PINS} are kept." if full else ""
        workspace.remarked.emit(f"Pinned as {pin.title}. See Compare.{room}")

    workspace.with_result(keep, "Pinning")


def _describe(result: Result) -> str:
    own = (
        f"{name} {number(value) if isinstance(value, float) else value}"
        for name, value in without_k(result.algorithm, result.given).items()
    )
    words = [result.algorithm.title, count(result.clusters, "cluster"), *own, _prepared(result)]
    return ", ".join(words)


def _prepared(result: Result) -> str:
    preparation = result.features.preparation
    return f"{count(len(preparation.columns), 'column')}, scaling {preparation.scale}"
