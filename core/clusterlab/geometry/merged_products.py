"""Products that follow when two points give way to a weighted mean of them, which is linear."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Singles
from clusterlab.geometry.point_index import Products
from clusterlab.geometry.products import HIGH, LOW
from clusterlab.jit.compiler import kernel


def merge(products: Products, kept: Ints, gone: Ints, shares: Floats, squares: Floats) -> None:
    """Each `kept` place moves its share of the way to `gone`, which is at that squared distance."""
    margins, table = products.points.margins, products.all_pairs
    largest = margins[HIGH].max()
    mean = (1 - shares) * (margins[:, kept] - shares * squares) + shares * margins[:, gone]
    rounding = 2.0**-22 * np.sqrt(np.abs(mean[HIGH])) * np.sqrt(largest)
    margins[:, kept], margins[LOW, gone] = mean + np.outer([-1, 1], rounding), np.inf
    _merge_rows(products.points.values if table is None else table, kept, gone, shares)
    if table is not None and len(kept):
        left = np.flatnonzero(margins[LOW, : len(table)] < np.inf)
        work.in_chunks(
            lambda start, stop: _merge_columns(table, left[start:stop], kept, gone, shares),
            len(left),
            work.chunk_size(3000 * len(kept)),
        )


@kernel
def _merge_rows(table: Singles, kept: Ints, gone: Ints, shares: Floats) -> None:
    for index, share in enumerate(shares):
        ours, theirs = table[kept[index]], table[gone[index]]
        for column in range(len(ours)):
            ours[column] = (1 - share) * ours[column] + share * theirs[column]


@kernel
def _merge_columns(table: Singles, rows: Ints, kept: Ints, gone: Ints, shares: Floats) -> None:
    for row in rows:
        for index in range(len(shares)):
            ours, theirs, share = np.uint64(kept[index]), np.uint64(gone[index]), shares[index]
            table[row, ours] = (1 - share) * table[row, ours] + share * table[row, theirs]
