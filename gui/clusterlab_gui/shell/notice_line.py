"""One line of the notice bar: a message, its offers, and a way to those that wait behind it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.widgets.controls import button, label, restyle, tool_button
from clusterlab_gui.widgets.layouts import Part, column, empty_out, holder, row

_MOST_LETTERS = 600


class TintedBar(QFrame):
    def lay_out(self, words: Part, *controls: Part) -> None:
        self.setLayout(layout := row(words, *controls, grow=words))
        layout.setContentsMargins(9, 4, 4, 4)

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone.name)


class NoticeLine(TintedBar):
    def __init__(
        self,
        close: Callable[[Notice], object],
        accept: Callable[[Notice, Offer], object],
        wording: Callable[[Notice], str],
    ) -> None:
        super().__init__()
        self._accept, self._wording = accept, wording
        self._queue: Sequence[Notice] = ()
        self._place = 0
        self._drawn: Notice | None = None
        self.text = label(wrap=True)
        self.text.setAccessibleName("Notice")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        tip = "Show the next notice. This one stays."
        self.more_button = tool_button("", "Next notice", tip, self._turn)
        self.close_button = tool_button(
            "×", "Close the notice", act=lambda: self.notice and close(self.notice)
        )
        self._beside, self._below = row(), row()
        self._lower = holder(self._below)
        words = column(self.text, self._lower, spacing=3)
        self.lay_out(words, self._beside, self.more_button, self.close_button)
        self.hide()

    @property
    def notice(self) -> Notice | None:
        return self._queue[self._place] if self._queue else None

    def present(self, queue: Sequence[Notice]) -> None:
        """The first of `queue`, or the one that the user turned to while nothing is new."""
        if any(notice not in self._queue for notice in queue):
            self._place = 0
        elif self.notice in queue:
            self._place = queue.index(self.notice)
        elif self._place >= len(queue):
            self._place = 0
        self._queue = queue  # the words may be the same, but its offers are about the present
        self.setEnabled(True)
        self.setVisible(bool(queue))
        self.more_button.setVisible(len(queue) > 1)
        self._draw()

    def _turn(self) -> None:
        self._place = (self._place + 1) % len(self._queue)
        self._draw()

    def _draw(self) -> None:
        self.more_button.setText(f"{self._place + 1} of {len(self._queue)} ▸")
        if (notice := self.notice) is None or notice == self._drawn:
            return
        self._drawn = notice
        self.text.setText(self._wording(notice)[:_MOST_LETTERS])
        self.text.setAccessibleDescription(notice.message)
        self.set_tone(notice.tone)
        empty_out(self._beside)
        empty_out(self._below)
        roomy = sum(len(offer.label) + 4 for offer in notice.offers) <= 40
        for place, offer in enumerate(notice.offers):
            control = button(offer.label, offer.tip or offer.label, partial(self._take, place))
            (self._beside if roomy else self._below).addWidget(control)
            control.show()
        self._below.addStretch()
        self._lower.setVisible(not roomy)

    def _take(self, place: int) -> None:
        if (notice := self.notice) is not None:
            self._accept(notice, notice.offers[place])
