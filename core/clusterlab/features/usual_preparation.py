"""The preparation that a table gets while nobody has chosen another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clusterlab.features.preparation import SCALE, Preparation
from clusterlab.tables.formats.pictures.pixel_rows import CHANNELS
from clusterlab.tables.table import Table


def usual_preparation(table: Table, **choices: Any) -> Preparation:
    columns = choices.get("columns", table.default_columns)
    return Preparation(**{"columns": columns, **suited_to_steps(table, columns), **choices})


def are_colors(table: Table, columns: Sequence[str]) -> bool:
    """A picture's channels share one unit, so they are taken as they are."""
    return table.rows_are_pixels and {*columns} <= {*CHANNELS}


def suited_to_steps(table: Table, columns: Sequence[str]) -> dict[str, Any]:
    """The choices that follow from how the table was made, and so are not Auto's to make."""
    suited: dict[str, Any] = {}
    if table.rows_are_pixels:
        scale = "none" if are_colors(table, columns) else SCALE.default
        suited = {"log": (), "columns": tuple(columns), "scale": scale, "components": 0}
    if step := table.grouping:
        amounts, kept = {s.name for s in step.summaries if s.kind.is_amount}, table.kept_rows()
        values = {name: table[name].values for name in columns if name in amounts}
        suited["log"] = tuple(
            name for name, own in values.items() if own is not None and not np.any(own[kept] < 0)
        )
    if series := table.series:
        # They share one scale already. Standardizing would blow up a month that hardly varies.
        scale = "none" if {*columns} <= {*series.made} else SCALE.default
        suited = {"log": (), **suited, "columns": tuple(columns), "scale": scale}
    return suited
