"""Auto's verdict and its choices, in sentences."""

from collections.abc import Sequence
from enum import StrEnum

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.entries import Entry
from clusterlab.analysis.auto.request import Request
from clusterlab.analysis.scores.agreement import adjusted_rand
from clusterlab.base.wording import count, listing
from clusterlab.features.categories import is_categorical
from clusterlab.features.preparation import SCALE
from clusterlab.geometry.metrics import metric_of
from clusterlab.tables.row_titles import row_title
from clusterlab.tables.table import Table


class Verdict(StrEnum):
    CLEAR = "clear"
    OVERLAPPING = "overlapping"
    NONE = "none"


_FINDINGS = {
    Verdict.CLEAR: "The rows fall into {k} clear groups",
    Verdict.OVERLAPPING: "The rows fall into {k} groups that run into each other",
    Verdict.NONE: "There are no clear clusters, so the {k} segments have arbitrary borders",
}
_HEADLINES = {
    Verdict.CLEAR: "{k} clear groups",
    Verdict.OVERLAPPING: "{k} groups that run into each other",
    Verdict.NONE: "{k} segments with arbitrary borders: there are no clear groups",
}
_OF_CATEGORIES = "column of categories", "columns of categories"
ONE_CLOUD = (
    "There are no clear clusters: nothing tells the rows from one cloud. "
    "It can still be cut into segments, whose borders are arbitrary."
)


def headline(verdict: Verdict, clusters: int) -> str:
    """The first sentence of the reason, in fewer words."""
    return _HEADLINES[verdict].format(k=clusters) if clusters > 1 else "No groups: one cloud"


def why_best(best: Entry, verdict: Verdict, merit: str, request: Request, noise: int) -> str:
    """`merit` is what the method does: "finds them"."""
    finding = _FINDINGS[verdict].format(k=best.clusters)
    how = _how_prepared(best, request, noise)
    return f"{finding}. {ALGORITHMS[best.algorithm].title} {merit}{f', with {how}' if how else ''}."


def why_runner_up(entry: Entry, best: Entry, request: Request, noise: int) -> str:
    how = _how_prepared(entry, request, noise)
    prepared = f", with {how}" if how else ""
    method = ALGORITHMS[entry.algorithm].title
    if best.clusters == 1:
        return f"{method} cuts the rows into {entry.clusters} arbitrary segments{prepared}."
    if entry.clusters == best.clusters:
        view = "draws other borders between"
    else:
        view = f"gives a {'finer' if entry.clusters > best.clusters else 'coarser'} view of"
    agreement = max(0.0, adjusted_rand(best.labels, entry.labels))
    clusters = count(entry.clusters, "cluster")
    return f"{method} {view} {clusters}{prepared}. It agrees {agreement:.0%} with the first choice."


def why_left_out(table: Table, rows: Sequence[int]) -> str:
    titles = listing([row_title(table, row) for row in rows], 3)
    return f"Left out {count(len(rows), 'row')} far from all others in most columns ({titles})."


def _how_prepared(entry: Entry, request: Request, noise: int) -> str:
    """What Auto chose that a plain run would not have."""
    table, own, steps = request.table, entry.preparation, []
    if request.is_open("columns"):
        usual = set(table.default_columns)
        added = [name for name in own.columns if name not in usual]
        if categories := [name for name in usual - set(own.columns) if is_categorical(table[name])]:
            steps += [] if noise else [f"{_named(sorted(categories), *_OF_CATEGORIES)} left out"]
        steps += [f"{_named(added, *_OF_CATEGORIES)} added"] * bool(added)
        steps += [f"{count(noise, 'column')} of noise left out"] * bool(noise)
    if request.is_open("log") and own.log:
        steps.append(f"logarithms of {_named(list(own.log), 'long-tailed column')}")
    if own.scale != request.preparation.scale and request.is_open("scale"):
        steps.append(f"{SCALE.options[own.scale].lower()} scaling")
    if own.weigh != request.preparation.weigh and request.is_open("weigh"):
        steps.append("rare answers weighed more")
    if request.is_open("components") and own.components:
        steps.append(count(own.components, "principal component"))
    if (metric := metric_of(entry.settings)) is not request.metric:
        steps.append(f"{metric.name} distance")
    return listing(steps)


def _named(names: list[str], noun: str, plural: str = "") -> str:
    is_brief = len(names) <= 2 and len("".join(names)) <= 30
    return (
        " and ".join(f'"{name}"' for name in names) if is_brief else count(len(names), noun, plural)
    )
