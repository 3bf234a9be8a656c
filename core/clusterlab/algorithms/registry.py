"""The table of algorithms. A new one is a module, and its name in `_MODULES`."""

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.density import dbscan, hdbscan
from clusterlab.algorithms.kmeans import kmeans
from clusterlab.algorithms.meanshift import meanshift
from clusterlab.algorithms.mixture import gmm
from clusterlab.algorithms.spectral import spectral
from clusterlab.algorithms.trees import genie, hierarchical
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing

_MODULES = kmeans, gmm, meanshift, dbscan, hierarchical, hdbscan, genie, spectral

ALGORITHMS: dict[str, Algorithm] = {module.ALGORITHM.name: module.ALGORITHM for module in _MODULES}
AUTO = "auto"


def algorithm_named(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise Refusal(f'There is no algorithm "{name}". There are {listing([*ALGORITHMS], 12)}.')
    return ALGORITHMS[name]
