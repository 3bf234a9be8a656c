"""What can be done to some columns, and the menus that offer it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from clusterlab.base.wording import count, quoted_listing
from clusterlab.document.document import Document
from clusterlab.features.categories import is_categorical
from clusterlab.features.preparation import WEIGHT
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, Table
from clusterlab_gui.dialogs.levels_dialog import LevelsDialog
from clusterlab_gui.dialogs.short_forms import ask_for_codes, ask_for_number
from clusterlab_gui.panels.data.step_actions import StepActions
from clusterlab_gui.state.editing import edit_slowly
from clusterlab_gui.state.workspace import Workspace

Columns = Sequence[Column]


class ColumnEdits:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    @property
    def _table(self) -> Table:
        return self._workspace.document.dataset.source

    def tick(self, columns: Columns, used: bool, *, alone: bool = False) -> None:
        """Among several, those with nothing to cluster are passed over, as a block's comments."""
        workspace = self._workspace
        unfit = [c for c in columns if used and len(columns) > 1 and _has_nothing_to_cluster(c)]
        document = workspace.document
        names = set(_names(columns)).difference(_names(unfit))
        if alone:
            document = document.using(set(self._table.names) - names, False)
        workspace.apply(document.using(names, used), "Choose columns")
        if unfit:
            titles = quoted_listing(map(self._table.title, _names(unfit)), 3)
            workspace.remarked.emit(f"Passed over {titles}: no numbers or categories.")

    def take_log(self, columns: Columns, logged: bool) -> None:
        document = self._workspace.document
        own, names = document.preparation, set(_names(self._measured(columns)))
        wanted = {*own.log, *names} if logged else set(own.log) - names
        log = tuple(filter(wanted.__contains__, own.columns))
        self._workspace.apply(document.with_preparation(log=log), "Take logarithms")

    def weigh(self, columns: Columns, weight: float) -> None:
        document = self._workspace.document
        weights = {**document.preparation.weights, **dict.fromkeys(self._used(columns), weight)}
        self._workspace.apply(document.with_preparation(weights=weights), "Set a weight")

    def rename(self, column: Column, title: str) -> None:
        if title != self._table.title(column.name):
            edit_slowly(
                self._workspace, lambda d: d.renaming(column.name, title), "Rename a column"
            )

    def offer_kinds(self, menu: QMenu, columns: Columns) -> None:
        from clusterlab.tables.cells.answers import level_lists  # the window starts without polars

        names, options = _names(columns), ImportOptions(**self._table.options)

        def read_as(kind: Kind | None) -> None:
            edit_slowly(self._workspace, lambda d: d.with_kinds(names, kind), "Change the kind")

        def offer(text: str, act: Callable[[], object], holds: Callable[[Column], bool]) -> None:
            action = menu.addAction(text, act)
            action.setCheckable(True)
            action.setChecked(all(map(holds, columns)))

        for text, kind in (("Number", Kind.NUMBER), ("Categories", Kind.CATEGORY)):
            offer(text, partial(read_as, kind), partial(_is_plainly, kind))
        ordered = list(filter(level_lists.can_be_ordered, columns))
        offer("Scale…", partial(self._ask_for_levels, ordered), _is_scale)
        menu.actions()[-1].setEnabled(bool(ordered))
        usual = menu.addAction("As first read", partial(read_as, None))
        usual.setEnabled(not options.with_chosen_kind.isdisjoint(names))

    def offer_changes(self, menu: QMenu, columns: Columns, rename: Callable[[], object]) -> None:
        document, options = self._workspace.document, ImportOptions(**self._table.options)
        own, fixed = document.preparation, document.metric.fixed
        is_made = self._table.grouping or {*_names(columns)}.isdisjoint(self._table.as_read.names)
        is_read = not document.dataset.drawn and not is_made
        menu.addAction("Rename\tF2", rename).setEnabled(len(columns) == 1)
        self.offer_kinds(kinds := menu.addMenu("Kind"), columns)
        kinds.setEnabled(is_read)
        scales = list(filter(_is_scale, columns))
        order = menu.addAction("Order the levels…", partial(self._ask_for_levels, scales))
        order.setEnabled(bool(scales))
        menu.addAction("Missing codes…", partial(self._ask_for_codes, columns, options)).setEnabled(
            is_read
        )
        if far := _names([column for column in columns if column.extremes]):
            keep = partial(edit_slowly, self._workspace, lambda d: d.keeping_extremes(far))
            menu.addAction("Keep the far-out numbers as values", partial(keep, "Keep as values"))
        measured, used = self._measured(columns), self._used(columns)
        is_logged = bool(measured) and set(_names(measured)) <= set(own.log)
        log = menu.addAction("Logarithm", partial(self.take_log, columns, not is_logged))
        log.setCheckable(True)
        log.setChecked(is_logged)
        log.setEnabled(bool(measured) and "log" not in fixed)
        weight = own.weights.get(next(iter(used), ""), WEIGHT.default)
        ask = partial(ask_for_number, self._parent, WEIGHT, weight, partial(self.weigh, columns))
        menu.addAction("Weight…", ask).setEnabled(bool(used) and "weights" not in fixed)
        menu.addSeparator()
        pointed = () if len(columns) == len(self._table.columns) else _names(columns)
        StepActions(self._parent, self._workspace).offer(menu, pointed)
        menu.addSeparator()
        menu.addAction("Tick the default columns", self._tick_default)

    def _tick_default(self) -> None:
        document = self._workspace.document.with_preparation(columns=self._table.default_columns)
        self._workspace.apply(document, "Choose columns")

    def _used(self, columns: Columns) -> list[str]:
        used = set(self._workspace.document.preparation.columns)
        return [column.name for column in columns if column.name in used]

    def _measured(self, columns: Columns) -> Columns:
        used = set(self._used(columns))
        return [column for column in columns if column.name in used and not is_categorical(column)]

    def _ask_for_codes(self, columns: Columns, options: ImportOptions) -> None:
        """The box has those that they share. Each keeps the others that it has."""

        def recoded(codes: list[str], document: Document) -> Document:
            for own, alike in names_by_codes.items():
                kept = [code for code in own if code not in (*shared, *codes)]
                document = document.with_missing_codes(alike, [*kept, *codes])
            return document

        def recode(codes: list[str]) -> None:
            edit_slowly(self._workspace, partial(recoded, codes), "Set missing codes")

        names, names_by_codes = _names(columns), dict[tuple[str, ...], list[str]]()
        for name in names:
            names_by_codes.setdefault(tuple(options.missing_in.get(name, ())), []).append(name)
        first, *others = names_by_codes
        shared = [code for code in first if all(code in own for own in others)]
        what = (
            f'"{self._table.title(names[0]):.40}"'
            if len(names) == 1
            else count(len(names), "column")
        )
        ask_for_codes(self._parent, what, shared, recode)

    def _ask_for_levels(self, columns: Columns) -> None:
        """Of the first. If there are others, only those can get the same order."""
        from clusterlab.tables.cells.answers import level_lists

        def order(names: list[str], levels: list[str], gaps: list[str]) -> None:
            edit_slowly(
                self._workspace, lambda d: d.with_levels(names, levels, gaps), "Set the levels"
            )

        first, table = columns[0], self._table
        answers = level_lists.answers_in_order(
            first, ImportOptions(**table.options).codes_of(first.name)
        )
        among = Table(columns=tuple(columns)) if len(columns) > 1 else table
        alike = [n for n in level_lists.columns_answered_with(among, answers) if n != first.name]
        dialog = LevelsDialog(self._parent, table, first, answers, alike, order)
        dialog.alike.setChecked(dialog.alike.isChecked() or len(columns) > 1)


def _names(columns: Columns) -> list[str]:
    return [column.name for column in columns]


def _is_scale(column: Column) -> bool:
    return isinstance(column.answers, Scale)


def _is_plainly(kind: Kind, column: Column) -> bool:
    return column.kind is kind and not column.answers


def _has_nothing_to_cluster(column: Column) -> bool:
    return column.kind in (Kind.TEXT, Kind.ID, Kind.CONSTANT, Kind.EMPTY, Kind.BOOKKEEPING)
