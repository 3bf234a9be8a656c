"""What a check prescribes, and what it leaves to the student, with the values worth trying."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import (
    SEED,
    Choice,
    Integer,
    K,
    Number,
    Parameter,
    Positions,
    Radius,
    Settings,
    Switch,
    without,
)
from clusterlab.document.document import Document
from clusterlab.features.categories import is_categorical
from clusterlab.features.preparation import COMPONENTS, MISSING, SCALE
from clusterlab.geometry.metrics import METRIC
from clusterlab.tables.table import Column
from clusterlab.teaching.authoring.solving.attempts import Goal, nearest
from clusterlab.teaching.lessons.checks import Check
from clusterlab.teaching.lessons.toml_fields import Span

_PREPARATION = ("columns", "log", SCALE.name, MISSING.name, COMPONENTS.name)
_COUNTS = (*range(1, 13), 15, 20, 30, 50, 100)
_RARE_COUNTS = (1, 2, 5, 10, 20)
_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
_SEEDS, _RADII, _VARIED_COLUMNS = 30, 20, 6


@dataclass(frozen=True)
class FreeChoice:
    name: str
    """Of a parameter, or of a part of the preparation."""
    values: Sequence[Any]
    rare: bool

    @property
    def chance(self) -> float:
        """Of a change in a random try."""
        return 0.15 if self.name in (*_PREPARATION, METRIC.name) else 0.7


def changed(document: Document, changes: Settings) -> Document:
    preparation = {name: changes[name] for name in _PREPARATION if name in changes}
    return document.with_preparation(**preparation).with_settings(**without(changes, *_PREPARATION))


def prescribed(check: Check, document: Document) -> Settings:
    """The least that must change in a document that has the right method."""
    changes: dict[str, Any] = {}
    if check.columns and set(check.columns) != set(document.preparation.columns):
        changes["columns"] = check.columns
    if check.scale:
        changes[SCALE.name] = check.scale
    if check.components is not None:
        changes[COMPONENTS.name] = check.components
    now = document.all_settings
    for parameter in document.method.parameters:
        wanted, value = check.settings.get(parameter.name), now[parameter.name]
        if isinstance(wanted, Span):
            wanted = _within(wanted, parameter, value)
        if wanted not in (None, value):
            changes[parameter.name] = wanted
    return changes


def free_choices(goal: Goal, document: Document) -> Iterator[FreeChoice]:
    """The method's own first, in the order of its form. Another distance is a last resort."""
    check = goal.check
    for parameter in sorted(document.method.parameters, key=lambda own: own.name == METRIC.name):
        wanted = check.settings.get(parameter.name)
        if wanted is None or isinstance(wanted, Span):
            values = _values(parameter, check, document)
            if wanted is not None:
                values = [_within(wanted, parameter, value) for value in values]
            yield FreeChoice(parameter.name, list(dict.fromkeys(values)), parameter.rare)
    if not goal.requirement:
        yield from _of_preparation(check, document)


def _of_preparation(check: Check, document: Document) -> Iterator[FreeChoice]:
    table, columns = document.dataset.source, document.preparation.columns
    if not check.scale:
        yield FreeChoice(SCALE.name, list(SCALE.options), rare=True)
    if check.components is None:
        yield FreeChoice(COMPONENTS.name, range(min(len(columns), 5)), rare=True)
    if not check.columns:
        usual = table.default_columns
        first = usual[:_VARIED_COLUMNS]
        all_but_one = [tuple(name for name in usual if name != gone) for gone in first]
        subsets = [usual, *all_but_one, *combinations(first, 2), *combinations(first, 1)]
        yield FreeChoice("columns", list(dict.fromkeys(filter(None, subsets))), rare=True)
    amounts = tuple(name for name in columns if _is_amount(table[name]))
    logged = [(), amounts, *combinations(amounts[:_VARIED_COLUMNS], 1)]
    yield FreeChoice("log", list(dict.fromkeys(logged)), rare=True)
    if table.with_gaps(columns):
        yield FreeChoice(MISSING.name, list(MISSING.options), rare=True)


def _is_amount(column: Column) -> bool:
    if column.values is None or is_categorical(column) or column.answers:
        return False
    return not (column.values < 0).any()


def between(low: float, high: float) -> float | None:
    """A value that is easy to type, if there is one between the two."""
    whole = isinstance(low, int)
    middle = (low + high) // 2 if whole else float(f"{(low + high) / 2:.3g}")
    return middle if low < middle < high else None


def nearby(value: float) -> list[float]:
    if isinstance(value, int):
        return [value + step for step in (0, -1, 1, -2, 2)]
    return list(dict.fromkeys(float(f"{value * 1.05**step:.2g}") for step in range(-8, 9)))


def _values(parameter: Parameter, check: Check, document: Document) -> Sequence[Any]:
    match parameter:
        case Choice():
            return list(parameter.options)
        case Switch():
            return False, True
        case Positions():
            return [()]
        case Radius():
            return _radii(document)
        case Integer() if parameter.name == SEED.name:
            return range(_SEEDS)
        case Integer() if parameter.name == K.name:
            wanted = check.outcomes.get("clusters", Span())
            likely = _within(replace(wanted, low=max(wanted.low, check.named)), parameter, 1)
            return [likely, *_COUNTS] if likely > 1 else _COUNTS
        case Integer():
            return _RARE_COUNTS if parameter.rare else _COUNTS
    return _SHARES


def _radii(document: Document) -> list[float]:
    """From the width of the data down to a thousandth of it."""
    try:
        space = document.features().space
    except Refusal:
        return []
    width = float(space.distances_from(space.points[0]).max())
    return [float(f"{width * 2 ** (-step / 2):.2g}") for step in range(_RADII)]


def _within(span: Span, parameter: Parameter, value: float | None) -> float:
    """The nearest to `value` that is in the range; None is an estimate that is not made yet."""
    if value is None:
        value = span.high if math.isfinite(span.high) else span.low
    if isinstance(parameter, Integer | Number):
        value = nearest(Span(parameter.low, parameter.high), nearest(span, value))
    if isinstance(parameter, Integer):
        return math.ceil(value) if math.ceil(value) <= span.high else math.floor(value)
    return nearest(span, value)
