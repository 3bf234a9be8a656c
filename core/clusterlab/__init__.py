"""ClusterLab without the window: `cluster`, `steps`, `silhouette` and `Clusterer`."""

from typing import TYPE_CHECKING

from clusterlab.api import cluster, silhouette, steps
from clusterlab.base.errors import Refusal
from clusterlab.base.version import VERSION
from clusterlab.results.result import Result

__version__ = VERSION
__all__ = ["Clusterer", "Refusal", "Result", "cluster", "silhouette", "steps"]

if TYPE_CHECKING:
    from clusterlab.estimator import Clusterer
else:

    def __getattr__(name: str) -> type:  # scikit-learn takes a second to import
        if name != "Clusterer":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from clusterlab.estimator import Clusterer

        return Clusterer
