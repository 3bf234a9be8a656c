"""What each cluster is: its numbers, its categories, a sentence, a rule and typical rows."""

from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.answer_shares import AnswerShare, answer_shares
from clusterlab.analysis.profiles.associations import Association, associations
from clusterlab.analysis.profiles.column_profiles import ColumnProfile, profile_columns
from clusterlab.analysis.profiles.members import members_of
from clusterlab.analysis.profiles.rules import Rule, rules
from clusterlab.analysis.profiles.sentences import sentences
from clusterlab.base.arrays import Ints
from clusterlab.base.work import report
from clusterlab.features.gaps import gap_counts
from clusterlab.results.result import Result

TYPICAL_ROWS = 5


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    size: int
    share: float
    """Of the clustered rows, noise included."""
    sentence: str
    rule: Rule | None
    """None if no short rule fits."""
    typical_rows: Ints
    """Table rows, the nearest to the center first."""
    categories: tuple[Association, ...]


@dataclass(frozen=True, eq=False)
class Profiles:
    columns: tuple[ColumnProfile, ...]
    """The most telling first."""
    clusters: tuple[ClusterProfile, ...]
    """By cluster number."""
    answers: tuple[AnswerShare, ...] = ()


def describe(result: Result) -> Profiles:
    members = members_of(result)
    columns = profile_columns(result, members)
    if not result.clusters:
        return Profiles(columns, ())
    contrasts = {column.name: column.contrasts for column in columns if column.clustered}
    categories = associations(result)
    summaries = sentences(result, contrasts, categories)
    found_rules = rules(result, members, contrasts)
    typical = _typical_rows(result, members)
    clusters = (
        ClusterProfile(
            size=len(points),
            share=len(points) / len(result.point_labels),
            sentence=summaries[cluster],
            rule=found_rules.get(cluster),
            typical_rows=typical[cluster],
            categories=categories[cluster],
        )
        for cluster, points in enumerate(members)
    )
    return Profiles(columns, tuple(clusters), answer_shares(result))


def _typical_rows(result: Result, members: list[Ints]) -> list[Ints]:
    report("Finding typical rows")
    features, distances = result.features, result.distances()
    filled = gap_counts(features.table, features.encoder.columns)[features.rows] > 0
    if filled.any():  # a filled gap only makes a row look typical
        distances[filled] += 1 + 2 * np.nanmax(distances, initial=0)
    return [
        features.rows[points[np.argsort(distances[points], kind="stable")[:TYPICAL_ROWS]]]
        for points in members
    ]
