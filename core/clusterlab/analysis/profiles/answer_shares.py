"""Each answer of a clustered category, cluster by cluster. Gaps are skipped."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import NOISE, Floats
from clusterlab.base.work import report
from clusterlab.features.categories import groups_of
from clusterlab.features.encoder import Category
from clusterlab.results.result import Result
from clusterlab.tables.table import Column

_MOST_ANSWERS = 64


@dataclass(frozen=True, eq=False)
class AnswerShare:
    """As a `ColumnProfile` of 1 for the rows that have the answer, and 0 for the others."""

    column: str
    answer: str
    mean: float
    means: Floats
    """(k,); NaN for a cluster that has only gaps here."""
    contrasts: Floats
    telling: float
    clustered = True

    @property
    def name(self) -> str:
        return self.called(str)

    def called(self, title_of: Callable[[str], str]) -> str:
        return f"{title_of(self.column)} = {self.answer}"


def answer_shares(result: Result) -> tuple[AnswerShare, ...]:
    """The most telling, first."""
    features, shares = result.features, list[AnswerShare]()
    for place, part in enumerate(features.encoder.parts):
        report("Describing the answers", place / len(features.encoder.parts))
        if isinstance(part, Category):
            shares += _shares_in(features.table[part.name], result)
    return tuple(sorted(shares, key=lambda share: -share.telling)[:_MOST_ANSWERS])


def _shares_in(column: Column, result: Result) -> Iterator[AnswerShare]:
    groups = groups_of(column)
    codes = groups.codes[result.features.rows]
    given = np.bincount(codes[codes >= 0], minlength=len(groups.levels))
    commonest = np.argsort(-given, kind="stable")[: min(np.count_nonzero(given), _MOST_ANSWERS)]
    # Of two answers, one says it all: the later is the yes, or the 1.
    levels = commonest if len(commonest) > 2 else np.sort(commonest)[1:]
    places = np.full(len(given) + 1, len(levels))  # the other answers share a place, then the gaps
    places[levels], places[-1] = np.arange(len(levels)), len(levels) + 1
    shape = len(levels) + 2, result.clusters + 1
    pairs = places[codes] * shape[1] + (result.point_labels - NOISE)
    counts = np.bincount(pairs, minlength=math.prod(shape)).reshape(shape)[:-1, 1:]
    answered = counts.sum(axis=0)
    for level, own in zip(levels, counts[:-1], strict=True):
        mean = float(given[level] / given.sum())
        means = own / np.where(answered > 0, answered, np.nan)
        contrasts = np.nan_to_num((means - mean) / np.sqrt(mean * (1 - mean)))
        telling = float(answered @ contrasts**2 / given.sum())
        yield AnswerShare(column.name, groups.levels[level], mean, means, contrasts, telling)
