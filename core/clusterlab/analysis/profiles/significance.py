"""Whether a cluster differs from the other rows by more than chance. Tests are two-sided."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.work import checkpoint

FALSE_ALARMS = 0.05
"""The chance that a table of unrelated columns gets any mark at all."""
FEWEST_VALUES = 5


def mean_chances(counts: Floats, means: Floats, squares: Floats) -> Floats:
    """(c, groups) the larger p-value of Student's and Welch's t-test; NaN with too few values.

    `squares` are summed about each group's own mean. Under a long tail, Student's test is fooled by
    a small cluster that holds a far value, and Welch's by one that holds none.
    """
    from scipy.special import stdtr

    total = counts.sum(axis=1, keepdims=True)
    others = total - counts
    with np.errstate(divide="ignore", invalid="ignore"):
        offsets = means - (counts * means).sum(axis=1, keepdims=True) / total
        apart = np.abs(offsets) * total / others
        whole = (squares + counts * offsets**2).sum(axis=1, keepdims=True)
        other_squares = (whole - squares - apart**2 * counts * others / total).clip(min=0)
        pooled = (squares + other_squares) / (total - 2) * (1 / counts + 1 / others)
        own, theirs = squares / (counts - 1) / counts, other_squares / (others - 1) / others
        freedom = (own + theirs) ** 2 / (own**2 / (counts - 1) + theirs**2 / (others - 1))
        apart[np.minimum(counts, others) < FEWEST_VALUES] = np.nan
        student = stdtr(total - 2, -apart / np.sqrt(pooled))
        welch = stdtr(np.nan_to_num(freedom, nan=1), -apart / np.sqrt(own + theirs))
    return np.asarray(2 * np.maximum(student, welch))


def share_chances(hits: Floats, size: Floats, all_hits: Floats, total: Floats) -> Floats:
    """Fisher's exact test, as twice the smaller tail; NaN where a side has no rows.

    `hits` of a cluster's `size` rows have an answer, and `all_hits` of the `total`. SciPy's own
    sums take too long for a table of many clusters and answers.
    """
    from scipy.special import gammaln

    a, b, c = hits, size - hits, all_hits - hits
    d = total - size - c
    # The four cells, turned so that the tail lies where the first one shrinks.
    cells = np.where(a * d > b * c, np.array([b, a, d, c]), np.array([a, b, c, d]))
    margins = sum(gammaln(own + 1) for own in (size, total - size, all_hits, total - all_hits))
    term = np.exp(margins - gammaln(total + 1) - gammaln(cells + 1).sum(axis=0)).ravel()
    tail, places, cells = term.copy(), np.arange(term.size), cells.reshape(4, -1)
    while len(places):
        checkpoint()
        cells += [[-1], [1], [1], [-1]]
        term = term * (cells[0] + 1) * (cells[3] + 1) / (cells[1] * cells[2])
        tail[places] += term
        going = term > 1e-10 * tail[places]
        places, cells, term = places[going], cells[:, going], term[going]
    return np.where((size > 0) & (size < total), (2 * tail.reshape(a.shape)).clip(max=1), np.nan)


def holm_level(chances: Floats) -> float:
    """The p-values under this are significant, by Holm's correction for all that are not NaN."""
    ordered = np.sort(chances[~np.isnan(chances)])
    levels = FALSE_ALARMS / np.arange(len(ordered), 0, -1)
    return float(levels[ordered >= levels].min(initial=FALSE_ALARMS))
