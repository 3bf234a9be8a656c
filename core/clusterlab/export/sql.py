"""The nearest-center rule as one query in standard SQL."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from clusterlab.base.errors import Refusal
from clusterlab.export.sql_answers import answer_number
from clusterlab.export.sql_estimates import estimated_row, gap_count, is_estimated, typical_rows
from clusterlab.export.sql_sums import total
from clusterlab.export.sql_text import identifier, is_spelled, quoted
from clusterlab.features.categories import NO_AND_YES
from clusterlab.features.encoder import Category, Encoder, Measure
from clusterlab.features.gaps import GAPS_ESTIMATED, most_gaps, ticks_among
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN
from clusterlab.results.hand_edits import Split
from clusterlab.results.result import Result
from clusterlab.tables.answer_forms import level_key
from clusterlab.tables.cells.answers.spellings import bare_number
from clusterlab.tables.cells.extremes.new_row_bounds import Bounds, bounds_for_new_rows
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, Table

# A row's steps follow one another in a WITH, since SQLite's parser allows little nesting.
# Without DISTINCT, it works the coordinates out again wherever they are named.
_QUERY = """\
-- Gives each row the cluster of its nearest {center}, or NULL if {unlabeled}{filtered}.
-- Put your table's name after the last FROM. Numbers must be stored as numbers, gaps as NULL.
{percents}WITH clusterlab_centroids (cluster_number, tie_order, {coordinates}) AS (
  VALUES
    {centroids}
){typical}
SELECT r.*{names}{mark}
FROM (
  SELECT r.*, (
    WITH cells AS (
      SELECT {cells}
    ), own AS (
      SELECT DISTINCT {own}
      FROM cells
    ){estimates}, distances AS (
      SELECT c.cluster_number, c.tie_order,
        {distance} AS distance
      FROM {row} CROSS JOIN clusterlab_centroids AS c
    )
    SELECT DISTINCT FIRST_VALUE(cluster_number) OVER (
      ORDER BY distance + ABS(distance) * 1e-12 * tie_order, tie_order -- rounding decides no tie
    )
    FROM distances WHERE distance IS NOT NULL{conditions}
  ) AS {label}
  FROM {table} AS r
) AS r;
"""


def nearest_center_query(result: Result, table_name: str, titles: Sequence[str] = ()) -> str:
    """Every column of the table, then `cluster`, and `cluster_name` if there are `titles`."""
    features = result.features
    table, encoder, metric = features.table, features.encoder_for_new_rows, features.metric
    # Components need no SQL of their own: what they leave out of a row is equally far from every
    # center by a line or an angle, so the nearest is the same among the scaled columns.
    run = result.unedited
    centers, numbers = encoder.expand(metric.embed(run.space_centers))[run.numbers], run.numbers
    for rule in result.edit_rules:
        if isinstance(rule.edit, Split):
            raise Refusal(f'SQL cannot express the edit "{rule}". Label a file instead.')
        numbers = rule.edited(numbers, centers)  # merged clusters keep both of their centers
    centroids = (
        f"({number}, {order}, {', '.join(map(repr, center))})"
        for order, (number, center) in enumerate(zip(numbers, centers.tolist(), strict=True))
    )
    cells, conditions = _cells(table, encoder)
    aliases = {name: f"v{at}" for at, name in enumerate(cells)}
    scaled = [x for p in encoder.parts for x in _coordinates(p, table[p.name], aliases[p.name])]
    own = [f"{coordinate} AS x{place}" for place, coordinate in enumerate(scaled)]
    row = [f"own.x{place}" for place in range(len(scaled))]
    label, typical, estimates, mark = _unused("cluster", table), "", "", ""
    if encoder.typical:
        ticks = {name: aliases[name] for name in ticks_among(table, encoder.columns)}
        others, most = (
            [name for name in cells if name not in ticks],
            most_gaps(features.preparation),
        )
        own.append(is_estimated([aliases[name] for name in others], [*ticks.values()], most))
        typical, estimates = typical_rows(encoder.typical), estimated_row(encoder.typical)
        row = [f"COALESCE({text}, e.x{place})" for place, text in enumerate(row)]
        mark = _mark(label, [cells[name] for name in others], table)
    distance = metric.sql([(text, f"c.x{place}") for place, text in enumerate(row)], total)
    if not distance or (encoder.axes is not None and metric not in (EUCLIDEAN, COSINE)):
        on = " on components" * (encoder.axes is not None)
        raise Refusal(f"SQL cannot measure {metric.name} distance{on}. Label a file instead.")
    in_percent = any(table[name].in_percent for name in encoder.columns)
    return _QUERY.format(
        percents="-- Where the file had 24%, the table must hold 24.\n" if in_percent else "",
        coordinates=", ".join(f"x{place}" for place in range(len(scaled))),
        centroids=",\n    ".join(centroids),
        center=f"{result.algorithm.title} {result.algorithm.center_noun}",
        unlabeled="it is blank, or half or more gaps" if typical else "it has an unfilled gap",
        filtered=", or is filtered out" * bool(conditions),
        typical=typical,
        cells=",\n        ".join(f"{cell} AS {aliases[name]}" for name, cell in cells.items()),
        own=",\n        ".join(own),
        estimates=estimates,
        row="own CROSS JOIN estimates AS e" if estimates else "own",
        distance=distance,
        conditions="".join(f"\n      AND {condition}" for condition in conditions),
        label=label,
        mark=mark,
        names=_names(label, titles, table),
        table=identifier(table_name),
    )


def _cells(table: Table, encoder: Encoder) -> tuple[dict[str, str], list[str]]:
    """Each part's number or text, or NULL for what is read as a gap; and the filters."""
    from clusterlab.export.sql_formulas import SqlSteps  # it needs polars

    read, options = table.as_read if table.steps else table, ImportOptions(**table.options)

    def cell_of(name: str, is_number: bool = True) -> str:
        column, source = read[name], read[read.unsplit([name])[0]]
        cell, codes = f"r.{identifier(name)}", options.codes_of(source.name)
        if column.answers:
            return answer_number(column, source, codes)
        if is_number:
            own = bounds_for_new_rows(read, [name], options).get(name, Bounds())
            return _within(cell, replace(own, codes=(*_numbers_among(codes), *own.codes)))
        text, gaps = f"TRIM({cell})", ", ".join(map(quoted, ["", *codes]))
        return f"CASE WHEN {text} NOT IN ({gaps}) THEN {text} END"

    steps, cells = SqlSteps(table, cell_of), {}
    for part in encoder.parts:
        name, column = part.name, table[part.name]
        if column.kind is Kind.DATE or column.duration:
            held = "durations" if column.duration else "dates"
            raise Refusal(
                f'"{name}" holds {held}, which every database counts in its own way. '
                "Cluster without it, or label a file instead."
            )
        is_number = isinstance(part, Measure) or part.by_value
        cells[name] = steps.column(name) if name in steps.computed else cell_of(name, is_number)
    return cells, steps.conditions()


