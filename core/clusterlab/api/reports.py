"""The calls that explain a result, or hand it on."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import polars as pl

from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.analysis.profiles.profile_table import HIGHER, LOWER, profile_table
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.document.cluster_names import renamed_together
from clusterlab.document.document import Document
from clusterlab.export.copied_code import as_sql
from clusterlab.export.report.write_up import cluster_records
from clusterlab.export.report_file import write_report
from clusterlab.export.sql.dialects import SQLITE, dialect_named
from clusterlab.results.result import Result
from clusterlab.tables.table import Kind

Names = Sequence[str] | Mapping[int, str]


def profile(result: Result, of: Literal["columns", "clusters"] = "columns") -> pl.DataFrame:
    """The profile table, with a row for each mean or answer; or each cluster in words.

    Cluster 0 has the columns `cluster_0`, `index_0` and `mark_0`. A date is in days since 1970.
    """
    if of == "clusters":
        profiles = describe(result)
        return pl.DataFrame(
            cluster_records(profiles, profiles.titles({})), infer_schema_length=None
        )
    if of != "columns":
        raise Refusal(f'A profile is of "columns" or of "clusters", not {of!r:.60}.')
    table, marks = profile_table(result), {HIGHER: "higher", LOWER: "lower"}
    lines, title = table.lines, result.features.table.whole_title
    indexes = [line.indexes for line in lines]
    figures = (
        "share" if own.answer is not None else "date" if own.column.kind is Kind.DATE else "mean"
        for own in lines
    )
    columns = [
        pl.Series("column", [title(line.name) for line in lines], pl.String),
        pl.Series("answer", [line.answer for line in lines], pl.String),
        pl.Series("figure", list(figures), pl.String),
        pl.Series("clustered", [line.clustered for line in lines], pl.Boolean),
        pl.Series("separation", [line.telling for line in lines], pl.Float64),
        pl.Series("overall", [line.mean for line in lines], pl.Float64),
    ]
    for j in range(result.clusters):
        columns += [
            pl.Series(f"cluster_{j}", [line.means[j] for line in lines], pl.Float64),
            pl.Series(f"index_{j}", [own[j] for own in indexes], pl.Float64),
            pl.Series(f"mark_{j}", [marks.get(table.mark(line, j)) for line in lines], pl.String),
        ]
    return pl.DataFrame(columns).fill_nan(None)


def report(result: Result, path: str | os.PathLike[str], names: Names | None = None) -> None:
    """Write a workbook if `path` ends in .xlsx, and else an HTML page.

    `names` go by cluster number. A cluster without one gets the suggested name.
    """
    for note in write_report(Path(path), _named(result, names), result)[1]:
        warnings.warn(note, stacklevel=2)


def sql(
    result: Result, dialect: str = SQLITE.name, table: str | None = None, names: Names | None = None
) -> str:
    """A query that gives each row of a database's `table` the cluster of its nearest center.

    The `dialect` is sqlite, postgresql, duckdb, mysql, sqlserver, bigquery or snowflake. The
    `table` may be given as schema.table, and is otherwise named like the source file.
    """
    return as_sql(_named(result, names), result, dialect_named(dialect), table)


def _named(result: Result, names: Names | None) -> Document:
    given = _by_cluster({} if names is None else names, result.clusters)
    named = renamed_together((), result, given)
    return replace(Document.of_table(result.features.table), names=named)


def _by_cluster(names: Names, clusters: int) -> dict[int, str]:
    if isinstance(names, str) or not (isinstance(names, Mapping) or len(names) == clusters):
        raise Refusal(f"Give a list of {count(clusters, 'name')}, or some as in {{0: 'Savers'}}.")
    given = dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
    for cluster, name in given.items():
        if cluster not in range(clusters) or not isinstance(name, str):
            raise Refusal(
                f"Names are text, for clusters 0 to {clusters - 1}, not {cluster!r}: {name!r:.60}."
            )
    return given
