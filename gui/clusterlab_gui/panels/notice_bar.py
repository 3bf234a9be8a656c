"""The bar above the canvas: what went wrong or deserves a look, and the click that mends it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame

from clusterlab.algorithms import ALGORITHMS
from clusterlab.cautions import Mend
from clusterlab.parameters import Settings
from clusterlab.wording import listing
from clusterlab_gui.notices import Notice, Offer, Tone
from clusterlab_gui.widgets.basics import (
    button,
    column,
    empty_out,
    holder,
    label,
    named,
    row,
    tool_button,
)
from clusterlab_gui.workspace import Workspace

_MOST_LETTERS = 600


class NoticeBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.notice: Notice | None = None
        self._told: list[Notice] = []
        self._closed: set[str] = set()
        self.text = named(label(wrap=True), "Notice")
        self.text.setToolTip("")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.close_button = tool_button("×", "Close the notice")
        self.close_button.clicked.connect(self.dismiss)
        self._beside, self._below = row(), row()
        self._lower = holder(self._below)
        words = column(self.text, self._lower, spacing=3)
        self.setLayout(layout := row(words, self._beside, self.close_button))
        layout.setStretch(0, 1)
        layout.setContentsMargins(9, 4, 4, 4)
        self.hide()
        self._later = QTimer(self, singleShot=True, interval=100)
        self._later.timeout.connect(self._follow)
        workspace.told.connect(self._hear)
        workspace.changed.connect(self._follow)
        workspace.edited.connect(self._forget_passing)
        workspace.loaded.connect(self._closed.clear)

    def dismiss(self) -> None:
        if self.notice in self._told:
            self._told.remove(self.notice)
        elif self.notice is not None:
            self._closed.add(_gist(self.notice))
        self._follow()

    def _hear(self, notice: Notice | None) -> None:
        """None asks for the workspace's own problem again."""
        self._told = [told for told in self._told if told.lasting and told != notice]
        self._closed.discard(self._workspace.shown.problem)
        if notice is not None:
            self._told.append(notice)
        self._follow()

    def _forget_passing(self) -> None:
        self._hear(None)

    def _queue(self) -> list[Notice]:
        """All that there is to say, the most pressing first."""
        shown, workspace = self._workspace.shown, self._workspace
        cautions = shown.judgment.cautions if shown.judgment else []
        if shown.document.dataset.drawn:  # both axes are in the same units, by the user's own hand
            cautions = []
        standing = [Notice(shown.problem, Tone.PROBLEM, self._remedies())] if shown.problem else []
        for caution in cautions:
            offers = tuple(Offer(m.label, partial(_mend, workspace, m)) for m in caution.mends)
            standing.append(Notice(caution.message, Tone.CAUTION, offers))
        passing = [notice for notice in self._told if not (notice.lasting or notice.minor)]
        lasting = [notice for notice in reversed(self._told) if notice.lasting]
        open_ones = [notice for notice in standing if _gist(notice) not in self._closed]
        pressing = [notice for notice in open_ones if notice.tone is Tone.PROBLEM]
        minor = [notice for notice in self._told if notice.minor]
        return list(dict.fromkeys([*passing, *pressing, *lasting, *open_ones, *minor]))

    def _remedies(self) -> tuple[Offer, ...]:
        workspace, refusal = self._workspace, self._workspace.shown.refusal
        if refusal is not None and refusal.mend:
            words = [
                ALGORITHMS[value].title if name == "algorithm" else f"{name} = {value}"
                for name, value in refusal.mend.items()
            ]
            label = f"Use {listing(words)}"
            return (Offer(label, partial(_set, workspace, refusal.mend, label)),)
        last = workspace.history.undo_label
        return (Offer(f"Undo {last.lower()}", workspace.undo),) if last else ()

    def _follow(self) -> None:
        shown, queue = self._workspace.shown, self._queue()
        wanted = queue[0] if queue else None
        self.close_button.setText(f"{len(queue) - 1} more" if len(queue) > 1 else "×")
        pending = not shown.settled or (shown.judgment is None and shown.features is not None)
        if wanted == self.notice:
            self.notice = wanted  # the same words, but its offers are about the present
            return
        if wanted is None and pending and self.notice and self.notice.tone is Tone.CAUTION:
            self.setEnabled(False)  # it is likely to come back: keep its room
            self.notice = Notice("", Tone.CAUTION)
            return
        if QApplication.mouseButtons() is not Qt.MouseButton.NoButton:
            self._later.start()  # the canvas must not shift under a drag
            return
        self.notice = wanted
        self.setEnabled(True)
        self.setVisible(wanted is not None)
        if wanted is not None:
            self._present(wanted)

    def _present(self, notice: Notice) -> None:
        self.text.setText(notice.message[:_MOST_LETTERS])
        self.text.setAccessibleDescription(notice.message)
        self.setProperty("tone", notice.tone.name)
        self.style().unpolish(self)
        self.style().polish(self)
        empty_out(self._beside)
        empty_out(self._below)
        roomy = sum(len(offer.label) + 4 for offer in notice.offers) <= 40
        for place, offer in enumerate(notice.offers):
            control = button(offer.label, offer.tip or offer.label, partial(self._accept, place))
            (self._beside if roomy else self._below).addWidget(control)
            control.show()
        self._below.addStretch()
        self._lower.setVisible(not roomy)

    def _accept(self, place: int) -> None:
        if (notice := self.notice) is not None and place < len(notice.offers):
            if notice in self._told:
                self._told.remove(notice)
            notice.offers[place].act()
            self._follow()


def _set(workspace: Workspace, settings: Settings, label: str) -> None:
    cursor, changes, document = workspace.cursor, dict(settings), workspace.document
    document = document.with_algorithm(changes.pop("algorithm", document.algorithm))
    workspace.apply(document.with_settings_if_taken(**changes), label)
    workspace.seek(cursor)


def _mend(workspace: Workspace, mend: Mend) -> None:
    document = workspace.document.with_preparation(**mend.changes)
    workspace.apply(document.with_settings_if_taken(**mend.settings), mend.label)


def _gist(notice: Notice) -> str:
    """A caution that was closed stays closed, though its figures move."""
    if notice.tone is Tone.PROBLEM:
        return notice.message
    return "".join(letter for letter in notice.message if not letter.isdigit())
