"""Names and colors that users give to clusters.

A name belongs to a set of rows, never to a cluster number, so a rerun cannot hand it to another
group. It shows on whichever cluster is nearly that set, and waits while none is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from clusterlab.base.arrays import Bools
from clusterlab.base.saved_fields import Shape
from clusterlab.results.result import Result

SAME_GROUP = 0.8
"""The least share of their rows (Jaccard index) that two sets have in common to be one group."""


@dataclass(frozen=True, eq=False)
class ClusterName:
    members: Annotated[Bools, Shape("rows at the time of naming")]
    text: str = ""
    color: Annotated[str, Meta(pattern=r"\A(#[0-9a-fA-F]{6})?\Z")] = ""
    """'#rrggbb', or empty for the usual one."""


def match_names(names: Sequence[ClusterName], result: Result) -> dict[int, ClusterName]:
    """Cluster number -> its name. Rows added or left out since the naming do not count."""
    fits = [_fit(name, result) for name in names] if result.clusters else []
    return {
        fit.cluster: fit.name
        for fit in sorted(fits, key=lambda fit: fit.likeness)
        if fit.likeness >= SAME_GROUP and not any(_merged(fit, other) for other in fits)
    }


@dataclass(frozen=True, eq=False)
class _Fit:
    name: ClusterName
    cluster: int
    """The one that has the most of the name's rows."""
    likeness: float
    taken: float
    """The share of the name's rows that it has."""


def _fit(name: ClusterName, result: Result) -> _Fit:
    known = int(np.searchsorted(result.features.rows, len(name.members)))
    inside, bins = name.members[result.features.rows[:known]], result.point_labels[:known] + 1
    shared = np.bincount(bins[inside], minlength=2)
    place = int(shared.argmax())  # 0 is noise
    either = np.count_nonzero(inside | (bins == place))
    likeness = float(shared[place] / either) if place else 0.0
    return _Fit(name, place - 1, likeness, float(shared[place] / max(shared.sum(), 1)))


def _merged(fit: _Fit, other: _Fit) -> bool:
    """True if the cluster has also taken in a group that was named apart from this one."""
    if other is fit or other.cluster != fit.cluster or other.taken <= 0.5:
        return False
    rows = min(len(fit.name.members), len(other.name.members))
    own, theirs = fit.name.members[:rows], other.name.members[:rows]
    return bool(2 * np.count_nonzero(own & theirs) < min(own.sum(), theirs.sum()))


def renamed(
    names: Sequence[ClusterName],
    result: Result,
    cluster: int,
    text: str | None = None,
    color: str | None = None,
) -> tuple[ClusterName, ...]:
    """`names` with a new text or color for one cluster. An empty one restores the default."""
    members = result.row_labels == cluster
    old = match_names(names, result).get(cluster, ClusterName(members))
    new = ClusterName(
        members, old.text if text is None else text.strip(), old.color if color is None else color
    )
    others = tuple(name for name in names if name is not old)
    return (*others, new) if new.text or new.color else others


def renamed_together(
    names: Sequence[ClusterName], result: Result, texts: Mapping[int, str]
) -> tuple[ClusterName, ...]:
    """As `renamed` for each of these clusters, but `names` are matched only once."""
    matched = match_names(names, result)
    earlier = {cluster: [matched[cluster]] if cluster in matched else [] for cluster in texts}
    kept = [name for name in names if [name] not in earlier.values()]
    for cluster, text in texts.items():
        kept += renamed(earlier[cluster], result, cluster, text)
    return tuple(kept)


def cluster_titles(matched: dict[int, ClusterName], clusters: int) -> list[str]:
    """What each cluster is called."""
    texts = {cluster: name.text for cluster, name in matched.items()}
    return [texts.get(cluster) or f"Cluster {cluster}" for cluster in range(clusters)]


def given_titles(names: Sequence[ClusterName], result: Result) -> list[str]:
    """As `cluster_titles`, but empty unless the user named a cluster."""
    matched = match_names(names, result)
    named = any(name.text for name in matched.values())
    return cluster_titles(matched, result.clusters) if named else []


def given_names(names: Sequence[ClusterName], result: Result) -> dict[int, str]:
    """Cluster number -> the user's name, in order, for those that have one."""
    return {at: name.text for at, name in sorted(match_names(names, result).items()) if name.text}
