"""How often a later file is said not to fit, with and without a change. It prints a table.

python tests/benchmarks/later_files.py [TRIALS]
"""

import sys
from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from scipy.spatial.distance import pdist

import clusterlab

CHANGES = ("none", "sizes", "shift", "new group")
RESIZED = ("resized: none", "resized: sizes")
"""How often the sizes are said to have changed."""
CASES = (
    ("kmeans", "groups", 40, 3),
    ("kmeans", "groups", 100, 5),
    ("kmeans", "groups", 500, 5),
    ("kmeans", "groups", 10_000, 5),
    ("kmeans", "groups", 60, 200),
    ("kmeans", "skewed groups", 500, 5),
    ("kmeans", "one cloud", 60, 200),
    ("gmm", "groups", 100, 5),
    ("gmm", "groups", 500, 5),
    ("gmm", "one cloud", 200, 20),
    ("dbscan", "groups", 100, 2),
    ("dbscan", "groups", 500, 5),
    ("dbscan", "groups", 100, 50),
    ("latent", "answers", 100, 8),
    ("latent", "answers", 500, 8),
    ("latent", "answers", 100, 60),
)
_ANSWERS = np.array(["red", "blue", "green", "pink"])


class Population:
    """Three groups, and a fourth that may turn up later."""

    def __init__(self, kind: str, rows: int, columns: int, seed: int) -> None:
        self._kind, self._shape = kind, (rows, columns)
        self._random = random = np.random.default_rng([1000 + seed, rows, columns])
        centers = random.normal(size=(4, columns))
        apart = 0 if kind == "one cloud" else 6 if columns < 50 else 12
        self._centers = 100 + centers * apart / pdist(centers).min()
        self._odds = random.dirichlet([0.4] * len(_ANSWERS), (4, columns))

    def draw(self, change: str = "none") -> pl.DataFrame:
        random, rows = self._random, self._shape[0]
        shares = [0.15, 0.3, 0.55] if change == "sizes" else [0.45, 0.33, 0.22]
        groups = random.choice(3, rows, p=shares)
        groups[(random.random(rows) < 0.15) & (change == "new group")] = 3
        shifted = (groups == 0) & (change == "shift")
        if self._kind == "answers":
            codes = (random.random((*self._shape, 1)) > self._odds[groups].cumsum(2)).sum(2)
            codes[shifted, :2] += 1
            return pl.DataFrame(_ANSWERS[codes % len(_ANSWERS)].tolist(), orient="row")
        noise = random.normal(size=self._shape)
        noise[shifted, 0] += 2
        noise = np.exp(0.8 * noise) if self._kind == "skewed groups" else noise
        return pl.DataFrame(self._centers[groups] + noise, orient="row")


def main(trials: int) -> None:
    print("| Method | Table | Rows × columns |", " | ".join([*CHANGES, *RESIZED]), "|")
    for method, kind, rows, columns in CASES:
        misfits, changes = Counter[str](), CHANGES[:1] if kind == "one cloud" else CHANGES
        settings: dict[str, Any] = {} if method == "dbscan" else {"k": 3}
        for seed in range(trials):
            population = Population(kind, rows, columns, seed)
            result = clusterlab.cluster(population.draw(), method, **settings)
            for change in changes:
                later = population.draw(change)
                fit = clusterlab.moves(result, later, force=True).summary()["fit"]
                misfits[change] += fit["fits"] is False
                misfits[f"resized: {change}"] += bool(fit["resized"])
        cells = [str(misfits.get(column, "")) for column in (*CHANGES, *RESIZED)]
        print("|", " | ".join([method, kind, f"{rows:,} × {columns}", *cells]), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
