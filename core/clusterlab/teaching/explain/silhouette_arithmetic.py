"""One point's silhouette: a, b and (b − a) / max(a, b)."""

import numpy as np

from clusterlab.algorithms.worked_arithmetic import Grid, Group, Row, Sum, Working
from clusterlab.base.wording import count, figure
from clusterlab.teaching.explain.result_step import ResultStep


def explain_silhouette(step: ResultStep, point: int) -> Working:
    if step.frame is not step.result.final:
        return Working(("The silhouette judges the finished clusters. Press Run to get there.",))
    labels, sizes, own = step.labels, step.result.sizes, int(step.labels[point])
    if own < 0:
        return Working(("It is noise, and noise has no silhouette.",))
    if np.count_nonzero(sizes) < 2:
        return Working(("With one cluster there is no b, so the silhouette is undefined.",))
    if sizes[own] == 1:
        return Working(("It is alone in its cluster, so there is no a. Its silhouette is 0.",))

    totals = np.bincount(labels + 1, step.distances(point), len(sizes) + 1)[1:]
    others = sizes - (np.arange(len(sizes)) == own)
    means = np.where(others > 0, totals / others.clip(min=1), np.inf)
    rival = int(np.where(np.arange(len(sizes)) == own, np.inf, means).argmin())
    a, b = float(means[own]), float(means[rival])
    value = (b - a) / max(a, b) if max(a, b) else 0.0
    rows, groups = [], []
    for letter, cluster in (("a", own), ("b", rival)):
        mean, members = f"{letter} = {figure(means[cluster])}", step.members(cluster)
        rows.append(Row(step.title(cluster), (count(int(others[cluster]), "point"), mean), cluster))
        groups.append(Group(members[members != point], mean, cluster, hub=point))
    parts = (
        "Its mean distance to the rest of its own cluster is a, and to the nearest other one b.",
        Grid(("Cluster", "Against", "Mean distance"), tuple(rows)),
        Sum(
            f"(b − a) / max(a, b) = ({figure(b)} − {figure(a)}) / {figure(max(a, b))}",
            figure(value, 3),
        ),
        _reading(value, step.title(rival)),
    )
    return Working(parts, tuple(groups), step.units_note(point))


def _reading(value: float, rival: str) -> str:
    if value < 0:
        return f"Below 0: on average it is nearer to {rival} than to its own cluster."
    if value < 0.25:
        return f"Near 0: it lies between its own cluster and {rival}."
    return "The nearer to 1, the better a point fits its cluster."
