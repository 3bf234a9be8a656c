"""How one clustered column of a probed point is read and changed: typed, or chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QWidget

from clusterlab.analysis.layouts.view_positions import level_of
from clusterlab.base.arrays import Floats
from clusterlab.features.encoder import Category, Measure
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.row_titles import value_text
from clusterlab.tables.table import Column, Kind
from clusterlab_gui.widgets.controls import Chooser, named
from clusterlab_gui.widgets.number_box import NumberBox

_DAY_ZERO = QDate(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class ProbeField:
    title: str
    part: Measure | Category
    column: Column
    numbers: Floats
    """Its stretch of the position, which it changes in place."""

    @property
    def value(self) -> float:
        """A number, or the place of a level."""
        if isinstance(self.part, Category):
            return level_of(self.numbers)
        return float(f"{self.numbers[0]:.12g}")  # without what scaling and back has added

    @cached_property
    def answers(self) -> dict[float, str]:
        """What can be chosen; empty if it is typed. The first value stays among them."""
        if isinstance(self.part, Category):
            own: dict[float, str] = dict(enumerate(self.part.levels))
            return own if self.value in own else own | {self.value: "(a rarer answer)"}
        if isinstance(self.column.answers, Scale):
            return dict(sorted(({self.value: self._figure} | self.column.answers.levels).items()))
        return {}

    @property
    def text(self) -> str:
        return self.answers[self.value] if self.answers else self._figure

    def editor(self, changed: Callable[[], object]) -> QWidget:
        def put(value: float) -> None:
            is_level = isinstance(self.part, Category)
            self.numbers[:] = np.arange(len(self.numbers)) == value if is_level else value
            changed()

        if self.answers:
            chooser = Chooser(self.title, act=put)
            chooser.offer(self.answers, self.value)
            return chooser
        if self.column.kind is Kind.DATE:
            dates = named(QDateEdit(), self.title)
            dates.setDisplayFormat("yyyy-MM-dd")
            dates.setDate(_DAY_ZERO.addDays(int(np.clip(self.value // 1, -1e6, 1e6))))
            dates.dateChanged.connect(lambda date: put(_DAY_ZERO.daysTo(date)))
            return dates
        box = NumberBox(self.title, "", put, value=self.value)
        box.setKeyboardTracking(True)
        return box

    @property
    def _figure(self) -> str:
        return value_text(self.column, self.value, 6)
