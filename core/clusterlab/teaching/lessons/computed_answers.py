"""The numbers of a finished run that a question can ask for."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from clusterlab.analysis.profiles.column_profiles import profile_columns
from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.results.result import Result
from clusterlab.tables.table import Kind
from clusterlab.teaching.lessons.checks import OUTCOMES, UNFINISHED, State

_SILHOUETTE_DECIMALS, _OBJECTIVE_DIGITS = 2, 4
"""The fewest that the window shows."""


class Value(NamedTuple):
    number: float
    rounding: float = 0.0
    """How far from it the number in the window can be."""
    also: str = ""
    """A rounder form that the window shows too."""


@dataclass(frozen=True)
class AnswerSource:
    title: str
    read: Callable[[Result, str], Iterable[Value]]
    needs_column: bool = False

    def values(self, state: State, column: str = "") -> list[Value]:
        """One, or several if clusters tie for the largest or smallest. Refuses if there is none."""
        if state.result is None:
            raise Refusal(UNFINISHED)
        if values := [own for own in self.read(state.result, column) if math.isfinite(own.number)]:
            return values
        raise Refusal(f"{self.title} is undefined for this result.")


def _counting(count: Callable[[Result], int]) -> Callable[[Result, str], list[Value]]:
    return lambda result, _: [Value(count(result))]


def _to_decimals(number: float, decimals: int) -> Value:
    return Value(float(number), 0.5 * 10.0**-decimals)


def _to_digits(number: float, digits: int) -> Value:
    whole = math.floor(math.log10(abs(number))) + 1 if 0 < abs(number) < math.inf else 1
    return _to_decimals(number, digits - whole if abs(number) >= 1e15 else max(digits - whole, 0))


def _silhouette(result: Result, _: str) -> list[Value]:
    mean = result.silhouette
    return [] if mean is None else [_to_decimals(mean, _SILHOUETTE_DECIMALS)]


def _objective(result: Result, _: str) -> list[Value]:
    objective = result.final.objective
    return [] if objective is None else [_to_digits(objective, _OBJECTIVE_DIGITS)]


def _clusters(pick: Callable[[Ints], int], result: Result) -> list[int]:
    held = result.sizes[result.sizes > 0]
    return [int(own) for own in np.flatnonzero(result.sizes == pick(held))] if len(held) else []


def _size(pick: Callable[[Ints], int], result: Result, _: str) -> list[Value]:
    return [Value(int(result.sizes[cluster])) for cluster in _clusters(pick, result)[:1]]


def _mean(pick: Callable[[Ints], int], result: Result, name: str) -> Iterator[Value]:
    """As the table on the Profiles page has it, and as the sentences under it do."""
    column, clusters = result.features.table[name], _clusters(pick, result)
    if column.values is None or column.kind is Kind.DATE:
        raise Refusal(f'"{name}" has no mean, since it is not a column of numbers.')
    for profile in profile_columns(result, [column]) if clusters else ():
        for mean in profile.means[clusters].tolist():
            if profile.decimals is None:
                yield _to_digits(mean, _OBJECTIVE_DIGITS)
                continue
            spoken = profile.spoken(mean, profile.mean).replace(",", "").removesuffix("%")
            is_plain = re.fullmatch(r"-?[\d.]+", spoken)  # and not "about 1,100"
            yield _to_decimals(mean, profile.decimals)._replace(also=spoken if is_plain else "")


ANSWER_SOURCES: dict[str, AnswerSource] = {
    "clusters": AnswerSource(OUTCOMES["clusters"], _counting(lambda run: run.clusters)),
    "noise": AnswerSource(OUTCOMES["noise"], _counting(lambda run: run.noise)),
    "largest_size": AnswerSource("The size of the largest cluster", partial(_size, np.max)),
    "smallest_size": AnswerSource("The size of the smallest cluster", partial(_size, np.min)),
    "largest_mean": AnswerSource(
        "A column's mean in the largest cluster", partial(_mean, np.max), needs_column=True
    ),
    "smallest_mean": AnswerSource(
        "A column's mean in the smallest cluster", partial(_mean, np.min), needs_column=True
    ),
    "silhouette": AnswerSource(OUTCOMES["silhouette"], _silhouette),
    "objective": AnswerSource(OUTCOMES["objective"], _objective),
    "iterations": AnswerSource(
        "The number of iterations", _counting(lambda run: run.final.iteration)
    ),
    "rows": AnswerSource(
        "The number of rows that are clustered", _counting(lambda run: len(run.point_labels))
    ),
}
