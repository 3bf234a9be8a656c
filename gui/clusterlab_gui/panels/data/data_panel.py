"""The Data panel: which rows and columns are clustered, and how they are prepared."""

from dataclasses import replace
from functools import partial
from typing import Any

from clusterlab.base.parameters import Parameter
from clusterlab.base.wording import count
from clusterlab.features.preparation import COMPONENTS, MISSING, SCALE, WEIGH
from clusterlab.tables.formats.code_pages import plain_name
from clusterlab_gui.panels.data.column_list import ColumnList
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.parameter_fields import ChoiceField, Field, NumberField
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import label, more_button
from clusterlab_gui.widgets.layouts import column, row


class DataPanel(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.summary = label(role="muted", wrap=True)
        self.columns = ColumnList(workspace)
        self.scale, self.missing = ChoiceField(SCALE), ChoiceField(MISSING)
        self.components = NumberField(COMPONENTS)
        self.components.box.setSpecialValueText("off")
        self.weigh = ChoiceField(WEIGH)
        self._fields: list[Field] = [self.scale, self.missing, self.components, self.weigh]
        for field in self._fields:
            field.chosen.connect(partial(self._choose, field.parameter))
        self.more = more_button(
            "Principal components, and the weight of categories.", lambda _: self.refresh()
        )
        heading = row(label("Data", "heading"), None, self.more)
        self.setLayout(
            column(heading, self.summary, self.columns, *self._fields, grow=self.columns)
        )
        workspace.edited.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        document = self.workspace.document
        fixed, features = document.metric.fixed, shown.features
        preparation = replace(document.preparation, **fixed)
        for field in self._fields:
            field.put(getattr(preparation, field.parameter.name), automatic=False)
            field.setEnabled(field.parameter.name not in fixed)
        gaps = features.gap_rows + int(features.estimated.sum()) if features else 0
        refused = features is None and bool(shown.problem)
        self.missing.setVisible(bool(gaps) or refused or preparation.missing != MISSING.default)
        self.missing.title.setText(f"{count(gaps, 'row')} with gaps" if gaps else MISSING.label)
        self.more.setVisible(not document.dataset.drawn)
        wanted = self.more.isChecked() and not document.dataset.drawn
        self.components.setVisible(wanted or preparation.components > 0)
        source = document.dataset.source
        categories = len(names_of(source).categorical.intersection(preparation.columns))
        self.weigh.setVisible(categories > 1 and (wanted or preparation.weigh != WEIGH.default))
        dataset = shown.document.dataset
        used = f"{len(preparation.columns):,} of {count(len(dataset.source.columns), 'column')}"
        rows = count(dataset.remaining, "point" if dataset.drawn else "row")
        words = [", ".join(filter(None, [rows, used, plain_name(dataset.source.encoding)])) + "."]
        if len(dataset.removed) and not dataset.drawn:
            words.append(f"{len(dataset.removed):,} left out.")
        if shown.hollow_estimates is not None:
            words.append("Hollow points have gaps.")
        self.summary.setText(" ".join(words))

    def _choose(self, parameter: Parameter, value: Any, _drag: object) -> None:
        document = self.workspace.document.with_preparation(**{parameter.name: value})
        self.workspace.apply(document, f"Set {parameter.label.lower()}")
