"""ClusterLab without the window: `cluster`, `steps` and `silhouette`."""

from clusterlab.api import cluster, silhouette, steps
from clusterlab.base.errors import Refusal
from clusterlab.results.result import Result

__version__ = "0.1.0"
__all__ = ["Refusal", "Result", "cluster", "silhouette", "steps"]