def _coordinates(part: Measure | Category, column: Column, value: str) -> Iterator[str]:
    """The part's `read` and `encode`, in SQL."""
    if isinstance(part, Measure):
        yield _measure(part, value)
    elif column.answers:
        numbers = tuple(str(NO_AND_YES.index(level)) for level in part.levels)
        yield from _levels(replace(part, levels=numbers, fill=None), value, {})
    else:
        yield from _levels(part, value, {} if part.by_value else _spellings(column))


def _measure(part: Measure, value: str) -> str:
    if part.fill is not None:
        value = f"COALESCE({value}, {part.fill!r})"
    if part.log:
        shifted, floor = _plus(value, part.log.shift), part.log.lowest + part.log.shift
        value = f"LN(CASE WHEN {shifted} <= 0 THEN {floor!r} ELSE {shifted} END)"
    centered = _plus(value, -part.center)
    return centered if part.spread == 1 else f"({centered}) / {part.spread!r}"


def _levels(part: Category, value: str, spellings: Mapping[str, set[str]]) -> Iterator[str]:
    def literal(level: str) -> str:
        return repr(float(level)) if part.by_value else quoted(level)

    if part.fill is not None:
        value = f"COALESCE({value}, {literal(part.fill)})"
    flags = []
    for level in part.levels:
        test = f"{value} IN ({literal(level)})"
        if not part.by_value:
            test = is_spelled(value, level, spellings.get(level_key(level), ()))
        cases = f"WHEN {test} THEN 1 WHEN {value} IS NOT NULL THEN 0"
        flags.append(f"CASE {cases} END")
    if part.strict:
        flags[0] = f"{flags[0]} + {total(flags)} - 1"
    for flag, share in zip(flags, part.shares, strict=True):
        yield f"({flag} - {share!r}) * {part.weight!r}"


def _spellings(column: Column) -> dict[str, set[str]]:
    """Each way in which the column has a value, as TRIM leaves it: that removes only spaces."""
    found = defaultdict(set)
    for cell in column.cells.filter(~column.gaps).cast(str).drop_nulls().unique():
        found[level_key(cell.strip())].add(cell.strip(" "))
    return found


def _names(label: str, titles: Sequence[str], table: Table) -> str:
    if not titles:
        return ""
    cases = "".join(f"\n    WHEN {j} THEN {quoted(title)}" for j, title in enumerate(titles))
    return f",\n  CASE r.{label}{cases}\n  END AS {_unused('cluster_name', table)}"


def _mark(label: str, cells: Sequence[str], table: Table) -> str:
    """From the cells themselves: the subquery that names them can give only one column."""
    name = _unused(GAPS_ESTIMATED, table)
    return f",\n  CASE WHEN r.{label} IS NOT NULL THEN {gap_count(cells)} END AS {name}"


def _plus(value: str, amount: float) -> str:
    return f"{value} {'-' if amount < 0 else '+'} {abs(amount)!r}" if amount else value


def _within(value: str, bounds: Bounds) -> str:
    tests = [f"{value} >= {bounds.low!r}"] if math.isfinite(bounds.low) else []
    tests += [f"{value} <= {bounds.high!r}"] if math.isfinite(bounds.high) else []
    tests += [f"{value} NOT IN ({', '.join(map(repr, bounds.codes))})"] if bounds.codes else []
    return f"CASE WHEN {' AND '.join(tests)} THEN {value} END" if tests else value


def _numbers_among(codes: Sequence[str]) -> list[float]:
    return [number for number in map(bare_number, codes) if not math.isnan(number)]


def _unused(name: str, table: Table) -> str:
    """An identifier that no column has, even in a database that ignores case."""
    taken = {column.lower() for column in table.names}
    while name in taken:
        name = f"new_{name}"
    return identifier(name)
