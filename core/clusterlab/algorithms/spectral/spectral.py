"""Spectral clustering: k-means on the slowest modes of a random walk between neighbors."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.models import NearestRow
from clusterlab.algorithms.outcome import OutcomeFrame
from clusterlab.algorithms.trees.merge_frames import NEAREST_ROW_RULE
from clusterlab.base import isolated, work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Integer, K
from clusterlab.base.wording import count
from clusterlab.geometry.distinct_rows import Sites, among_nearest, sites_for
from clusterlab.geometry.space import Space

Graph = Any
"""A symmetric (m, m) scipy sparse array of link weights."""

MOST_ROWS = 100_000
_MOST_LINKS = 5_000_000
_MOST_ROWS_TIMES_K_SQUARED = 2e9
_ROWS_IN_PROCESS = 10_000
_ROWS_SOLVED_DENSELY = 200


def frames(space: Space, *, k: int, neighbors: int, seed: int) -> Iterator[OutcomeFrame]:
    from scipy.sparse.csgraph import connected_components

    sites = sites_for(space, k)
    neighbors = min(neighbors, len(sites) - 1)
    _require_feasible(sites, k, neighbors)
    graph = neighbor_graph(sites, neighbors)
    islands, island_of_site = connected_components(graph, directed=False)
    caption = f"Linked each row to {count(neighbors, 'neighbor')} and "
    if islands >= k:
        site_labels = _largest_islands(sites, island_of_site, k)
        caption += f"made {count(k, 'cluster')} from {count(islands, 'unconnected part')}."
    else:
        work.report("Finding the weakest links")
        modes = isolated.call(
            slowest_modes,
            graph,
            island_of_site,
            k,
            sites.points.shape[1],
            small_rows=min(_ROWS_IN_PROCESS, 20 * _ROWS_IN_PROCESS // max(k, neighbors)),
        )
        site_labels = _group(modes, sites.counts, k, seed)
        caption += f"cut the weakest links to make {count(k, 'cluster')}."
    labels = site_labels[sites.of_row].astype(np.int32)
    yield OutcomeFrame(caption=caption, rows=NearestRow(space.points, labels))


def _require_feasible(sites: Sites, k: int, neighbors: int) -> None:
    m = len(sites)
    if m > MOST_ROWS:
        raise Refusal(
            f"Spectral clustering handles up to {MOST_ROWS:,} distinct rows, not {m:,}. "
            "Use Genie, which also follows shapes, or k-means.",
            mend={"algorithm": "genie"},
        )
    if m * neighbors > _MOST_LINKS or m * k * k > _MOST_ROWS_TIMES_K_SQUARED:
        raise Refusal(
            f"Spectral clustering of {m:,} distinct rows into {count(k, 'cluster')} with "
            f"{count(neighbors, 'neighbor')} would take many minutes. Lower either, or use Genie.",
            mend={"algorithm": "genie"},
        )
    sites.require_searchable("Spectral clustering", passes=3)


def neighbor_graph(sites: Sites, neighbors: int) -> Graph:
    """Link each site to its nearest. A link fades with its length, relative to the longest."""
    from scipy.sparse import csr_array, diags_array

    chunks = among_nearest(sites.points, neighbors + 1, lambda *found: found)
    distances, indices = (np.concatenate(part) for part in zip(*chunks, strict=True))
    farthest = np.maximum(distances[:, -1:], np.finfo(float).tiny)
    counts = sites.counts.astype(np.float64)
    weights = np.exp(-((2 * distances / farthest) ** 2)) * counts[:, None] * counts[indices]
    starts = np.arange(len(sites) + 1) * (neighbors + 1)
    graph = csr_array((weights.ravel(), indices.ravel(), starts), shape=(len(sites),) * 2)
    # Identical rows are linked to each other, but no row to itself.
    return (graph + graph.T) / 2 - diags_array(np.minimum(counts, graph.diagonal()))


def slowest_modes(graph: Graph, island_of_site: Ints, k: int, columns: int) -> Floats:
    """(m, k) eigenvectors of the random walk on a graph with fewer than k unconnected parts."""
    from scipy.sparse import diags_array, eye_array
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    m = graph.shape[0]
    root_degrees = np.sqrt(graph.sum(axis=1))
    walk = diags_array(1 / root_degrees) @ graph @ diags_array(1 / root_degrees)
    # Each island is a mode of its own. Iterative solvers can miss such repeated eigenvalues,
    # so these are written down, and only the rest is searched for.
    known = np.eye(island_of_site.max() + 1)[island_of_site] * root_degrees[:, None]
    known /= np.linalg.norm(known, axis=0)
    wanted = k - known.shape[1]
    if m <= max(_ROWS_SOLVED_DENSELY, 2 * k):
        found = np.linalg.eigh(walk.toarray() - 3 * known @ known.T)[1][:, -wanted:]
    else:
        # In few columns the modes are close together and the factors sparse; in many, neither.
        if columns <= 3:
            laplacian = ((1 + 1e-9) * eye_array(m) - walk).tocsc()
            amplify = splu(laplacian, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True}).solve
        else:
            amplify = (eye_array(m) + walk).dot

        def step(vector: Floats) -> Floats:
            work.checkpoint()
            result: Floats = amplify(vector - known @ (vector @ known))
            result -= known @ (result @ known)
            return result

        operator = LinearOperator((m, m), step, dtype=np.float64)
        start = np.random.default_rng(0).normal(size=m)
        basis = min(m, max(40, 2 * wanted + 1))
        found = eigsh(operator, wanted, which="LA", v0=start, ncv=basis, tol=1e-9)[1]
    modes: Floats = np.hstack([known, found]) / root_degrees[:, None]
    return modes


def _largest_islands(sites: Sites, island_of_site: Ints, k: int) -> Ints:
    """Every cut between islands is free, so the k largest stay and the rest join the nearest."""
    from scipy.spatial import KDTree

    by_size = np.argsort(-np.bincount(island_of_site, sites.counts), kind="stable")
    ranks: Ints = np.argsort(by_size)[island_of_site]
    kept = ranks < k
    tree, labels = KDTree(sites.points[kept]), ranks.copy()
    for island in range(k, len(by_size)):
        work.checkpoint()
        distances, nearest = tree.query(sites.points[ranks == island])
        labels[ranks == island] = ranks[kept][nearest[distances.argmin()]]
    return labels


def _group(modes: Floats, counts: Ints, k: int, seed: int) -> Ints:
    """(m,) k-means labels of the sites, each counted as often as it occurs."""
    from clusterlab.algorithms.kmeans.kmeans import ALGORITHM as KMEANS

    rows = np.repeat(modes, counts, axis=0)
    space = Space((rows - rows.mean(axis=0)) / rows.std())
    settings = KMEANS.estimate(space, KMEANS.settings({"k": k, "seed": seed}))
    (last,) = deque(KMEANS.frames(space, **settings), maxlen=1)
    return last.labels()[np.cumsum(counts) - 1].astype(np.int64)


ALGORITHM = Algorithm(
    name="spectral",
    title="Spectral",
    summary="Links each point to its neighbors, then cuts the web where it is thinnest.",
    parameters=(
        K,
        Integer(
            name="neighbors",
            label="Links per point (neighbors)",
            help="How many nearby points each point is linked to. Few follow thin shapes; "
            "many give rounder clusters.",
            default=15,
            low=2,
            high=1000,
            slider_high=50,
        ),
        SEED,
    ),
    frames=frames,
    stepped=False,
    new_rows=NEAREST_ROW_RULE,
)
