"""ClusterLab without the window. Begin with `cluster`."""

from importlib import import_module
from typing import TYPE_CHECKING

from clusterlab.base.errors import Refusal
from clusterlab.base.processor import require_sse4_2
from clusterlab.base.version import VERSION

require_sse4_2()

__version__ = VERSION
__all__ = [
    "Clusterer",
    "Refusal",
    "Result",
    "cluster",
    "moves",
    "pixel_labels",
    "profile",
    "refit",
    "repaint",
    "report",
    "rules",
    "silhouette",
    "sql",
    "steps",
]

if TYPE_CHECKING:
    from clusterlab.api.association_rules import rules
    from clusterlab.api.clustering import cluster, silhouette, steps
    from clusterlab.api.later_rows import moves, refit
    from clusterlab.api.pictures import pixel_labels, repaint
    from clusterlab.api.reports import profile, report, sql
    from clusterlab.estimator import Clusterer
    from clusterlab.results.result import Result
else:
    # On first use: scikit-learn takes a second to import, and a helper process needs none of them.
    _MODULES = {
        **dict.fromkeys(("Result", "cluster", "silhouette", "steps"), "api.clustering"),
        **dict.fromkeys(("profile", "report", "sql"), "api.reports"),
        **dict.fromkeys(("moves", "refit"), "api.later_rows"),
        **dict.fromkeys(("pixel_labels", "repaint"), "api.pictures"),
        "rules": "api.association_rules",
        "Clusterer": "estimator",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
