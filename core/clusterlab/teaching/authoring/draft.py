"""A lesson while it is being written: the values of its file, which need not be whole yet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from typing import Any

from clusterlab.base.parameters import without
from clusterlab.teaching.authoring.table_folder import TableFolder

Values = Mapping[str, Any]
"""As TOML has them. Keys that the editor has no control for simply stay."""
DATA_KEYS = ("sample", "options", "table", "rows", "blank", "per_student")


@dataclass(frozen=True)
class DraftStep:
    values: Values
    """All but the setup."""
    setup: Values
    """In full, so that it means the same after any other step."""
    carries_on: bool = False
    """From what the student has made. The setup then waits unused."""

    @property
    def title(self) -> str:
        return " ".join(self.values.get("title", "").split())

    def part(self, key: str) -> Values:
        part: Values = self.values.get(key, {})
        return part

    def with_values(self, **changes: Any) -> DraftStep:
        return replace(self, values=merged(self.values, changes))


@dataclass(frozen=True)
class Draft:
    values: Values = field(default_factory=dict)
    """All but the steps."""
    steps: tuple[DraftStep, ...] = ()
    folder: TableFolder = field(default_factory=TableFolder, compare=False)

    @property
    def title(self) -> str:
        return " ".join(self.values.get("title", "").split())

    @property
    def tables(self) -> list[str]:
        """The files that go with the lesson."""
        setups = (step.setup for step in self.steps if not step.carries_on)
        return list(dict.fromkeys(setup["table"] for setup in setups if "table" in setup))

    def stretches(self) -> list[range]:
        """Each step that has a setup, with those that carry on from it."""
        starts = [at for at, step in enumerate(self.steps) if not step.carries_on]
        return [range(*ends) for ends in pairwise([*starts, len(self.steps)])]

    def first_of(self, index: int) -> int:
        """The step whose setup this one works in."""
        return next(at for at in range(index, -1, -1) if not self.steps[at].carries_on)

    def with_values(self, **changes: Any) -> Draft:
        return replace(self, values=merged(self.values, changes))

    def with_step(self, index: int, step: DraftStep) -> Draft:
        return self._with_steps([*self.steps[:index], step, *self.steps[index + 1 :]])

    def adding(self, index: int, setup: Values, show: Values) -> Draft:
        taken = {step.title for step in self.steps}
        title = next(own for n in count(index + 1) if (own := f"Step {n}") not in taken)
        step = DraftStep({}, setup).with_values(title=title, show=show)
        return self._with_steps([*self.steps[:index], step, *self.steps[index:]])

    def removing(self, index: int) -> Draft:
        """A step that carried on from its setup takes that over."""
        gone, later = self.steps[index], list(self.steps[index + 1 :])
        if later and later[0].carries_on and not gone.carries_on:
            later[0] = DraftStep(later[0].values, gone.setup)
        return self._with_steps([*self.steps[:index], *later])

    def moving(self, index: int, to: int) -> Draft:
        """A step that would carry on from other data than before gets its own setup back."""
        order = [at for at in range(len(self.steps)) if at != index]
        order.insert(to, index)
        steps: list[DraftStep] = []
        current: Values = {}
        for at in order:
            step, own = self.steps[at], self.steps[self.first_of(at)].setup
            if step.carries_on and (not steps or data_of(own) != data_of(current)):
                step = DraftStep(step.values, own)
            current = current if step.carries_on else step.setup
            steps.append(step)
        return self._with_steps(steps)

    def _with_steps(self, steps: list[DraftStep]) -> Draft:
        first = [replace(step, carries_on=False) for step in steps[:1]]
        return replace(self, steps=(*first, *steps[1:]))


def merged(values: Values, changes: Values) -> dict[str, Any]:
    """None, False and what is empty take a key out, as a file would leave it out."""
    gone = [key for key, own in changes.items() if not own and type(own) not in (int, float)]
    return dict(without({**values, **changes}, *gone))


def data_of(setup: Values) -> Values:
    return {key: setup[key] for key in DATA_KEYS if key in setup}


def plain(value: Any) -> Any:
    """With lists for tuples, as reading a file gives them."""
    if isinstance(value, Mapping):
        return {key: plain(own) for key, own in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def as_typed(value: float, digits: int = 12) -> float:
    """As a person would write it: 3, and not 3.0."""
    rounded = float(f"{value:.{digits}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded
