"""A cell of the row `r` as ClusterLab reads it: a number or a text, and NULL for a gap."""

import math
from collections import Counter

from clusterlab.base.errors import Refusal
from clusterlab.export.sql.answers import is_chosen, is_ticked, scale_number
from clusterlab.export.sql.dialects import Dialect
from clusterlab.export.sql.spellings import corrections
from clusterlab.tables.answer_forms import Choices, Tick
from clusterlab.tables.cells.answers.spellings import bare_number
from clusterlab.tables.cells.extremes.new_row_bounds import Bounds, bounds_for_new_rows
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.steps.column_values import days_of
from clusterlab.tables.table import Column, Table

_MOST = 1e300
"""Bounds make a gap of an infinity and of a NaN, too."""


class Cells:
    def __init__(self, table: Table, dialect: Dialect) -> None:
        self._table, self._options = table.as_read, ImportOptions(**table.options)
        self._dialect = dialect
        self._namesakes = Counter(map(dialect.name_key, self._table.names))
        self.inputs: dict[str, None] = {}
        """All that has been read so far. Two rows that agree in it get the same label."""

    def number(self, name: str) -> str:
        table, dialect = self._table, self._dialect
        column, source = table[name], table[table.unsplit([name])[0]]
        codes = self._options.codes_of(source.name)
        if isinstance(source.answers, Choices) and isinstance(column.answers, Tick):
            return is_chosen(self._trimmed(source), column.answers.mark, source.answers, dialect)
        if column.answers:
            read = is_ticked if isinstance(column.answers, Tick) else scale_number
            return read(self.text(name), column, codes, dialect)
        value = self._input(dialect.number, column)
        bounds = bounds_for_new_rows(table, [name], self._options).get(name, Bounds())
        low, high = map(dialect.literal, (max(bounds.low, -_MOST), min(bounds.high, _MOST)))
        test = f"{value} BETWEEN {low} AND {high}"
        if gaps := [n for n in (*map(bare_number, codes), *bounds.codes) if not math.isnan(n)]:
            test += f" AND {value} NOT IN ({', '.join(map(dialect.literal, gaps))})"
        return f"CASE WHEN {test} THEN {value} END"

    def text(self, name: str) -> str:
        column, quoted = self._table[name], self._dialect.quoted
        text = self._trimmed(column)
        meant = corrections(column) | dict.fromkeys(["", *self._options.codes_of(name)])
        cases = (
            f"WHEN {quoted(stored)} THEN {'NULL' if read is None else quoted(read)}"
            for stored, read in meant.items()
        )
        return f"CASE {text} {' '.join(cases)} ELSE {text} END"

    def _trimmed(self, column: Column) -> str:
        return f"TRIM({self._input(self._dialect.text, column)})"

    def _input(self, form: str, column: Column) -> str:
        name, dialect = column.name, self._dialect
        if column.duration or days_of(column.detected or column) is not None:
            raise Refusal(
                f'"{name}" holds {"durations" if column.duration else "dates"}, which every '
                "database counts in its own way. Cluster without it, or label a file instead."
            )
        if self._namesakes[dialect.name_key(name)] > 1:
            raise Refusal(
                f'{dialect.title} cannot tell the name "{name:.200}" from that of another column. '
                "Rename one of them in the file."
            )
        self.inputs[value := form.format(f"r.{dialect.identifier(name)}")] = None
        return value
