"""The nearest-center rule as one query."""

from collections.abc import Sequence
from pathlib import Path

from clusterlab.algorithms.algorithm import Offers
from clusterlab.base.errors import Refusal
from clusterlab.export.sql.cells import Cells
from clusterlab.export.sql.coordinates import coordinates
from clusterlab.export.sql.dialects import SQLITE, Dialect, Layout
from clusterlab.export.sql.estimates import estimating, gap_count, is_estimated, typical_rows
from clusterlab.export.sql.formulas import SqlSteps
from clusterlab.export.sql.stages import Stage, laid_out
from clusterlab.export.sql.sums import total
from clusterlab.features.encoder import Measure
from clusterlab.features.gaps import GAPS_ESTIMATED, most_gaps, ticks_among
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN
from clusterlab.results.hand_edits import Split
from clusterlab.results.result import Result
from clusterlab.tables.table import Table

_CENTERS = "clusterlab_centroids"
_BESIDE_COORDINATES = 10
"""At most so many further columns stand in a stage."""
_PLACE = """ROW_NUMBER() OVER ( -- rounding decides no tie
    PARTITION BY row_key ORDER BY distance + ABS(distance) * 1e-12 * tie_order, tie_order
  ) AS place"""


def nearest_center_query(
    result: Result,
    dialect: Dialect = SQLITE,
    titles: Sequence[str] = (),
    table_name: str | None = None,
) -> str:
    """Every column of the table, then `cluster`, and `cluster_name` if there are `titles`.

    The table is named like the source file, less its ending, unless `table_name` says otherwise.
    """
    if Offers.NEAREST_CENTERS not in result.algorithm.offers:
        raise Refusal(
            "Only a method that goes by the nearest center, such as k-means, can be written as "
            f"SQL. To apply {result.algorithm.title} to new rows, label a file instead."
        )
    features = result.features
    table, encoder = features.table, features.encoder_for_new_rows
    axes = [f"x{place}" for place in range(len(encoder.titles))]
    if len(axes) > (most := dialect.most_columns - _BESIDE_COORDINATES):
        raise Refusal(
            f"A query for {dialect.title} has room for {most:,} columns and categories, and this "
            f"result has {len(axes):,}. Label a file instead."
        )
    nearest, constants = _nearest(result, axes), [_centers(result, axes, dialect)]
    cells = Cells(table, dialect)
    steps, values, own = SqlSteps(table, cells, dialect), {}, []
    aliases = {name: f"v{at}" for at, name in enumerate(encoder.columns)}
    for part in encoder.parts:
        name = part.name
        values[name] = steps.value(name, as_number=isinstance(part, Measure) or part.by_value)
        own += coordinates(part, table[name], aliases[name], dialect)
    own = [f"{coordinate} AS {x}" for coordinate, x in zip(own, axes, strict=True)]
    label, estimates = _unused("cluster", table, dialect), []
    more = [_names(label, titles, table, dialect)] if titles else []
    if typical := encoder.typical:
        ticks = {name: aliases[name] for name in ticks_among(table, encoder.columns)}
        others, most = [n for n in values if n not in ticks], most_gaps(features.preparation)
        own.append(is_estimated([aliases[name] for name in others], [*ticks.values()], most))
        constants.append(typical_rows(typical, axes, dialect))
        estimates = estimating(typical, axes, dialect)
        # From the cells themselves, since a subquery can give only one column.
        gaps, mark = gap_count([values[n] for n in others]), _unused(GAPS_ESTIMATED, table, dialect)
        more.append(f"CASE WHEN r.{label} IS NOT NULL THEN {gaps} END AS {mark}")
    filters = "\n  AND ".join(steps.conditions())
    named = [f"{value} AS {aliases[name]}" for name, value in values.items()]
    stages = [
        Stage("cells", named, filters and f"WHERE {filters}"),
        # Without DISTINCT, a database may work a coordinate out again wherever it is named.
        Stage("coordinates", ["row_key", *own], distinct=True),
        *estimates,
        *nearest,
    ]
    source = table_name.split(".") if table_name else [Path(table.name).stem or "points"]
    return _heading(result, dialect, bool(filters)) + laid_out(
        stages,
        cells.inputs,
        dialect,
        constants=",\n".join(constants),
        label=label,
        more="".join(f",\n  {column}" for column in more),
        table=".".join(map(dialect.identifier, source)),
    )


def _heading(result: Result, dialect: Dialect, is_filtered: bool) -> str:
    table, encoder = result.features.table, result.features.encoder_for_new_rows
    center = f"{result.algorithm.title} {result.algorithm.center_noun}"
    unlabeled = "it is blank, or half or more gaps" if encoder.typical else "it has an unfilled gap"
    unlabeled += ", or is filtered out" * is_filtered
    place = "first" if dialect.layout is Layout.JOINED else "last"
    lines = [
        f"Gives each row the cluster of its nearest {center}, or NULL if {unlabeled}.",
        f"For {dialect.title}. Put your table's name after the {place} FROM.",
        "Numbers must be stored as numbers, gaps as NULL.",
    ]
    if any(table[name].in_percent for name in encoder.columns):
        lines.append("Where the file had 24%, the table must hold 24.")
    return "".join(f"-- {line}\n" for line in lines)


def _centers(result: Result, axes: Sequence[str], dialect: Dialect) -> str:
    # Components need no SQL of their own: what they leave out of a row is equally far from every
    # center by a line or an angle, so the nearest is the same among the scaled columns.
    features, run = result.features, result.unedited
    embedded, numbers = features.metric.embed(run.space_centers), run.numbers
    centers = features.encoder_for_new_rows.expand(embedded)[numbers]
    for rule in result.edit_rules:
        if isinstance(rule.edit, Split):
            raise Refusal(f'SQL cannot express the edit "{rule}". Label a file instead.')
        numbers = rule.edited(numbers, centers)  # merged clusters keep both of their centers
    rows = [
        [str(number), str(order), *map(dialect.literal, center)]
        for order, (number, center) in enumerate(zip(numbers, centers.tolist(), strict=True))
    ]
    return dialect.table(_CENTERS, ["cluster_number", "tie_order", *axes], rows)


def _nearest(result: Result, axes: Sequence[str]) -> list[Stage]:
    metric = result.features.metric
    on_components = result.features.encoder_for_new_rows.axes is not None
    distance = metric.sql([(f"p.{x}", f"c.{x}") for x in axes], total)
    if not distance or (on_components and metric not in (EUCLIDEAN, COSINE)):
        on = " on components" * on_components
        raise Refusal(f"SQL cannot measure {metric.name} distance{on}. Label a file instead.")
    carried = ["row_key", "cluster_number"]
    measured = [*carried, "tie_order", f"{distance} AS distance"]
    return [
        Stage("distances", measured, f"CROSS JOIN {_CENTERS} AS c"),
        Stage("places", [*carried, _PLACE], "WHERE distance IS NOT NULL"),
        Stage("nearest", carried, "WHERE place = 1"),
    ]


def _names(label: str, titles: Sequence[str], table: Table, dialect: Dialect) -> str:
    cases = "".join(f"\n    WHEN {j} THEN {dialect.quoted(own)}" for j, own in enumerate(titles))
    return f"CASE r.{label}{cases}\n  END AS {_unused('cluster_name', table, dialect)}"


def _unused(name: str, table: Table, dialect: Dialect) -> str:
    """An identifier that no column has, even in a database that ignores case."""
    taken = {column.lower() for column in table.names}
    while name in taken:
        name = f"new_{name}"
    return dialect.identifier(name)
