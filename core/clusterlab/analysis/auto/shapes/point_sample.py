"""The rows that Auto looks at, and the form in which it judges them."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.features.encoder import Encoder, Measure
from clusterlab.geometry.distinct_rows import DistinctRows, distinct_rows
from clusterlab.geometry.space import Space

_MOST_ROWS = 10_000
_FEW_DISTINCT = 50
"""With fewer distinct rows, each pile of them may be a group."""
_ROWS_PER_COMPONENT = 10


@dataclass(frozen=True, eq=False)
class Sample:
    space: Space
    """Where methods are tried: the whole space if it is small, else a sample of it."""
    rows: Ints
    """(s,) the rows of `space` in a random order that does not depend on their given order."""
    columns: Floats
    """(s, d) those rows with rounding undone."""
    view: Floats
    """(s, up to d) `columns` on a standard scale, or their main components if those are fewer."""
    whole_rows: int
    """How many rows the whole space has."""

    @property
    def share(self) -> float:
        return len(self.rows) / self.whole_rows


def draw(space: Space, seed: int, encoder: Encoder | None = None) -> Sample:
    random = np.random.default_rng(seed)
    n = len(space.points)
    distinct = distinct_rows(space)
    pool = distinct.first_rows() if are_copies(distinct) else np.argsort(distinct.of_row)
    rows = pool[random.choice(len(pool), min(len(pool), _MOST_ROWS), replace=False)]
    if len(rows) < n:
        space, rows = space.part(rows), np.arange(len(rows))
    columns = _unrounded(space.points[rows], encoder, random)
    return Sample(space, rows, columns, _view(columns), n)


def are_copies(distinct: DistinctRows) -> bool:
    """Most rows come again, though two columns are too finely measured for that to be chance."""
    if len(distinct) < _FEW_DISTINCT or np.median(distinct.counts) < 2:
        return False
    return sum(2 * len(np.unique(column)) > len(distinct) for column in distinct.points.T) > 1


def rounding_steps(points: Floats, encoder: Encoder | None) -> Floats:
    """(n, d) the step that each value was rounded to, or else 0.

    Under a logarithm, 1 and 2 purchases lie far wider apart than 30 and 31.
    """
    steps = np.tile(_even_steps(points), (len(points), 1))
    if encoder is None or encoder.axes is not None:
        return steps
    for part in encoder.parts:
        if isinstance(part, Measure) and part.log:
            span = encoder.spans[part.name]
            shifted = part.decode(points[:, span]) + part.log.shift
            steps[:, span] = np.nan_to_num(_even_steps(shifted) / shifted).clip(max=1) / part.spread
    return steps


def _even_steps(points: Floats) -> Floats:
    """(d,) the step of each column that repeats its values, or else 0. It may have NaN."""
    steps, levels = usual_steps(np.sort(points.T.copy()))
    return np.where((levels > 1) & (levels <= len(points) / 2), steps, 0.0)


def usual_steps(ordered: Floats) -> tuple[Floats, Ints]:
    """Of (m, n) sorted columns: the lower quartile of the steps, and the number of values."""
    gaps = np.diff(ordered, prepend=np.nan)
    counts = np.count_nonzero(gaps > 0, axis=1)
    steps = np.sort(np.where(gaps > 0, gaps, np.nan))
    return steps[np.arange(len(steps)), (counts - 1) // 4], counts + 1


def _unrounded(points: Floats, encoder: Encoder | None, random: np.random.Generator) -> Floats:
    """Spread each rating or count over its step, or every repeated value would be a peak."""
    steps = rounding_steps(points, encoder)
    if len(np.unique(points, axis=0)) <= points.shape[1] + 1:
        steps /= 100  # too few spots to be a grid: they are piles
    return points + steps * random.uniform(-0.5, 0.5, points.shape)


def _view(columns: Floats) -> Floats:
    """Not turned if it need not be: within a group, the user's columns are often independent."""
    components = main_components(columns)
    if components.shape != columns.shape:
        return components
    centered = columns - columns.mean(axis=0)
    view: Floats = centered * (np.linalg.norm(components) / np.linalg.norm(centered))
    return view


def main_components(points: Floats) -> Floats:
    """Densities and full covariances mean little in more columns than the rows can fill."""
    centered = points - points.mean(axis=0)
    scores, spreads, _ = np.linalg.svd(centered, full_matrices=False)
    most = max(2, len(points) // _ROWS_PER_COMPONENT)
    kept = min(most, int((spreads > 1e-7 * spreads[0]).sum()))
    scale = np.sqrt(len(points)) / (spreads[0] or 1.0)
    return np.ascontiguousarray(scores[:, :kept] * spreads[:kept] * scale)
