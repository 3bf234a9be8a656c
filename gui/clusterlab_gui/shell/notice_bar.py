"""The bar over the canvas: what went wrong or deserves a look, and the click that mends it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.cautions import Caution, Mend, estimates_note
from clusterlab.base.parameters import Settings
from clusterlab.base.wording import listing
from clusterlab_gui.shell.notice_line import NoticeLine
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.layouts import column


class NoticeBar(QWidget):
    """The reply to what the user just did has a line of its own, so that it covers no caution."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._told: list[Notice] = []
        self._closed: set[str] = set()
        line = partial(NoticeLine, self._close, self._accept, self._wording)
        self.lines = line(), line()
        self.reply, self.standing = self.lines
        self.setLayout(column(*self.lines, spacing=3))
        self.hide()
        self._later = QTimer(self, singleShot=True, interval=100)
        self._later.timeout.connect(self._follow)
        workspace.told.connect(self._hear)
        workspace.changed.connect(self._follow)
        workspace.edited.connect(self._hear)
        workspace.loaded.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._told = [told for told in self._told if told.lasting]
        self._closed.clear()

    def _wording(self, notice: Notice) -> str:
        """A problem may be about another file's columns, or about a name itself."""
        table = self._workspace.document.dataset.source
        return notice.message if notice.tone is Tone.PROBLEM else table.with_titles(notice.message)

    def _close(self, notice: Notice) -> None:
        if notice in self._told:
            self._told.remove(notice)
        else:
            self._closed.add(_gist(notice))
        self._follow()

    def _accept(self, notice: Notice, offer: Offer) -> None:
        if notice in self._told:
            self._told.remove(notice)
        offer.act()
        self._follow()

    def _hear(self, notice: Notice | None = None) -> None:
        """None sweeps away what was passing, and asks for the workspace's own problem again."""
        if notice is None:
            unread = [told for told in self._told if told.minor and told != self.standing.notice]
            self._told = [told for told in self._told if told.lasting or told in unread]
        else:
            others = [told for told in self._told if not _is_reply(told) and told != notice]
            self._told = [*others, notice]
        self._closed.discard(self._workspace.shown.problem)
        self._follow()

    def _queue(self) -> list[Notice]:
        """All that there is to say but the reply, the most pressing first."""
        shown, workspace = self._workspace.shown, self._workspace
        cautions = shown.judgment.cautions if shown.judgment else []
        if shown.document.dataset.drawn:  # both axes are in the same units, by the user's own hand
            cautions = []
        standing = [Notice(shown.problem, Tone.PROBLEM, self._remedies())] if shown.problem else []
        if shown.layout and shown.layout.excuse:
            standing.append(Notice(shown.layout.excuse, Tone.CAUTION))
        for caution in cautions:
            standing.append(_notice(workspace, caution, Tone.CAUTION))
        if shown.features and (note := estimates_note(shown.features, shown.document.method)):
            standing.append(_notice(workspace, note, Tone.NEWS))
        lasting = [notice for notice in reversed(self._told) if notice.lasting]
        open_ones = [notice for notice in standing if _gist(notice) not in self._closed]
        pressing = [notice for notice in open_ones if notice.tone is Tone.PROBLEM]
        minor = [notice for notice in self._told if notice.minor]
        faults = [notice for notice in open_ones if notice.tone is not Tone.NEWS]
        return list(dict.fromkeys([*pressing, *lasting, *faults, *minor, *open_ones]))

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
        if QApplication.mouseButtons() is not Qt.MouseButton.NoButton:
            self._later.start()  # a notice must not come between the hand and its point
            return
        shown, queue, last = self._workspace.shown, self._queue(), self.standing.notice
        said = {notice.message for notice in queue}
        self.reply.present(
            [own for own in self._told if _is_reply(own) and own.message not in said]
        )
        pending = not shown.settled or (shown.judgment is None and shown.features is not None)
        if not queue and pending and last is not None and _is_about_the_data(last):
            self.standing.setEnabled(False)  # it is likely to come back, and must not flicker
        else:
            self.standing.present(queue)
        self.setVisible(any(line.notice for line in self.lines))


def _is_reply(notice: Notice) -> bool:
    return not (notice.lasting or notice.minor)


def _is_about_the_data(notice: Notice) -> bool:
    return notice.tone is Tone.CAUTION or (notice.tone is Tone.NEWS and _is_reply(notice))


def _notice(workspace: Workspace, caution: Caution, tone: Tone) -> Notice:
    offers = tuple(Offer(mend.label, partial(_mend, workspace, mend)) for mend in caution.mends)
    return Notice(caution.message, tone, offers)


def _set(workspace: Workspace, settings: Settings, label: str) -> None:
    cursor, changes, document = workspace.cursor, dict(settings), workspace.document
    document = document.with_algorithm(changes.pop("algorithm", document.algorithm))
    workspace.apply(document.with_settings_if_taken(**changes), label)
    workspace.seek(cursor)


def _mend(workspace: Workspace, mend: Mend) -> None:
    document = workspace.document.keeping_extremes(mend.keep) if mend.keep else workspace.document
    document = document.with_preparation(**mend.changes)
    workspace.apply(document.with_settings_if_taken(**mend.settings), mend.label)


def _gist(notice: Notice) -> str:
    """A caution that was closed stays closed, though its figures move."""
    if notice.tone is Tone.PROBLEM:
        return notice.message
    return "".join(letter for letter in notice.message if not letter.isdigit())
