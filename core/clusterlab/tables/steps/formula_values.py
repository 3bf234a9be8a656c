"""A checked formula, worked out for every row."""

import polars as pl

from clusterlab.base.work import checkpoint
from clusterlab.tables.steps.column_values import category_keys, days_of, distinct_texts, texts_of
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
    first, *others = term.args
    if first.column and first.type is TEXT and not any(own.column or own.op for own in others):
        texts, places = distinct_texts(first.column)
        values = _applied(term, [pl.lit(texts), *map(_worked_out, others)]).gather(places)
    else:
        values = _applied(term, list(map(_worked_out, term.args)))
    if dtype is pl.Float64:
        values = values.set(~values.is_finite().fill_null(True), None)
    elif dtype is pl.String and values.estimated_size() > _MOST_TEXT_BYTES:
        raise Mistake("This makes too much text.", term.span)
    return _literal(values)


def _applied(term: Term, args: list[pl.Expr]) -> pl.Series:
    assert term.operation is not None
    if term.operation.compares and term.args[0].type is TEXT:
        keys = (pl.select(category_keys(arg.str.strip_chars())).to_series() for arg in args)
        args = list(map(_literal, keys))
    return pl.select(term.operation.work(*args)).to_series()


def _literal(values: pl.Series) -> pl.Expr:
    return pl.lit(values[0], values.dtype) if len(values) == 1 else pl.lit(values)
