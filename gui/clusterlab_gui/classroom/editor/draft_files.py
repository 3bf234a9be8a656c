"""Opening and saving a draft, and never dropping one unasked."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from clusterlab.base.wording import count, listing
from clusterlab.teaching.authoring.draft import Draft
from clusterlab.teaching.authoring.draft_file import draft_of, has_comments, save_draft
from clusterlab.teaching.authoring.draft_lessons import omissions
from clusterlab.teaching.lessons import SUFFIX
from clusterlab.teaching.lessons.lesson import Lesson, step_name
from clusterlab.teaching.lessons.lesson_file import MOST_BYTES, read_lesson
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.live_verdicts import LiveVerdicts
from clusterlab_gui.dialogs.prompts import ask_to_open, ask_to_save, choose
from clusterlab_gui.files.saver import Then
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone

_HANDING_OUT = "Students open this file. Its answers can be read in any text editor."
_COMMENTS = "This lesson's file has comments, which the editor does not keep."


class DraftFiles(QObject):
    changed = Signal()
    lacking = Signal(object)
    """An `Omission` that keeps the draft from being saved or played."""

    def __init__(self, host: Host, session: DraftSession, verdicts: LiveVerdicts) -> None:
        super().__init__(session)
        self._host, self._session, self._verdicts = host, session, verdicts
        self.path: Path | None = None
        self._kept, self._on_disk = session.draft, b""
        self._waiting: Then | None = None
        """What follows a save, once the verdicts are in."""
        verdicts.changed.connect(self._follow_verdicts)

    @property
    def modified(self) -> bool:
        return self._session.draft != self._kept

    def is_whole(self) -> bool:
        if (omission := next(omissions(self._session.draft), None)) is not None:
            self.lacking.emit(omission)
        return omission is None

    def after_asking(self, then: Then) -> None:
        if not self.modified:
            then()
            return
        title = self._session.draft.title
        lesson = f'The lesson "{title}"' if title else "The lesson that you are writing"
        answers: dict[str, Then] = {"Save": partial(self.save, then), "Discard": then}
        choose(self._host.window(), f"{lesson} has changes that are not saved.", answers)

    # Opening

    def begin(self, draft: Draft, path: Path | None = None, on_disk: bytes = b"") -> None:
        self.path, self._kept, self._on_disk, self._waiting = path, draft, on_disk, None
        self._session.begin(draft)

    def new(self) -> None:
        self.after_asking(lambda: self.begin(Draft()))

    def recover(self, draft: Draft, then: Then) -> None:
        def begin_unsaved() -> None:
            self.begin(draft)
            self._kept = Draft()
            self.changed.emit()
            then()

        self.after_asking(begin_unsaved)

    def ask(self) -> None:
        ask_to_open(self._host.window(), "Edit a lesson", [SUFFIX], self.open)

    def open(self, path: Path) -> None:
        self._open(partial(read_lesson, path), path)

    def adapt(self, built_in: Lesson) -> None:
        self._open(lambda: built_in, None)

    def _open(self, read: Callable[[], Lesson], path: Path | None) -> None:
        def work() -> Then:
            on_disk, lesson = _contents(path), read()
            if path is not None and has_comments(lesson):
                return partial(self._begin_copy, draft_of(lesson))
            return partial(self.begin, draft_of(lesson), path, on_disk)

        self._host.workspace.run_task("Opening the lesson", work, self.after_asking, "lesson")

    def _begin_copy(self, draft: Draft) -> None:
        choose(self._host.window(), _COMMENTS, {"Edit a copy": partial(self.begin, draft)})

    # Saving

    def save(self, then: Then | None = None) -> None:
        if (path := self.path) is None:
            self.save_as(then)
        elif not self.is_whole():
            return
        elif _contents(path) in (self._on_disk, b""):
            self._write(path, then)
        else:
            answers = {
                "Save under another name…": partial(self.save_as, then),
                "Replace it": partial(self._write, path, then),
            }
            question = f"{path.name} was changed by another program since it was opened."
            choose(self._host.window(), question, answers)

    def save_as(self, then: Then | None = None, instead_of: Path | None = None) -> None:
        def complete(path: Path) -> None:
            whole = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
            if whole != path and whole.exists():
                answers = {"Replace it": partial(self._write, whole, then)}
                choose(self._host.window(), f"{whole.name} exists already.", answers)
            else:
                self._write(whole, then)

        if self.is_whole():
            title, kinds = self._session.draft.title, {SUFFIX: "ClusterLab lesson"}
            ask_to_save(self._host.window(), "Save the lesson", title, kinds, complete, instead_of)

    def _write(self, path: Path, then: Then | None) -> None:
        draft = self._session.draft

        def done(written: tuple[Draft, bytes]) -> None:
            if self._session.draft.folder is not draft.folder:  # another lesson is open by now
                return
            self.path, self._kept, self._on_disk = path, draft, written[1]
            tables = written[0].tables
            news = f"Saved {path.name}."
            news += f" Hand out {listing(tables)} with it." if tables else ""
            self._host.workspace.remarked.emit(news)
            self.changed.emit()
            self._waiting = partial(self._announce, news, then)
            self._verdicts.resume()

        # The other program may have changed the lesson's file, which `save` asks about.
        again = partial(self.save, then) if path == self.path else partial(self._write, path, then)
        to = Destination(path, again, partial(self.save_as, then, path))
        self._host.workspace.write(
            "Saving", to, lambda: (save_draft(draft, path), _contents(path)), done
        )

    def _follow_verdicts(self) -> None:
        are_in = all(self._verdicts.of_steps) or self._verdicts.is_halted
        if self._waiting is not None and (are_in or self._first_fault()):
            waiting, self._waiting = self._waiting, None
            self._host.workspace.jobs.after(Jobs.WRITES, waiting)

    def _announce(self, news: str, then: Then | None) -> None:
        """A fault must be seen before the lesson is put away."""
        workspace = self._host.workspace
        # It asks again if more was changed meanwhile.
        go_on = partial(self.after_asking, then) if then else None
        if fault := self._first_fault():
            message = f"{news} There is a fault in {fault[1]}"
            offer = Offer("Go to the step", partial(self._session.go_to, fault[0]))
            if go_on:
                choose(self._host.window(), message, {"Go on anyway": go_on})
            else:
                workspace.tell(Notice(message, Tone.CAUTION, (offer,)))
            return
        doubts = sum(own is None or bool(own.doubt) for own in self._verdicts.of_steps)
        proof = f"{count(doubts, 'step')} could not be proved." if doubts else "Every step works."
        workspace.tell(Notice(f"{news} {proof} {_HANDING_OUT}"))
        if go_on:
            go_on()

    def _first_fault(self) -> tuple[int, str] | None:
        for index, verdict in enumerate(self._verdicts.of_steps):
            if verdict and verdict.fault:
                name = step_name(index, self._session.draft.steps[index].title)
                return index, f"{name}: {verdict.fault}"
        return None


def _contents(path: Path | None) -> bytes:
    """Empty if it cannot be read. A byte more than a lesson may have is enough to tell."""
    with suppress(OSError):
        if path is not None and path.is_file():
            with path.open("rb") as file:
                return file.read(MOST_BYTES + 1)
    return b""
