"""Whether a peer's answer is ours, or as good. A check gives the mark that the table shows."""

from collections.abc import Callable

import numpy as np
import polars as pl
from _race_inputs import Case
from python_calamine import CalamineWorkbook
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin_min
from sklearn.neighbors import NearestNeighbors

AS_GOOD, PEER_WORSE, OURS_WORSE, UNLIKE = "", "†", "‡", "≠"

Check = Callable[[Case, np.ndarray, np.ndarray], str]
Quality = Callable[[Case, np.ndarray], float]


def by_quality(quality: Quality, share: float = 0.0, amount: float = 0.0) -> Check:
    """Higher is better, by more than this `share` of ours and this `amount`."""

    def check(case: Case, ours: np.ndarray, theirs: np.ndarray) -> str:
        own, other = quality(case, ours), quality(case, theirs)
        if abs(own - other) <= share * abs(own) + amount:
            return AS_GOOD
        return PEER_WORSE if own > other else OURS_WORSE

    return check


def unchecked(*_: object) -> str:
    return AS_GOOD


def same_values(_: Case, ours: np.ndarray, theirs: np.ndarray) -> str:
    same = ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-6, equal_nan=True)
    return AS_GOOD if same else UNLIKE


def as_the_exact_peer(case: Case, ours: np.ndarray, theirs: np.ndarray) -> str:
    return same_values(case, ours, theirs) and OURS_WORSE


def same_partition(_: Case, ours: np.ndarray, theirs: np.ndarray) -> str:
    """Not quite 1, since a row on the border of two clusters may join either."""
    return AS_GOOD if adjusted_rand_score(ours, theirs) > 0.99 else UNLIKE


def same_columns(_: Case, ours: np.ndarray, theirs: np.ndarray) -> str:
    """Apart from their order and scale."""
    own, other = (matrix[:, matrix.std(axis=0) > 1e-9] for matrix in (ours, theirs))
    correlations = np.corrcoef(own.T, other.T)[: own.shape[1], own.shape[1] :]
    return AS_GOOD if correlations.max(axis=0).min() > 0.9999 else UNLIKE


def _written(name: np.ndarray, column: str) -> np.ndarray:
    path = str(name)
    if path.endswith(".xlsx"):
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        cells = (row[header.index(column)] for row in rows)
        return np.array([np.nan if cell == "" else cell for cell in cells])
    read = pl.read_csv if path.endswith(".csv") else pl.read_parquet
    return read(path, columns=[column])[column].to_numpy()


def in_files(column: str, check: Check) -> Check:
    return lambda case, *names: check(case, *(_written(name, column) for name in names))


def _inertia(case: Case, labels: np.ndarray) -> float:
    clusters = (case.points[labels == label] for label in np.unique(labels))
    return sum(len(points) * points.var(axis=0).sum() for points in clusters)


def _total_distance(case: Case, medoids: np.ndarray) -> float:
    return pairwise_distances_argmin_min(case.points, case.points[medoids])[1].sum()


def _neighbors_kept(case: Case, places: np.ndarray) -> float:
    """The share of each row's ten nearest that are so on the map too."""
    before, after = (
        NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)
        for points in (case.points, places)
    )
    return (before[:, :, None] == after[:, None, :]).any(axis=2).mean()


inertia = by_quality(lambda case, labels: -_inertia(case, labels), share=1e-3)
total_distance = by_quality(lambda case, medoids: -_total_distance(case, medoids), share=1e-3)
variance_kept = by_quality(lambda _, scores: scores.var(axis=0).sum(), share=1e-3)
likelihood = by_quality(lambda _, value: float(value), share=1e-3)
summed_inertia = by_quality(lambda _, value: -float(value), share=1e-3)
jaccard = by_quality(lambda _, value: float(value), amount=0.05)
true_groups = by_quality(lambda case, labels: adjusted_rand_score(case.groups, labels), amount=0.05)
neighbors_kept = by_quality(_neighbors_kept, amount=0.02)
