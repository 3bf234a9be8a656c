"""Every algorithm, in the order of the window's buttons."""

from collections.abc import Callable

from clusterlab.algorithms.algorithm import Algorithm, Offers
from clusterlab.algorithms.density import dbscan, hdbscan
from clusterlab.algorithms.kmeans import kmeans
from clusterlab.algorithms.latent import latent
from clusterlab.algorithms.meanshift import meanshift
from clusterlab.algorithms.medoids import kmedoids
from clusterlab.algorithms.mixture import gmm
from clusterlab.algorithms.spectral import spectral
from clusterlab.algorithms.trees import genie, hierarchical
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing

_MODULES = kmeans, gmm, meanshift, dbscan, hierarchical, hdbscan, genie, spectral, kmedoids, latent

ALGORITHMS: dict[str, Algorithm] = {module.ALGORITHM.name: module.ALGORITHM for module in _MODULES}
AUTO = "auto"


def algorithm_named(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise Refusal(f'There is no algorithm "{name}". There are {listing([*ALGORITHMS], 12)}.')
    return ALGORITHMS[name]


def titles_of(having: Callable[[Algorithm], object]) -> str:
    """Of the algorithms that have something, for a sentence."""
    return listing([algorithm.title for algorithm in ALGORITHMS.values() if having(algorithm)])


def why_not_offered(algorithm: Algorithm, wanted: Offers) -> str:
    """Any one of `wanted` will do."""
    if wanted & algorithm.offers:
        return ""
    return f"Only for {titles_of(lambda other: wanted & other.offers)}."
