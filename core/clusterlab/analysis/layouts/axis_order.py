"""Which of two columns goes across a plot, when the user has not said."""

import re
from collections.abc import Sequence

from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.tables.cells.column_names import LATITUDE, LONGITUDE, words_of

_BEARING = re.compile(
    rf".*\b(?:(?P<up>{LATITUDE}|\w+latitude)|(?P<across>{LONGITUDE}|\w+longitude))\b"
)
"""The last such word counts, as in "LatLong_lat"."""


def across_first(names: Sequence[str], metric: Metric = EUCLIDEAN) -> list[str]:
    """A longitude before a latitude, as on a map; else the order that `metric` reads them in."""
    bearings = {own.lastgroup: name for name in names if (own := _BEARING.match(words_of(name)))}
    if len(bearings) == len(names) == 2:
        return [bearings["across"], bearings["up"]]
    return metric.across_first(names)
