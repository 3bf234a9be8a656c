"""The state that a computed answer is about: the step's setup, changed as its checks ask."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.parameters import K, Settings
from clusterlab.document.document import Document
from clusterlab.geometry.metrics import METRIC
from clusterlab.tables.table import Column, Table
from clusterlab.teaching.lessons.checks import OTHER_DATA, Check, State, instruction
from clusterlab.teaching.lessons.step_setup import Setup

_RESET = "Undo that, or press Reset."
_UNNAMED = (), "", None


@dataclass(frozen=True)
class Requirement:
    """What no check names must stay as the setup has it.

    A check of an outcome is a puzzle, so it leaves the method's settings to the student.
    """

    setup: Setup
    check: Check
    """All that the checks since the setup ask of the run."""
    is_puzzle: bool = False
    """One of those checks was of an outcome."""

    @classmethod
    def of(cls, setup: Setup) -> Requirement:
        return cls(setup, Check(data=setup.data, algorithm=setup.algorithm, finished=True))

    def then(self, later: Check | None) -> Requirement:
        """Where two checks name the same thing, the later one holds."""
        if later is None:
            return self
        own = self.check
        algorithm = later.algorithm or own.algorithm
        kept = {} if later.outcomes else _carried_over(own, algorithm)
        rows = later if later.points is not None or later.removed else own
        merged = replace(
            own,
            points=rows.points,
            removed=rows.removed,
            columns=later.columns or own.columns,
            scale=later.scale or own.scale,
            components=own.components if later.components is None else later.components,
            algorithm=algorithm,
            settings={**kept, **later.settings},
            within=later.within if later.settings else own.within,
        )
        outcomes = {**own.outcomes, **later.outcomes} if merged == own else later.outcomes
        is_puzzle = self.is_puzzle or bool(later.outcomes)
        return Requirement(self.setup, replace(merged, outcomes=outcomes), is_puzzle)

    def unmet(self, state: State, loaded: Document) -> str:
        """The first thing to put right; empty if none. `loaded` is what the setup's data gave."""
        if not is_same_data(state.document.dataset.source, loaded.dataset.source):
            return OTHER_DATA
        before_the_run = replace(self.check, finished=False)
        return (
            before_the_run.unmet(state)
            or next(self._departures(state.document, loaded), "")
            or self.check.unmet(state)
        )

    def _departures(self, document: Document, loaded: Document) -> Iterator[str]:
        table, check = document.dataset.source, self.check
        if table.steps or table.options != loaded.dataset.source.options:
            yield f"The table has been changed on the Data page. {_RESET}"
        if document.edits:
            yield f"Clusters have been split or merged. {_RESET}"
        named = {"columns": check.columns, "scale": check.scale, "components": check.components}
        own = {
            name: vars(document.preparation)[name] for name in named if named[name] not in _UNNAMED
        }
        wanted = self.setup.document(loaded).with_preparation(**own)
        in_order = wanted.preparation.columns
        if {*in_order} != {*document.preparation.columns}:
            yield f"Other columns are ticked than the step's. {_RESET}"
        if replace(document.preparation, columns=in_order) != wanted.preparation:
            yield f"The scaling, or another choice on the Data page, has been changed. {_RESET}"
        if not self.is_puzzle:
            yield from self._other_settings(document, wanted.with_algorithm(document.algorithm))

    def _other_settings(self, document: Document, wanted: Document) -> Iterator[str]:
        method, named = document.method, self.check.settings
        now, before = method.settings(document.settings), method.settings(wanted.settings)
        changes = {name: now[name] for name in named if now[name] != before[name]}
        # With what follows from them, as k does from placed centroids.
        due = method.settings(wanted.with_settings_if_taken(**changes).settings)
        for parameter in method.parameters:
            if parameter.name in named or now[parameter.name] == (value := due[parameter.name]):
                continue
            if value is None:  # it is estimated, so there is no number to name
                yield f"{parameter.label} has been changed. {_RESET}"
            else:
                yield instruction(parameter, value)


def _carried_over(check: Check, algorithm: str) -> Settings:
    """To another method, the window takes only k and the distance along."""
    if algorithm == check.algorithm:
        return check.settings
    method, own = ALGORITHMS[algorithm], check.settings
    goes_along = {K.name: True, METRIC.name: own.get(METRIC.name) in method.metrics}
    return {name: own[name] for name in own if goes_along.get(name) and method.takes(name)}


def is_same_data(table: Table, other: Table) -> bool:
    """Though it may have been saved and opened since, or have a column read in another way."""
    table, other = table.as_read, other.as_read
    if table.has_rows_of(other):
        return True
    if (table.name, table.rows, table.names) != (other.name, other.rows, other.names):
        return False
    return all(map(_has_same_numbers, table.columns, other.columns))


def _has_same_numbers(column: Column, other: Column) -> bool:
    if column.values is None or other.values is None or column.answers or other.answers:
        return True
    known = ~(column.gaps | other.gaps)
    # Another machine may round a generated sample's last digit in another way.
    return np.allclose(column.values[known], other.values[known], rtol=1e-9, atol=1e-12)
