"""A checked formula, worked out for every row."""

import polars as pl

from clusterlab.base.work import checkpoint
from clusterlab.tables.steps.column_values import category_keys, days_of, texts_of
from clusterlab.tables.steps.formula_operations import DATE, TEXT, TRUTH
from clusterlab.tables.steps.formula_syntax import Mistake
from clusterlab.tables.steps.formula_types import Term

_MOST_TEXT_BYTES = 2**29


def values_of(term: Term) -> pl.Series:
    """(rows,) with null for a gap and for what has no answer, such as a division by zero."""
    return pl.select(_worked_out(term)).to_series()


def _worked_out(term: Term) -> pl.Expr:
    """One operation at a time, so that it can be stopped and no part is worked out twice."""
    checkpoint()
    if column := term.column:
        if term.type is TEXT:
            return pl.lit(texts_of(column))
        numbers = days_of(column) if term.type is DATE else column.values
        return pl.lit(pl.Series(numbers, dtype=pl.Float64, nan_to_null=True))
    dtype = {TEXT: pl.String, TRUTH: pl.Boolean}.get(term.type, pl.Float64)
    if term.operation is None:
        return pl.lit(term.constant, dtype)
    args = [_worked_out(arg) for arg in term.args]
    if term.operation.compares and term.args[0].type is TEXT:
        args = [_held(category_keys(arg.str.strip_chars())) for arg in args]
    values = pl.select(term.operation.work(*args)).to_series()
    if dtype is pl.Float64:
        values = values.set(~values.is_finite().fill_null(True), None)
    elif dtype is pl.String and values.estimated_size() > _MOST_TEXT_BYTES:
        raise Mistake("This makes too much text.", term.span)
    return _literal(values)


def _held(expression: pl.Expr) -> pl.Expr:
    return _literal(pl.select(expression).to_series())


def _literal(values: pl.Series) -> pl.Expr:
    return pl.lit(values[0], values.dtype) if len(values) == 1 else pl.lit(values)
