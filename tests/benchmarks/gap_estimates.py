"""How often a row with gaps keeps the k-means label that it has without them.

    python tests/benchmarks/gap_estimates.py [TABLE.csv ...]

A fifth of the cells are blanked. A table needs a TABLE.truth beside it, which gives k.
"""

import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer

import clusterlab
from clusterlab.features.fitting import with_typical_rows
from clusterlab.features.gaps import row_gaps
from clusterlab.tables.reading import read_table
from clusterlab.tables.sources import table_of_array

PEERS = SimpleImputer(strategy="median"), KNNImputer(), IterativeImputer(random_state=0)
MOST_ROWS, MOST_COORDINATES = 5000, 60  # for the peers' sake


def cases(paths):
    random, six = np.random.default_rng(1), np.arange(2000) % 6
    noise = random.normal(size=(2000, 10))
    twenty = random.normal(size=(20, 10))[np.arange(2000) % 20]
    ratings = (random.uniform(0, 4, (6, 10))[six] + noise).round().clip(0, 4)
    mixes = random.uniform(0.1, 1, (6, 10))[six] + 0.08 * noise
    for name, points, options in [
        ("6 overlapping groups", noise + 1.3 * random.normal(size=(6, 10))[six], {"k": 6}),
        ("20 separate groups", noise + 4 * twenty, {"k": 20}),
        ("correlated cloud", noise[:, :3] @ random.normal(size=(3, 10)) + 0.3 * noise, {"k": 5}),
        ("ratings", ratings, {"k": 6}),
        ("cosine", mixes * random.lognormal(0, 1.5, (2000, 1)), {"k": 6, "metric": "cosine"}),
    ]:
        yield name, table_of_array(points, []), options
    for path in map(Path, paths):
        groups = set(path.with_suffix(".truth").read_text().splitlines())
        yield path.stem, read_table(path), {"k": len(groups)}


def punched(table):
    random = np.random.default_rng(0)

    def punch(column):
        gaps = column.gaps | (random.random(table.rows) < 0.2)
        values = None if column.values is None else np.where(gaps, np.nan, column.values)
        return replace(column, gaps=gaps, values=values)

    return table.with_columns(map(punch, table.columns))


def agreements(result):
    features, holed = result.features, punched(result.features.table)
    encoder, rows = features.encoder, features.rows
    ours = with_typical_rows(encoder, encoder.scaled_rows(holed, rows), features.metric.coordinates)
    fills = [ours.filled_rows(holed, rows)]
    fills += [peer.fit_transform(encoder.scaled_rows(holed, rows)) for peer in PEERS]
    judged = row_gaps(holed, features.preparation).estimated[rows]
    known = result.point_labels[judged]
    return [(result.label_points(own[judged].copy()) == known).mean() for own in fills]


def main():
    warnings.simplefilter("ignore")
    print(f"{'':22}estimate  median     KNN iterative")
    for name, table, options in cases(sys.argv[1:]):
        result = clusterlab.cluster(table, **options)
        rows, width = result.features.points.shape
        if (
            len(result.features.encoder.parts) > 2
            and rows <= MOST_ROWS
            and width <= MOST_COORDINATES
        ):
            print(
                f"{name:22}", *(f"{100 * share:7.1f}" for share in agreements(result)), flush=True
            )


if __name__ == "__main__":
    main()
