"""The table of algorithms. A new one is a module, and its name in `_MODULES`."""

from clusterlab.algorithms import (
    dbscan,
    genie,
    gmm,
    hdbscan,
    hierarchical,
    kmeans,
    meanshift,
    spectral,
)
from clusterlab.algorithms.base import Algorithm
from clusterlab.errors import Refusal
from clusterlab.wording import listing

_MODULES = kmeans, gmm, meanshift, dbscan, hierarchical, hdbscan, genie, spectral

ALGORITHMS: dict[str, Algorithm] = {module.ALGORITHM.name: module.ALGORITHM for module in _MODULES}
AUTO = "auto"


def algorithm_named(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise Refusal(f'There is no algorithm "{name}". There are {listing([*ALGORITHMS], 12)}.')
    return ALGORITHMS[name]
