"""What each cluster is: its figures, a sentence, a name, a rule and typical rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.curves import Curves, curves_of
from clusterlab.analysis.profiles.members import members_of
from clusterlab.analysis.profiles.profile_table import ProfileTable, profile_table
from clusterlab.analysis.profiles.rules import Rule, rules
from clusterlab.analysis.profiles.words.sentences import distinct, sentence, suggested_names
from clusterlab.analysis.profiles.words.traits import traits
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
    suggested_name: str
    rule: Rule | None
    """None if no short rule fits, and for shapes."""
    typical_rows: Ints
    """Table rows, the nearest to the center first."""


@dataclass(frozen=True, eq=False)
class Profiles:
    table: ProfileTable
    clusters: tuple[ClusterProfile, ...]
    """By cluster number."""
    curves: Curves | None = None

    def titles(self, given: Mapping[int, str]) -> list[str]:
        """The `given` names, and for the other clusters suggestions that repeat none of them."""
        return distinct([cluster.suggested_name for cluster in self.clusters], given)


def describe(result: Result) -> Profiles:
    table = profile_table(result)
    if not result.clusters:
        return Profiles(table, ())
    curves = curves_of(result.features.table, table)
    members, found = members_of(result), traits(result, table, curves)
    contrasts = {line.name: line.contrasts for line in table.numbers if line.clustered}
    # A bound on a shape would be in units that mean nothing to a reader.
    found_rules = {} if curves and curves.is_shape else rules(result, members, contrasts)
    names, typical = suggested_names(found), _typical_rows(result, members)
    clusters = (
        ClusterProfile(
            size=len(points),
            share=len(points) / len(result.point_labels),
            sentence=sentence(found[cluster]),
            suggested_name=names[cluster],
            rule=found_rules.get(cluster),
            typical_rows=typical[cluster],
        )
        for cluster, points in enumerate(members)
    )
    return Profiles(table, tuple(clusters), curves)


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
