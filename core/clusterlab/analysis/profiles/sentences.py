"""One plain sentence for each cluster: "High Income, few Visits"."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from clusterlab.analysis.profiles.associations import Association
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import listing
from clusterlab.results.result import Result
from clusterlab.tables.table import Column, Kind

MOST_TRAITS = 3
SLIGHT, CLEAR, EXTREME = 0.2, 0.5, 2.0
"""Contrasts, in standard deviations."""
MOSTLY = 0.6
LARGEST_COUNT = 1_000
"""Whole numbers under a plural name are counts, unless this large: "Sales" is an amount."""

_PLURAL = re.compile(r"[^\W\d_]{2,}(?<![sui])s$", re.IGNORECASE)


def sentences(
    result: Result, contrasts: Mapping[str, Floats], categories: Sequence[Sequence[Association]]
) -> list[str]:
    """They speak of the clustered columns only, since those are what made the clusters."""
    if any(places := list(map(result.features.metric.place_name, result.space_centers))):
        return [f"Around {place}" for place in places]
    if result.clusters == 1 and not result.noise:
        return ["Every clustered row"]
    clustered = set(result.features.encoder.columns)
    columns = [column for column in result.features.table.columns if column.name in contrasts]
    by_cluster = np.reshape([contrasts[c.name] for c in columns], (len(columns), result.clusters)).T
    usual = ([a for a in own if a.column in clustered and a.share >= MOSTLY] for own in categories)
    title_of = result.features.table.title
    words_for = cache(lambda column: _low_and_high(column, title_of(column.name)))
    pairs = zip(by_cluster, usual, strict=True)
    return [_sentence(*own, columns, words_for, title_of) for own in pairs]


def _sentence(
    contrasts: Floats,
    usual: Sequence[Association],
    columns: Sequence[Column],
    words_for: Callable[[Column], tuple[str, str]],
    title_of: Callable[[str], str],
) -> str:
    strengths = np.abs(contrasts)
    least = CLEAR if usual or (strengths >= CLEAR).any() else SLIGHT
    strongest = np.argsort(-strengths, kind="stable")[: MOST_TRAITS - bool(usual)]
    strongest = strongest[strengths[strongest] >= least]
    names_by_degree: dict[str, list[str]] = {}
    for place in sorted(strongest, key=lambda place: contrasts[place] < 0):
        degree = _degree(contrasts[place], *words_for(columns[place]))
        names_by_degree.setdefault(degree, []).append(title_of(columns[place].name))
    traits = [f"{degree} {listing(names)}" for degree, names in names_by_degree.items()]
    for found in usual[: MOST_TRAITS - len(strongest)]:
        how_often = "" if found.share == 1 else "mostly "
        traits.append(f"{title_of(found.column)} {how_often}{found.value}")
    text = ", ".join(traits) or "Near the average"
    return text[0].upper() + text[1:] if names_by_degree else text


def _degree(contrast: float, low: str, high: str) -> str:
    word = high if contrast > 0 else low
    if abs(contrast) >= EXTREME:
        return f"very {word}"
    return word if abs(contrast) >= CLEAR else f"fairly {word}"


def _low_and_high(column: Column, title: str) -> tuple[str, str]:
    if column.kind is Kind.DATE:
        return "early", "late"
    if column.answers:  # its name is a question or a statement
        return "low on", "high on"
    if column.values is not None and _PLURAL.search(title):
        values = column.values[~column.gaps]
        if 0 < values.mean() < LARGEST_COUNT and not (values % 1).any():
            return "few", "many"
    return "low", "high"
