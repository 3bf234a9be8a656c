"""The choices on how all the clustered columns are prepared."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from clusterlab.base.parameters import Parameter
from clusterlab.features.preparation import WEIGH
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.parameter_fields import NumberField, field_for
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.layouts import column


class PreparationForm(Page):
    def __init__(self, workspace: Workspace, parameters: Sequence[Parameter]) -> None:
        super().__init__(workspace)
        self.fields = {own.name: field for own in parameters if (field := field_for(own))}
        for field in self.fields.values():
            field.chosen.connect(partial(self._choose, field.parameter))
            if isinstance(field, NumberField):
                field.box.setSpecialValueText("off")
        self.setLayout(column(*self.fields.values()))
        workspace.edited.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        document = self.workspace.document
        fixed = document.metric.fixed
        preparation = replace(document.preparation, **fixed)
        for name, field in self.fields.items():
            field.put(getattr(preparation, name), automatic=False)
            field.setEnabled(name not in fixed)
        if weigh := self.fields.get(WEIGH.name):
            categorical = names_of(document.dataset.source).categorical
            weigh.setVisible(len(categorical.intersection(preparation.columns)) > 1)

    def _choose(self, parameter: Parameter, value: Any, _drag: object) -> None:
        document = self.workspace.document.with_preparation(**{parameter.name: value})
        self.workspace.apply(document, f"Set {parameter.label.lower()}")
