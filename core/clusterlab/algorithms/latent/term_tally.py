"""The sums of a table's terms, without working out those that follow from the others."""

import numpy as np

from clusterlab.algorithms.latent.term_kernels import Terms, term_sums
from clusterlab.algorithms.latent.variables import Variables
from clusterlab.algorithms.mixture.share_kernels import summed
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.distances.packed_points import packed

_NOT_GIVEN = np.empty((0, 0, 0))


class TermTally:
    """In a column with no gap, the 0-or-1 terms add up to 1, so the first is implied.

    That halves the work on flags.
    """

    def __init__(self, points: Floats, variables: Variables) -> None:
        self._packs, self._rows, self._terms = packed(points), len(points), variables.terms
        self._width = len(self._terms.powers) + 1
        self.overall = self._sums(np.zeros((1, self._width)))[0]
        """(1, t + 1) over all rows."""
        levels, numbers = len(variables.columns), len(variables.numbers)
        self._ones = slice(levels + numbers)
        self._firsts = np.concatenate([variables.runs[0], levels + np.arange(numbers)])
        self._is_whole = self._by_column(self.overall)[0] == len(points)
        self._implied = self._firsts[self._is_whole]
        self._kept = np.setdiff1d(np.arange(self._width), self._implied)
        self._terms = Terms._make(field[self._kept[:-1]] for field in self._terms)
        bases = np.full(self._width, -1)
        sizes = np.diff(self._firsts, append=self._ones.stop)
        bases[self._ones] = np.where(self._is_whole, self._firsts, -1).repeat(sizes)
        self._bases, self._has_base = bases[self._kept], bases[self._kept] >= 0

    def expected(self, factors: Floats) -> tuple[Floats, float]:
        """(k, t + 1) each class's sums under these factors, and the log-likelihood."""
        fewer = factors.take(self._kept, axis=1)
        fewer -= factors.take(self._bases, axis=1) * self._has_base
        fewer[:, -1] += factors.take(self._implied, axis=1).sum(axis=1)
        sums, likelihood = self._sums(fewer)
        return self._completed(sums), likelihood

    def of_partition(self, labels: Labels, k: int) -> Floats:
        given = packed(np.where(labels[:, None] == np.arange(k), 0.0, -np.inf))
        unused = np.zeros((k, len(self._kept)))
        return self._completed(term_sums(self._packs, self._rows, self._terms, unused, given)[0])

    def _sums(self, factors: Floats) -> tuple[Floats, float]:
        return summed(
            lambda some, rows: term_sums(self._packs[some], rows, self._terms, factors, _NOT_GIVEN),
            self._rows,
            2 * factors.size,
        )

    def _completed(self, fewer: Floats) -> Floats:
        sums = np.zeros((len(fewer), self._width))
        sums[:, self._kept] = fewer
        rest = fewer[:, -1:] - self._by_column(sums).compress(self._is_whole, axis=1)
        sums[:, self._implied] = np.maximum(rest, 0)
        return sums

    def _by_column(self, sums: Floats) -> Floats:
        return np.add.reduceat(sums[:, self._ones], self._firsts, axis=1)
