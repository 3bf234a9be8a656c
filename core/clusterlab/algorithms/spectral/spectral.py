"""Spectral clustering: k-means on the slowest modes of a random walk between neighbors."""

from collections.abc import Iterator, Sequence

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line
from clusterlab.algorithms.center_frame import PICK, NearestCenterFrame
from clusterlab.algorithms.kmeans import kmeans
from clusterlab.algorithms.models import NEAREST_ROW_RULE
from clusterlab.algorithms.spectral import spectral_arithmetic
from clusterlab.algorithms.spectral.spectral_frames import Cut, Graph, SpectralFrame, frames_of
from clusterlab.algorithms.work_limits import require_searchable
from clusterlab.base import isolated, work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Integer, K
from clusterlab.base.wording import count
from clusterlab.geometry.distinct_rows import DistinctRows, distinct_rows
from clusterlab.geometry.metrics import METRIC
from clusterlab.geometry.search.neighbors import nearest_neighbors
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.space import Space

MOST_ROWS = 100_000
_MOST_LINKS = 5_000_000
_MOST_ROWS_TIMES_K_SQUARED = 2e9
_ROWS_IN_PROCESS = 10_000
_ROWS_SOLVED_DENSELY = 200


def frames(space: Space, *, k: int, neighbors: int, seed: int) -> Iterator[SpectralFrame]:
    space.require_distinct(k)
    [cut] = _cuts(space, [k], min(neighbors, len(distinct_rows(space)) - 1), seed)
    yield from frames_of(space, cut)


def cuts(
    space: Space, ks: Sequence[int], neighbors: int, seed: int
) -> Iterator[tuple[Labels, int]]:
    """For each k, from one graph: (n,) labels, and how many unconnected parts there are."""
    return ((cut.labels, cut.parts) for cut in _cuts(space, ks, neighbors, seed))


def _cuts(space: Space, ks: Sequence[int], neighbors: int, seed: int) -> Iterator[Cut]:
    from scipy.sparse.csgraph import connected_components

    distinct, most = distinct_rows(space), max(ks)
    _require_feasible(distinct, most, neighbors)
    graph = neighbor_graph(distinct, neighbors)
    parts, islands = connected_components(graph, directed=False)
    ranks = np.argsort(np.argsort(-np.bincount(islands, distinct.counts), kind="stable"))[islands]
    if parts < most:
        work.report("Finding the weakest links")
        modes = isolated.call(
            slowest_modes,
            graph,
            islands,
            most,
            space.points.shape[1],
            small_rows=min(_ROWS_IN_PROCESS, 20 * _ROWS_IN_PROCESS // max(most, neighbors)),
        )
    for k in ks:
        if parts >= k:
            grouping, labels = [], _largest_islands(distinct, ranks, k)
        else:
            grouping = _group(modes[:, :k], distinct.counts, k, seed)
            labels = grouping[-1].labels()[distinct.counts.cumsum() - 1]
        of_rows = labels[distinct.of_row].astype(np.int32)
        yield Cut(distinct, graph, neighbors, parts, ranks, grouping, of_rows)


def _require_feasible(distinct: DistinctRows, k: int, neighbors: int) -> None:
    m = len(distinct)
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
    require_searchable(distinct, "Spectral clustering", passes=3)


def neighbor_graph(distinct: DistinctRows, neighbors: int) -> Graph:
    """Link each row to its nearest. A link fades with its length, relative to the longest."""
    from scipy.sparse import csr_array, diags_array

    distances, indices = distinct.nearest(neighbors + 1)
    farthest = np.maximum(distances[:, -1:], np.finfo(float).tiny)
    counts = distinct.counts.astype(np.float64)
    weights = np.exp(-((2 * distances / farthest) ** 2)) * counts[:, None] * counts[indices]
    starts = np.arange(len(distinct) + 1) * (neighbors + 1)
    graph = csr_array((weights.ravel(), indices.ravel(), starts), shape=(len(distinct),) * 2)
    # Identical rows are linked to each other, but no row to itself.
    return (graph + graph.T) / 2 - diags_array(np.minimum(counts, graph.diagonal()))


def slowest_modes(graph: Graph, islands: Ints, k: int, columns: int) -> Floats:
    """(m, k) eigenvectors of the random walk, slowest first. There are fewer than k islands."""
    from scipy.sparse import diags_array, eye_array
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    m = graph.shape[0]
    root_degrees = np.sqrt(graph.sum(axis=1))
    walk = diags_array(1 / root_degrees) @ graph @ diags_array(1 / root_degrees)
    # Each island is a mode of its own. Iterative solvers can miss such repeated eigenvalues,
    # so these are written down, and only the rest is searched for.
    known = np.eye(islands.max() + 1)[islands] * root_degrees[:, None]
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
    modes: Floats = np.hstack([known, found[:, ::-1]]) / root_degrees[:, None]
    return modes


def _largest_islands(distinct: DistinctRows, ranks: Ints, k: int) -> Ints:
    """Every cut between islands is free, so the k largest stay and the rest join the nearest."""
    if (kept := ranks < k).all():
        return ranks
    index, labels = PointIndex.of(distinct.points[kept], distinct.metric.power), ranks.copy()
    lengths, nearest = nearest_neighbors(index, distinct.points[~kept], 1)
    order = np.lexsort((lengths[:, 0], ranks[~kept]))
    closest = order[np.unique(ranks[~kept][order], return_index=True)[1]]
    labels[~kept] = ranks[kept][nearest[closest, 0]][ranks[~kept] - k]
    return labels


def _group(modes: Floats, counts: Ints, k: int, seed: int) -> list[NearestCenterFrame]:
    """A run of k-means, with each distinct row as often as it occurs."""
    rows = np.repeat(modes, counts, axis=0)
    space = Space((rows - rows.mean(axis=0)) / rows.std())
    run = kmeans.ALGORITHM.run(space, k=k, seed=seed)
    return [own for own in run if isinstance(own, NearestCenterFrame) and own.step != PICK]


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
        METRIC,
        SEED,
    ),
    frames=frames,
    iterates=False,
    new_rows=NEAREST_ROW_RULE,
    explain_point=spectral_arithmetic.explain,
    first_action="Link neighbors",
    pseudocode=(
        Line("Link each point to its neighbors", ("link",)),
        Line("Move well-linked points close together", ("embed",)),
        Line("Run k-means on the new places", ("group",)),
        Line("Take the labels back to the points", (END,)),
    ),
)
