"""Profiles with all that takes a look at every column, so that a worker can do that."""

from dataclasses import dataclass, field

import numpy as np

from clusterlab.analysis.profiles.answer_shares import AnswerShare
from clusterlab.analysis.profiles.cluster_profiles import Profiles, describe
from clusterlab.analysis.profiles.column_profiles import ColumnProfile
from clusterlab.base.axis import Log
from clusterlab.features.encoder import Measure
from clusterlab.results.result import Result

MOST_FIGURES = 3


@dataclass(frozen=True, eq=False)
class RankedProfiles(Profiles):
    lines: tuple[ColumnProfile | AnswerShare, ...] = ()
    """The columns and the answers together, the most telling first."""
    strongest: tuple[list[ColumnProfile], ...] = ()
    """For each cluster, the few columns in which it differs most from the whole."""
    logs: dict[str, Log] = field(default_factory=dict)
    """By name, for the columns whose logarithm is clustered."""


def ranked_profiles(result: Result) -> RankedProfiles:
    profiles = describe(result)
    columns, parts = profiles.columns, result.features.encoder.parts
    lines: list[ColumnProfile | AnswerShare] = [*columns, *profiles.answers]
    contrasts = np.reshape([column.contrasts for column in columns], (-1, result.clusters))
    ranks = np.argsort(-np.abs(contrasts), axis=0, kind="stable")[:MOST_FIGURES]
    return RankedProfiles(
        **vars(profiles),
        lines=tuple(sorted(lines, key=lambda line: -line.telling)),
        strongest=tuple([columns[place] for place in own] for own in ranks.T),
        logs={part.name: part.log for part in parts if isinstance(part, Measure) and part.log},
    )
