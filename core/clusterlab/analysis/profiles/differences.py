"""What sets the clusters apart, in one sentence."""

from clusterlab.analysis.profiles.answer_shares import AnswerShare, answer_shares
from clusterlab.analysis.profiles.column_profiles import ColumnProfile, profile_columns
from clusterlab.analysis.profiles.members import members_of
from clusterlab.base.wording import listing
from clusterlab.results.result import Result

_MOST_NAMED = 3
_LEAST_TELLING = 0.05


def main_differences(result: Result) -> str:
    """The clustered columns that lead the heat map. Empty with under two clusters."""
    if result.clusters < 2:
        return ""
    numbers = profile_columns(result, members_of(result))
    lines: list[ColumnProfile | AnswerShare] = [*numbers, *answer_shares(result)]
    telling = [line for line in lines if line.clustered and line.telling >= _LEAST_TELLING]
    telling.sort(key=lambda line: -line.telling)
    if not telling:
        return "No single column sets them apart."
    names = dict.fromkeys(
        line.column if isinstance(line, AnswerShare) else line.name for line in telling
    )
    titles = [f'"{result.features.table.title(name)}"' for name in [*names][:_MOST_NAMED]]
    return f"They differ most in {listing(titles)}."
