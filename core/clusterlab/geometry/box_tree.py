"""A k-d tree in regular arrays, for searches whose cost is not the plain distance."""

from typing import NamedTuple

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.jit.compiler import kernel

ROOT = 1
STACK_SIZE = 64
"""Enough for a depth-first search of any tree that fits in memory."""


class BoxTree(NamedTuple):
    """Node i has the children 2i and 2i + 1; leaf j is node `leaves + j`.

    All leaves have the same number of slots, so a few points fill a second slot as padding.
    """

    members: Ints
    """(leaves, slots): the point in each slot."""
    blocks: Floats
    """(leaves, d, slots): coordinates, laid out so that a leaf is scanned by vector code."""
    lows: Floats
    """(2 * leaves, d): the lower corner of each node's box."""
    highs: Floats


def build_box_tree(points: Floats) -> BoxTree:
    """Halve (m, d) points along their widest column, a whole level at a time."""
    m, d = points.shape
    # Boxes rule out little in many columns, where long leaves scan faster.
    most_slots = min(max(32, 16 * d), 512)
    depth = ((m - 1) // most_slots).bit_length()
    leaves = 1 << depth
    slots = -(-m // leaves)
    columns = np.ascontiguousarray(points.T)
    members = np.arange(leaves * slots) % m
    for level in range(depth):
        work.checkpoint()
        members = members.reshape(1 << level, -1)
        values = columns.take(members, axis=1)
        widest = values[np.ptp(values, axis=2).argmax(axis=0), np.arange(len(members))]
        halved = np.argpartition(widest, members.shape[1] // 2, axis=1)
        members = np.take_along_axis(members, halved, axis=1)
    members = members.reshape(leaves, slots)
    blocks = np.ascontiguousarray(points[members].transpose(0, 2, 1))
    return BoxTree(members, blocks, least_by_node(blocks), -least_by_node(-blocks))


def least_by_node(values: Floats) -> Floats:
    """(2 * leaves, ...) minima under each node, from (leaves, ..., slots) values."""
    levels = [values.min(axis=-1)]
    while len(levels[-1]) > 1:
        levels.append(np.minimum(levels[-1][::2], levels[-1][1::2]))
    return np.concatenate([levels[-1], *reversed(levels)])  # node 0 is not used


@kernel
def squared_gap(lows: Floats, highs: Floats, node: int, spot: Floats) -> float:
    """The squared distance from `spot` to a node's box."""
    total = 0.0
    for column in range(len(spot)):
        gap = max(lows[node, column] - spot[column], spot[column] - highs[node, column], 0.0)
        total += gap * gap
    return total


@kernel
def scan_leaf(blocks: Floats, leaf: int, spot: Floats, squares: Floats) -> None:
    """Fill (slots,) `squares` with the squared distances from `spot` to a leaf's points."""
    for slot in range(len(squares)):
        squares[slot] = 0.0
    for column in range(len(spot)):
        value = spot[column]
        for slot in range(len(squares)):
            difference = blocks[leaf, column, slot] - value
            squares[slot] += difference * difference


@kernel
def push_children(
    tree: BoxTree, node: int, spot: Floats, stack: Ints, gaps: Floats, top: int
) -> int:
    """Stack a node's children with their squared gaps, the nearer on top; return the new top."""
    near, far = 2 * node, 2 * node + 1
    near_gap = squared_gap(tree.lows, tree.highs, near, spot)
    far_gap = squared_gap(tree.lows, tree.highs, far, spot)
    if far_gap < near_gap:
        near, far, near_gap, far_gap = far, near, far_gap, near_gap
    stack[top], gaps[top] = far, far_gap
    stack[top + 1], gaps[top + 1] = near, near_gap
    return top + 2
