"""How the baskets are read, and which rules are wanted. Each choice is an edit of the document."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from clusterlab.analysis.baskets.rule_list import source_names
from clusterlab.analysis.baskets.rule_settings import (
    ALL,
    FORM,
    LISTS,
    LOG,
    MAX_ITEMS,
    MIN_CONFIDENCE,
    MIN_SUPPORT,
    TOP,
    USUAL_ITEMS,
    USUAL_SUPPORT,
    RuleSettings,
)
from clusterlab.base.parameters import Integer, Number
from clusterlab.base.wording import listing
from clusterlab.tables.table import Table
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import (
    Chooser,
    button,
    checkbox,
    label,
    literal,
    menu_button,
)
from clusterlab_gui.widgets.layouts import row
from clusterlab_gui.widgets.number_box import NumberBox

_MOST_COLUMNS = 500
"""That a menu lists."""


class RuleForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._used = workspace, RuleSettings()
        self.form = Chooser(FORM.label, FORM.help, lambda form: self._set(form=form))
        self.order = Chooser(
            "One basket for",
            "Rows that agree in this column are one basket.",
            lambda order: self._set_columns(order=order),
        )
        self._menu = QMenu(self)
        self._menu.setStyleSheet("menu-scrollable: 1")
        self._menu.aboutToShow.connect(self._list_columns)
        self.items = menu_button(
            "Item columns", "The columns that the items come from.", self._menu
        )
        self.boxes = {
            own.name: self._box(own) for own in (MIN_SUPPORT, MIN_CONFIDENCE, MAX_ITEMS, TOP)
        }
        self.all = checkbox(ALL.label, ALL.help, lambda on: self._set(all=on))
        self.reset = button(
            "Reset",
            "Work all of this out from the table again.",
            lambda: self._set(**vars(RuleSettings())),
        )
        self.setLayout(grid := QGridLayout())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(3, 1)
        for place, control in enumerate((self.form, self.order, *self.boxes.values())):
            line, side = divmod(place, 2)
            grid.addWidget(label(control.accessibleName()), line, 2 * side)
            grid.addWidget(control, line, 2 * side + 1)
        grid.addLayout(row(self.items, self.all, None, self.reset, spacing=12), 3, 0, 1, 4)

    def put(self, used: RuleSettings) -> None:
        """The user's own settings, and the rest as far as it has been worked out."""
        self._used, table = used, self._table
        unknown = {} if used.form else {None: "Not known"}
        self.form.offer({**unknown, **FORM.options}, used.form)
        orders = [*((name,) for name in source_names(table)[:_MOST_COLUMNS]), used.order]
        titles = {own: "each " + listing([*map(table.title, own)]) for own in orders if own}
        self.order.offer({(): "each row", **titles}, used.order)
        usual = {MIN_SUPPORT.name: USUAL_SUPPORT, MAX_ITEMS.name: USUAL_ITEMS}
        for name, box in self.boxes.items():
            value = usual[name] if (own := getattr(used, name)) is None else own
            box.put(round(100 * value, 10) if isinstance(value, float) else value)
        self.boxes[TOP.name].setEnabled(not used.all)
        self.all.setChecked(used.all)
        self.reset.setEnabled(self._workspace.document.rules != RuleSettings())

    @property
    def _table(self) -> Table:
        return self._workspace.document.dataset.source

    def _box(self, parameter: Integer | Number) -> NumberBox:
        """A share is typed as a percentage."""
        is_whole, name = isinstance(parameter, Integer), parameter.name
        return NumberBox(
            parameter.label + " (%)" * (not is_whole),
            parameter.help,
            lambda value: self._set(**{name: value if is_whole else round(value / 100, 12)}),
            (parameter.low, parameter.high if is_whole else 100),
            whole=is_whole,
            letters=4,
        )

    def _list_columns(self) -> None:
        self._menu.clear()
        table = self._table
        for name in source_names(table)[:_MOST_COLUMNS]:
            action = self._menu.addAction(literal(table.title(name)))
            action.setCheckable(True)
            action.setChecked(name in self._used.items)
            action.setEnabled(name not in self._used.order and (name,) != self._used.items)
            action.triggered.connect(lambda _=False, own=name: self._toggle(own))

    def _toggle(self, name: str) -> None:
        """A log has one column of items."""
        ticked = {name} if self._used.form == LOG else {name} ^ {*self._used.items}
        self._set_columns(items=tuple(own for own in source_names(self._table) if own in ticked))

    def _set_columns(self, **changes: tuple[str, ...]) -> None:
        """The form stays as it is shown, but a log's rows are no baskets by themselves."""
        settings = self._workspace.document.rules
        order = changes.get("order", settings.order)
        items = tuple(name for name in changes.get("items", settings.items) if name not in order)
        is_by_row = changes.get("order") == () and self._used.form == LOG
        self._set(form=LISTS if is_by_row else self._used.form, order=order, items=items)

    def _set(self, **changes: Any) -> None:
        document = self._workspace.document
        changed = replace(document, rules=document.rules.changed(**changes))
        self._workspace.apply(changed, "Change the rules")
