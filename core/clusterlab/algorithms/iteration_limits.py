"""The parameters that say how hard an iterative method tries."""

from clusterlab.base.parameters import Integer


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
