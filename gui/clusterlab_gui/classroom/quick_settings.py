"""The settings that a presenter changes with one key."""

from typing import Any

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.base.parameters import SEED, Integer, Parameter
from clusterlab.base.wording import number
from clusterlab.document.document import Document
from clusterlab.samples import SAMPLES
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace

_RADIUS_STEP = 1.15


def main_parameter(algorithm: Algorithm) -> Parameter:
    """The setting that decides how many clusters there are: k, or what stands in for it."""
    return algorithm.parameters[0]


def describe(shown: Shown) -> list[str]:
    """['k = 4', 'seed 0']."""
    algorithm = shown.document.method
    name = main_parameter(algorithm).name
    value = _value(shown, name)
    words = [] if value is None else [f"{name} = {number(value, 3)}"]
    return [*words, f"seed {_value(shown, SEED.name)}"] if algorithm.takes(SEED.name) else words


def nudge(workspace: Workspace, by: int) -> None:
    document = workspace.document
    parameter = main_parameter(document.method)
    value = document.settings.get(parameter.name) or _value(workspace.shown, parameter.name)
    if value is None:
        workspace.seek(0)  # there is no estimate to start from until it has run
        return
    if isinstance(parameter, Integer):
        value = min(max(value + by, parameter.low), parameter.high)
    else:
        value = float(f"{value * _RADIUS_STEP**by:.3g}")
    workspace.apply(document.with_settings(**{parameter.name: value}), f"Change {parameter.name}")


def new_seed(workspace: Workspace) -> None:
    document = workspace.document
    if document.method.takes(SEED.name):
        seed = (document.settings.get(SEED.name, SEED.default) + 1) % SEED.high
        workspace.apply(document.with_settings(seed=seed), "New seed")


def next_sample(document: Document) -> str:
    """The first, after the last or after a table of the user's own."""
    names, titles = list(SAMPLES), [sample.title for sample in SAMPLES.values()]
    title = document.dataset.source.name
    return names[(titles.index(title) + 1) % len(names) if title in titles else 0]


def _value(shown: Shown, name: str) -> Any:
    """As used, estimates included; None while there is no estimate."""
    document, result = shown.document, shown.result
    if result is not None and result.algorithm.name == document.algorithm:
        return result.parameters.get(name)
    return document.method.settings(document.settings).get(name)
