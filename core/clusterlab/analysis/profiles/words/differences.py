"""What sets the clusters apart, in one sentence."""

from clusterlab.analysis.profiles.profile_table import lines_of
from clusterlab.base.wording import quoted_listing
from clusterlab.results.result import Result

_MOST_NAMED = 3
_LEAST_TELLING = 0.05


def split_difference(result: Result, cluster: int) -> str:
    """What divides a cluster that was just split from its other half, which is the last."""
    table = result.features.table
    lines = lines_of(result, table.parts_of(result.features.encoder.columns))
    widest = sorted(lines, key=lambda line: -abs(line.contrasts[cluster] - line.contrasts[-1]))
    return f'The halves differ most in "{table.title(widest[0].name)}".' if widest else ""


def main_differences(result: Result) -> str:
    """The clustered columns that lead the profile table. Empty with under two clusters."""
    if result.clusters < 2:
        return ""
    table = result.features.table
    lines = lines_of(result, table.parts_of(result.features.encoder.columns))
    names = [*{line.name: None for line in lines if line.telling >= _LEAST_TELLING}]
    if not names:
        return "No single column sets them apart."
    return f"They differ most in {quoted_listing(map(table.title, names[:_MOST_NAMED]))}."
