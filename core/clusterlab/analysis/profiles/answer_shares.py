"""Each answer of a category or a scale, cluster by cluster, among the rows that answered."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.significance import share_chances
from clusterlab.base.arrays import NOISE, Floats
from clusterlab.base.wording import count
from clusterlab.base.work import report
from clusterlab.features.categories import NO_AND_YES, code_together, coded
from clusterlab.results.result import Result
from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.table import Column

MOST_ANSWERS = 60


@dataclass(frozen=True, eq=False, kw_only=True)
class RareAnswers(Line):
    """All but the commonest, together."""


def answer_shares(
    result: Result, columns: Sequence[Column], clustered: Collection[str]
) -> list[Line]:
    """Column by column; nothing for one in which every row says the same."""
    code_together(columns)
    described, counts, answered = [], [], []
    for place, column in enumerate(columns):
        report("Describing the answers", place / len(columns))
        answers, own = _counts(column, result)
        if len(own) < 2:
            continue
        telling, given = _cramers_v_squared(own[:, 1:]), own.sum(axis=0)
        for at, answer in enumerate(answers):
            if not (isinstance(column.answers, Tick) and answer == NO_AND_YES[0]):
                described.append(
                    (RareAnswers if at == MOST_ANSWERS else Line, column, answer, telling)
                )
                counts.append(own[at])
                answered.append(given)
    if not described:
        return []
    hits, sizes = np.array(counts), np.array(answered)
    all_hits, total = hits.sum(axis=1, keepdims=True), sizes.sum(axis=1, keepdims=True)
    hits, sizes, overall = hits[:, 1:], sizes[:, 1:], all_hits / total
    shares = hits / np.where(sizes > 0, sizes, np.nan)
    contrasts = np.nan_to_num(2 * (np.arcsin(shares**0.5) - np.arcsin(overall**0.5)))
    chances = share_chances(hits, sizes, all_hits, total)
    return [
        kind(
            column=column,
            answer=answer,
            clustered=column.name in clustered,
            telling=telling,
            mean=float(overall[at, 0]),
            means=shares[at],
            contrasts=contrasts[at],
            chances=chances[at],
        )
        for at, (kind, column, answer, telling) in enumerate(described)
    ]


def _counts(column: Column, result: Result) -> tuple[list[str], Floats]:
    """The answers that were given, and (answers, 1 + k) how often: in the noise, then in each."""
    levels, codes = coded(column)
    codes = codes[result.features.rows].astype(np.intp)
    given = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    kept = np.argsort(-given, kind="stable")[: min(np.count_nonzero(given), MOST_ANSWERS)]
    if column.values is not None:  # the steps of a scale, and numbers, keep their order
        kept.sort()
    answers = [levels[at] for at in kept]
    if rare := int(np.count_nonzero(given)) - len(kept):
        answers.append(count(rare, "rarer answer"))
    places = np.full(len(levels) + 1, len(kept))
    places[kept], places[-1] = np.arange(len(kept)), len(answers)  # the gaps come last
    width = result.clusters + 1
    pairs = places[codes] * width + (result.point_labels - NOISE)
    counts = np.bincount(pairs, minlength=(len(answers) + 1) * width).reshape(-1, width)
    return answers, counts[:-1].astype(float)


def _cramers_v_squared(counts: Floats) -> float:
    """With Bergsma's correction, or a column of many answers would lead by chance alone."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    total, (down, across) = counts.sum(), np.subtract(counts.shape, 1).tolist()
    if min(down, across) < 1 or total - 1 <= max(down, across):
        return 0.0
    phi = (counts**2 / counts.sum(axis=0) / counts.sum(axis=1)[:, None]).sum() - 1
    most = min(own - own**2 / (total - 1) for own in (down, across))
    return float(min(max((phi - down * across / (total - 1)) / most, 0), 1))
