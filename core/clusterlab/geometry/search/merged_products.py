"""Products that follow when two points give way to a weighted mean of them, which is linear."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Singles
from clusterlab.geometry.distances.products import HIGH, LOW
from clusterlab.geometry.search.point_index import Products
from clusterlab.jit.compiler import kernel


def merge(products: Products, kept: Ints, gone: Ints, shares: Floats, squares: Floats) -> None:
    """Each `kept` place moves its share of the way to `gone`, which is at that squared distance.

    No place comes twice, so the merges can run in any order.
    """
    margins, table = products.points.margins, products.all_pairs
    largest = margins[HIGH].max()
    mean = (1 - shares) * (margins[:, kept] - shares * squares) + shares * margins[:, gone]
    rounding = 2.0**-22 * np.sqrt(np.abs(mean[HIGH])) * np.sqrt(largest)
    margins[:, kept], margins[LOW, gone] = mean + np.outer([-1, 1], rounding), np.inf
    rows = products.points.values if table is None else table
    work.in_chunks(
        lambda a, b: _merge_rows(rows, kept[a:b], gone[a:b], shares[a:b]),
        len(kept),
        work.chunk_size(500 * rows.shape[1]),
    )
    if table is not None and len(kept):
        _merge_columns(table, kept, gone, shares)
        others = np.flatnonzero(margins[LOW, : len(table)] < np.inf)
        others = np.setdiff1d(others, kept, assume_unique=True)
        work.in_chunks(
            lambda start, stop: _mirror(table, others[start:stop], kept),
            len(others),
            work.even_share(len(others), work.chunk_size(3000 * len(kept))),
        )


@kernel
def _merge_rows(table: Singles, kept: Ints, gone: Ints, shares: Floats) -> None:
    for index, share in enumerate(shares):
        ours, theirs = table[kept[index]], table[gone[index]]
        for column in range(len(ours)):
            ours[column] = (1 - share) * ours[column] + share * theirs[column]


@kernel
def _merge_columns(table: Singles, kept: Ints, gone: Ints, shares: Floats) -> None:
    """Within the kept rows."""
    for row in kept:
        for index in range(len(shares)):
            ours, theirs, share = np.uint64(kept[index]), np.uint64(gone[index]), shares[index]
            table[row, ours] = (1 - share) * table[row, ours] + share * table[row, theirs]


@kernel
def _mirror(table: Singles, rows: Ints, kept: Ints) -> None:
    """The table is symmetric, and a copy touches half the memory that merging columns would."""
    for row in rows:
        for place in kept:
            table[np.uint64(row), np.uint64(place)] = table[np.uint64(place), np.uint64(row)]
