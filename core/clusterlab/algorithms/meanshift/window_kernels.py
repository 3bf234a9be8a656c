"""The loop of mean-shift: the mean of the points within a window, by straight lines."""

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.geometry.search.kd_tree import (
    ROOT,
    STACK,
    KdTree,
    box_range,
    leaf_within,
    push_children,
    queries_per_chunk,
    size_of,
)
from clusterlab.jit.compiler import inner, kernel
from clusterlab.jit.lanes import (
    LANES,
    bits,
    count_bits,
    first_lanes,
    load,
    spread,
    store,
    total,
    where,
    zero_pack,
)


def node_sums(tree: KdTree) -> Floats:
    """(nodes, d) the sum of each node's points, which a window that covers it takes whole."""
    sums = np.zeros((len(tree.spans), tree.points.shape[1]))
    _sum_nodes(tree, sums)
    return sums


def window_means(tree: KdTree, sums: Floats, windows: Floats, radius: float) -> tuple[Floats, Ints]:
    """The (m, d) mean and (m,) count of the points in each window. An empty one stays put."""
    means, counts = np.empty(windows.shape), np.empty(len(windows), np.int64)
    work.in_chunks(
        lambda a, b: _means(tree, sums, windows[a:b], radius * radius, means[a:b], counts[a:b]),
        len(windows),
        queries_per_chunk(tree, 256),
    )
    return means, counts


@kernel
def _sum_nodes(tree: KdTree, sums: Floats) -> None:
    for node in range(len(sums) - 1, 0, -1):
        for column in range(sums.shape[1]):
            if size_of(tree, node) > LANES:
                sums[node, column] = sums[2 * node, column] + sums[2 * node + 1, column]
            else:
                values = load(tree.packs[tree.spans[node, 0] // LANES, column])
                sums[node, column] = total(where(first_lanes(size_of(tree, node)), values, 0.0))


@kernel
def _means(
    tree: KdTree, sums: Floats, windows: Floats, limit: float, means: Floats, counts: Ints
) -> None:
    stack, gathered = np.empty(STACK, np.int64), zero_pack(windows.shape[1])
    for index in range(len(windows)):
        counts[index] = _mean(tree, sums, windows[index], limit, stack, gathered, means[index])


@inner
def _mean(
    tree: KdTree,
    sums: Floats,
    center: Floats,
    limit: float,
    stack: Ints,
    gathered: Floats,
    mean: Floats,
) -> int:
    """Covered nodes add up in `mean`, and the points of cut leaves in the lanes of `gathered`."""
    for column in range(len(center)):
        mean[column] = 0.0
        store(gathered[column], spread(0))
    stack[0], height, count = ROOT, 1, 0
    while height:
        height -= 1
        node = stack[height]
        if size_of(tree, node) <= LANES:  # measuring a whole pack is as quick as measuring its box
            inside = leaf_within(tree, node, center, limit)
            count += count_bits(bits(inside))
            pack = tree.packs[tree.spans[node, 0] // LANES]
            for column in range(len(center) if bits(inside) else 0):
                so_far = load(gathered[column])
                store(gathered[column], where(inside, so_far + load(pack[column]), so_far))
            continue
        least, greatest = box_range(tree, node, center)
        if greatest <= limit:
            count += size_of(tree, node)
            for column in range(len(center)):
                mean[column] += sums[node, column]
        elif least <= limit:
            height = push_children(stack, height, node)
    for column in range(len(center)):
        whole = mean[column] + total(load(gathered[column]))
        mean[column] = whole / count if count else center[column]
    return count
