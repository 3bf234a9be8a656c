"""SELECTs that each read the one before, laid out as the database needs them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from clusterlab.export.sql.dialects import Dialect, Layout

_IN_ROW = """\
WITH {constants}
SELECT r.*{more}
FROM (
  SELECT r.*, (
{stages}
  ) AS {label}
  FROM {table} AS r
) AS r;
"""
_JOINED = """\
WITH clusterlab_rows AS (SELECT * FROM {table}),
{constants},
{stages}
SELECT r.*{more}
FROM (
  SELECT r.*, p.cluster_number AS {label}
  FROM clusterlab_rows AS r LEFT JOIN {last} AS p
    ON p.row_key = {key}
) AS r;
"""


@dataclass(frozen=True)
class Stage:
    """It knows the stage before as `p`. Lines with one `row_key` belong to one row."""

    name: str
    columns: Sequence[str]
    rest: str = ""
    """What follows the FROM."""
    distinct: bool = False

    def select(self, source: str) -> str:
        columns = ",\n  ".join(self.columns)
        lines = [f"SELECT {'DISTINCT ' * self.distinct}{columns}", source, self.rest]
        return "\n".join(filter(None, lines))


def laid_out(stages: Sequence[Stage], inputs: Iterable[str], dialect: Dialect, **parts: str) -> str:
    """The first stage reads the `inputs` of the row `r`; the last has its `cluster_number`."""
    is_joined, is_nested = dialect.layout is Layout.JOINED, dialect.layout is Layout.NESTED_IN_ROW
    key = dialect.digest.format(",\n    ".join(inputs)) if is_joined else "0"
    first = replace(stages[0], columns=[f"{key} AS row_key", *stages[0].columns])
    source, entries = "FROM clusterlab_rows AS r" * is_joined, []
    for stage in first, *stages[1:]:
        name, bracketed = f"clusterlab_{stage.name}", f"(\n{_indented(stage.select(source))}\n)"
        entries.append(f"{name} AS {bracketed}")
        source = f"FROM {bracketed if is_nested else name} AS p"
    if is_joined:
        return _JOINED.format(stages=", ".join(entries), last=name, key=key, **parts)
    opening = "" if is_nested else f"WITH {', '.join(entries)}\n"
    subquery = _indented(_indented(f"{opening}SELECT cluster_number {source}"))
    return _IN_ROW.format(stages=subquery, **parts)


def _indented(text: str) -> str:
    """Not textwrap's, which would also indent after a line separator inside a quoted text."""
    return "  " + text.replace("\n", "\n  ")
