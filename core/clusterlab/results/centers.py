"""The centers of clusters in the user's units."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.work import checkpoint, chunk_size
from clusterlab.features.encoder import Category, Measure
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import Coordinates


class Clusters(Protocol):
    """A `Result`."""

    @property
    def features(self) -> Features: ...
    @property
    def sizes(self) -> Ints: ...
    @property
    def center_rows(self) -> Ints | None: ...
    @property
    def space_centers(self) -> Floats: ...
    def known_means(self, values: Floats) -> Floats: ...


def centers_of(clusters: Clusters, most: int | None = None) -> Floats:
    """As `Result.centers`, for the first `most` clustered columns or for all."""
    features = clusters.features
    table, encoder, parts = features.table, features.encoder, features.encoder.parts[:most]
    if (rows := clusters.center_rows) is not None:
        return np.hstack([replace(part, fill=None).read(table[part.name], rows) for part in parts])
    centers = encoder.decode(clusters.space_centers)[:, : encoder.spans[parts[-1].name].stop]
    moved = encoder.axes is not None or features.metric.coordinates is Coordinates.FROM_ZERO
    gappy = table.with_gaps(part.name for part in parts)
    with_gaps = {column.name for column in gappy if column.gaps[features.rows].any()}
    averaged = [
        part
        for part in parts
        if moved or part.name in with_gaps or (isinstance(part, Measure) and part.log)
    ]
    step, held = chunk_size(1000 * len(features.rows)), np.flatnonzero(clusters.sizes)
    every = range(centers.shape[1])
    for start in range(0, len(averaged), step):
        checkpoint()
        some = averaged[start : start + step]
        values = np.concatenate([_given(features, part, part.name in with_gaps).T for part in some])
        places = [at for part in some for at in every[encoder.spans[part.name]]]
        centers[held[:, None], places] = clusters.known_means(values.T)[held]
    return centers


def _given(features: Features, part: Measure | Category, has_gaps: bool) -> Floats:
    """(n, titles) the clustered rows' values, with no gap filled."""
    column = features.table[part.name]
    values = part.read(column, features.rows)
    if has_gaps:
        values[column.gaps[features.rows]] = np.nan if isinstance(part, Measure) else 0  # no level
    return values
