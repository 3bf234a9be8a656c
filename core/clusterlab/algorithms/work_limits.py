"""How hard a method tries, and when it declines to."""

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Integer, Settings
from clusterlab.geometry.distinct_rows import DistinctRows
from clusterlab.geometry.metrics import EUCLIDEAN, Metric

_MOST_SEARCH_TERMS, _MOST_PRODUCT_TERMS = 5e11, 5e12
"""A few minutes of nearest-neighbor searches, through a tree and by matrix products."""
_PRODUCTS_OVERHEAD = 100


def search_terms(m: int, d: int) -> int:
    """About how many differences one search of a tree of m points in d columns adds up."""
    return d * min(m, 40 << min(d, 40))


def require_searchable(rows: DistinctRows, method: str, passes: int = 1) -> None:
    """Refuse if `passes` searches for every row's neighbors would take many minutes."""
    m, d = rows.points.shape
    by_tree, by_products = passes * m * search_terms(m, d), m * m * (d + _PRODUCTS_OVERHEAD)
    if by_tree > _MOST_SEARCH_TERMS and by_products > _MOST_PRODUCT_TERMS:
        raise Refusal(
            f"{method} would take many minutes on {m:,} distinct rows of {d:,} columns. "
            "Use k-means, or fewer columns.",
            mend=quickest_method(rows.metric),
        )


def too_alike(k: int) -> Refusal:
    return Refusal(
        f"The rows differ too little to make {k:,} clusters. Lower k or standardize the columns."
    )


def quickest_method(metric: Metric) -> Settings:
    """The mend for work that would take too long; none that would drop the user's distance."""
    return {"algorithm": DEFAULT} if metric is EUCLIDEAN else {}


def restarts_parameter(default: int, best: str) -> Integer:
    return Integer(
        name="restarts",
        label="Starts to try (restarts)",
        help=f"Run from this many starts and keep the one with {best}.",
        default=default,
        high=1000,
        rare=True,
    )


def max_iter_parameter(default: int, steps: str) -> Integer:
    return Integer(
        name="max_iter",
        label="Iteration limit (max_iter)",
        help=f"Stop after this many {steps}.",
        default=default,
        high=100_000,
        rare=True,
    )
