"""What each cluster stands for in some of the table's columns, at any step of a run."""

from collections.abc import Sequence

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.base.arrays import UNLABELED, Floats, Labels
from clusterlab.results.result import Result


def centers_in(
    result: Result, frame: Frame, labels: Labels, clusters: int, names: Sequence[str]
) -> Floats:
    """(clusters, names) by shown number, given the frame's shown `labels`.

    It is the frame's center where there is one, or else the cluster's mean. A cluster that has no
    row yet gets the mean of all.
    """
    features, encoder = result.features, result.features.encoder
    centers = np.full((clusters, len(names)), np.nan)
    if frame.centers is not None and len(frame.centers):
        places = [at for at, name in enumerate(names) if name in encoder.measures]
        own = [encoder.spans[names[at]].start for at in places]
        if frame is result.final:
            centers[: result.clusters, places] = result.centers[:, own]
        else:
            numbers = list(map(result.number_of, range(len(frame.centers))))
            centers[np.ix_(numbers, places)] = encoder.decode(frame.centers)[:, own]
    for at in np.flatnonzero(np.isnan(centers).any(axis=0)).tolist():
        if (values := features.table[names[at]].values) is not None:
            means = _means(values[features.rows], labels, clusters)
            centers[:, at] = np.where(np.isnan(centers[:, at]), means, centers[:, at])
    return np.where(np.isnan(centers), 0.0, centers)


def _means(values: Floats, labels: Labels, clusters: int) -> Floats:
    known = ~np.isnan(values)
    bins, length = labels[known] - UNLABELED, clusters - UNLABELED
    sums, sizes = np.bincount(bins, values[known], length), np.bincount(bins, minlength=length)
    means: Floats = np.where(sizes, sums / sizes.clip(min=1), sums.sum() / max(sizes.sum(), 1))
    return means[-UNLABELED:]
