"""Auto on tables: generated ones, its time, or a folder of NAME.csv with labels in NAME.truth."""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.analysis.auto.recommendation import recommend
from clusterlab.api.clustering import request_of
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table

SEEDS = range(6)
SIZES = [(200, 8), (10_000, 50), (1_000_000, 20), (500, 5_000), (20_000, 1_000), (300, 16_000)]
SIZES_IN_WORDS = [(10_000, 50), (1_000_000, 20), (500, 5_000)]


def groups(rng, n, k):
    return rng.choice(k, n, p=rng.dirichlet(np.full(k, 8)))


def blobs(rng, n, columns=None, k=None):
    columns, k = columns or rng.integers(5, 40), k or rng.integers(2, 12)
    truth = groups(rng, n, k)
    centers = rng.normal(size=(k, columns)) * 8 / np.sqrt(columns) * 1.5
    return centers[truth] + rng.normal(size=(n, columns)), truth


def many_blobs(rng, n):
    return blobs(rng, 2 * n, k=rng.integers(18, 40))


def among_noise(rng, n):
    points, truth = blobs(rng, n, rng.integers(3, 7), rng.integers(3, 6))
    return np.column_stack([points, rng.normal(size=(n, rng.integers(15, 80)))]), truth


def amounts(rng, n):
    points, truth = blobs(rng, n, k=rng.integers(3, 7))
    return np.exp(points * 0.5), truth


def ratings(rng, n):
    truth = groups(rng, n, k := rng.integers(3, 6))
    means = rng.uniform(1, 5, (k, 15))[truth]
    return rng.normal(means, 0.9).round().clip(1, 5), truth


def answers(rng, n):
    truth = groups(rng, n, k := rng.integers(2, 6))
    chances = rng.dirichlet(np.full(3, 0.4), (k, 16)).cumsum(axis=2)[truth]
    picks = (rng.random((n, 16, 1)) > chances).sum(axis=2).clip(max=2)
    return np.array(["red", "green", "blue"])[picks], truth


def with_gaps(rng, n):
    points, truth = blobs(rng, n, rng.integers(10, 30), rng.integers(3, 7))
    return np.where(rng.random(points.shape) < 0.1, np.nan, points), truth


def cloud(rng, n):
    columns = rng.integers(4, 30)
    return rng.normal(size=(n, columns)) @ rng.normal(size=(columns, columns)), None


def skewed_cloud(rng, n):
    return np.exp(rng.normal(size=(n, 1)) / 2 + rng.normal(size=(n, rng.integers(4, 20)))), None


def one_attitude(rng, n):
    return (3 + rng.normal(size=(n, 1)) + rng.normal(size=(n, 12)) * 0.8).round().clip(1, 5), None


def independent(rng, n):
    draws = rng.random, rng.exponential, rng.normal, lambda size: rng.poisson(2, size)
    return np.column_stack([draws[own](size=n) for own in rng.choice(4, 12)]), None


def dice(rng, n):
    return rng.choice(["red", "green", "blue"], (n, rng.integers(4, 30)), p=[0.7, 0.25, 0.05]), None


KINDS = (
    blobs, many_blobs, among_noise, amounts, ratings, answers, with_gaps,
    cloud, skewed_cloud, one_attitude, independent, dice,
)  # fmt: skip


def generated():
    for kind in KINDS:
        scores = []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            cells, truth = kind(rng, int(rng.choice([200, 600, 1500])))
            result = clusterlab.cluster(pl.DataFrame(cells, orient="row"), "auto")
            found = result.row_labels
            scores.append(
                result.clusters == 1 if truth is None else adjusted_rand_score(truth, found)
            )
        print(f"{kind.__name__:14} {np.mean(scores):.2f}  ", *(f"{own:.2f}" for own in scores))


def times():
    for kind, sizes in ("numbers", SIZES), ("words", SIZES_IN_WORDS):
        for rows, columns in sizes:
            cells = blobs(np.random.default_rng(0), rows, columns, 5)[0]
            if kind == "words":
                cells = pl.DataFrame(
                    np.array(["red", "green", "blue"])[np.digitize(cells, [-1, 1])], orient="row"
                )
            request = request_of(as_table(cells, AUTOMATIC))
            start = time.process_time()
            best = recommend(request).best
            seconds = time.process_time() - start
            print(f"{rows:>9,} x {columns:<6,} {kind:8}{seconds:5.1f} s  {best.clusters} clusters")


def labeled(folder):
    scores, methods = [], Counter()
    for file in sorted(Path(folder).glob("*.csv")):
        truth = file.with_suffix(".truth").read_text(errors="replace").splitlines()
        result = clusterlab.cluster(file, "auto")
        scores.append(adjusted_rand_score(truth, result.row_labels))
        methods[result.algorithm.name] += 1
        print(f"{file.stem:20} {scores[-1]:.3f}")
    print(f"mean {np.mean(scores):.3f}", dict(methods))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        labeled(sys.argv[1])
    else:
        generated()
        times()
