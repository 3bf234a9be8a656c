"""t-SNE (van der Maaten, 2014), with the schedule of Belkina and others (2019)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterlab.analysis.layouts.tsne_kernels import node_shapes, pull, push
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.features.pca import principal_axes
from clusterlab.geometry.search.kd_tree import KdTree, build_tree, leaves_of
from clusterlab.geometry.search.neighbors import neighbor_table
from clusterlab.jit.lanes import LANES

_PERPLEXITY = 30
_PHASES = (12, 250), (1, 500)
"""How much the pulls are exaggerated, and for how many steps."""
_MOMENTUM, _LONGEST_STEP, _FIRST_SPREAD = 0.8, 5.0, 1e-4
_STEPS_A_TREE = 10
"""An older tree is slower to walk, but as true: its nodes are measured at each step."""
_LEAVES_AT_ONCE = 32


class Links(NamedTuple):
    """A sparse symmetric matrix that sums to 1, by rows."""

    bounds: Ints
    neighbors: NDArray[np.int32]
    affinities: Floats


def embed(points: Floats, power: int) -> Floats:
    """(n, 2) for five or more (n, d) points that differ. `power` is their metric's."""
    links, xy = links_of(points, power), _start(points)
    done, steps = 0, sum(length for _, length in _PHASES)
    for exaggeration, length in _PHASES:
        moves, gains = np.zeros(xy.shape), np.ones(xy.shape)
        for step in range(length):
            work.report("Laying out with t-SNE", (done + step) / steps)
            if not step % _STEPS_A_TREE:
                tree = build_tree(xy)
            pulls, pushes = forces(xy, links, tree)
            force = pulls + pushes / exaggeration
            gains = np.where(force * moves > 0, gains + 0.2, gains * 0.8 + 0.01)
            moves = _MOMENTUM * moves + len(xy) * gains * force
            lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
            moves *= (_LONGEST_STEP / np.maximum(lengths, _LONGEST_STEP))[:, None]
            xy += moves
        done += length
    xy -= xy.mean(axis=0)
    return xy


def links_of(points: Floats, power: int) -> Links:
    from scipy.sparse import csr_array

    rows, perplexity = len(points), min(_PERPLEXITY, (len(points) - 1) / 3)
    k = round(3 * perplexity)
    distances, nearest = neighbor_table(points, k + 1, power)
    # Among many equal rows, a row need not come first in its own list.
    others = np.where(nearest[:, 1:] == np.arange(rows)[:, None], nearest[:, :1], nearest[:, 1:])
    chances = work.in_chunks(lambda a, b: _chances(distances[a:b, 1:], perplexity), rows, 500)
    shares = np.concatenate(chances).ravel() / (2 * rows)
    one_way = csr_array((shares, others.ravel(), np.arange(rows + 1) * k), shape=(rows, rows))
    both = one_way + one_way.T
    return Links(both.indptr.astype(np.int64), both.indices.astype(np.int32), both.data)


def forces(xy: Floats, links: Links, tree: KdTree) -> tuple[Floats, Floats]:
    """(n, 2) each: the pulls and the pushes, whose sum is a quarter of the slope, downhill."""
    leaves = leaves_of(tree)
    placed, pushes = np.zeros((2, 2, len(leaves) * LANES))
    placed[:, : len(xy)] = xy.take(tree.rows, axis=0).T
    shapes, pulls, by_row = node_shapes(placed, tree.spans), np.empty(xy.shape), np.empty(xy.shape)

    def chunk(start: int, stop: int) -> float:
        first, (bounds, neighbors, affinities) = start * LANES, links
        pull(xy, first, bounds[first:], neighbors, affinities, pulls[first : stop * LANES])
        return push(placed, tree.spans, shapes, leaves[start:stop], pushes)

    closeness = sum(work.in_chunks(chunk, len(leaves), _LEAVES_AT_ONCE))
    for axis in range(2):
        by_row[:, axis][tree.rows] = pushes[axis, : len(xy)] / closeness
    return pulls, by_row


def _chances(distances: Floats, perplexity: float) -> Floats:
    """(m, k) a bell curve over each row of sorted distances, as wide as has that perplexity."""
    squares = distances**2 - distances[:, :1] ** 2
    squares /= squares[:, [int(perplexity)]].clip(min=1e-12 * squares[:, -1:] + 1e-300)
    steepness = np.ones(len(squares))
    for stride in 8 * 0.5 ** np.arange(18):  # bisection of its logarithm
        heights = np.exp(np.maximum(squares * -steepness[:, None], -100))
        sums = heights.sum(axis=1)
        entropies = np.log(sums) + steepness * np.einsum("ij,ij->i", heights, squares) / sums
        steepness *= np.exp2(np.where(entropies > math.log(perplexity), stride, -stride))
    chances: Floats = heights / sums[:, None]
    return chances


def _start(points: Floats) -> Floats:
    """The PCA view, tiny, and shaken so that equal rows and rows on a line can part."""
    centered = points - points.mean(axis=0)
    scores = np.einsum("nd,md->nm", centered, principal_axes(centered, most=2)[0])
    xy = np.random.default_rng(0).normal(0, 0.01, (len(points), 2))
    xy[:, : scores.shape[1]] += scores / scores[:, 0].std()
    return xy * _FIRST_SPREAD
