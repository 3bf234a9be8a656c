"""Autosave, and the offer to recover after a crash.

Each window saves to a file of its own and holds a lock beside it. A file whose lock can be taken
belongs to a window that is gone.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from clusterlab.base.errors import Refusal
from clusterlab.base.scratch import sweep
from clusterlab.document.project import SUFFIX, Project
from clusterlab_gui.files.saver import ProjectSaver, write_project
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.preferences import state_folder
from clusterlab_gui.state.workspace import Workspace

AUTOSAVE_MS = 3000
_CELLS_A_MILLISECOND = 400
"""A large table is saved less often."""


class Autosave(QObject):
    def __init__(self, workspace: Workspace, saver: ProjectSaver) -> None:
        super().__init__(workspace)
        self._workspace, self._saver = workspace, saver
        self._folder = state_folder() / "autosave"
        self.path = self._folder / f"{secrets.token_hex(8)}{SUFFIX}"
        self._locks: dict[Path, QLockFile] = {}
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        saver.changed.connect(self._schedule)

    def write(self) -> None:
        path = self.path
        if not self._saver.modified:
            if path in self._locks:
                self._in_turn(partial(_remove, path))
            return
        with suppress(OSError):  # the write below says what is wrong
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._claim(path)
        self._in_turn(partial(write_project, path, self._saver.work_at_risk()))

    def offer(self, words: str = "ClusterLab ended abruptly, but kept your work") -> None:
        """The newest file that a crashed window left, if there is one."""
        sweep(self._folder)
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{SUFFIX}"), key=_saved_at, reverse=True):
                if path not in self._locks and self._claim(path):
                    when = datetime.fromtimestamp(_saved_at(path))
                    message = f"{words}, as of {when:%B %d, %H:%M}."
                    offers = (
                        Offer("Recover", partial(self._recover, path)),
                        Offer("Discard", partial(self._discard, path)),
                    )
                    self._workspace.tell(Notice(message, Tone.CAUTION, offers, lasting=True))
                    return

    def close(self) -> None:
        """The user has saved, or has chosen not to."""
        self._timer.stop()
        locks = list(self._locks.values())

        def clean_up(path: Path = self.path) -> None:
            _remove(path)
            for lock in locks:
                lock.unlock()

        self._in_turn(clean_up)

    def _schedule(self) -> None:
        if not self._saver.modified:
            self._timer.start(0)
        elif not self._timer.isActive():
            dataset = self._saver.work_at_risk().document.dataset
            read = dataset.source.as_read  # a grouped log is saved line by line
            cells = (read.rows + dataset.added) * len(read.columns)
            cells += read.picture.size if read.picture else 0
            self._timer.start(AUTOSAVE_MS + min(cells // _CELLS_A_MILLISECOND, 300_000))

    def _recover(self, path: Path) -> None:
        def read() -> Project:
            # the window starts without polars
            from clusterlab.document.storage.project_file import open_project

            return open_project(path)

        def adopt() -> None:
            # The recovered file becomes this window's autosave, so there is never a time with none.
            earlier, self.path = self.path, path
            self._in_turn(partial(_remove, earlier))
            self.offer("An earlier crash left more work")

        ask = partial(self._saver.open, then=adopt, unsaved=True)
        self._workspace.run_task("Recovering", read, ask, "recover")

    def _discard(self, path: Path) -> None:
        _remove(path)
        self.offer("An earlier crash left more work")

    def _claim(self, path: Path) -> bool:
        if path not in self._locks:
            lock = QLockFile(f"{path}.lock")
            lock.setStaleLockTime(0)  # only a dead process gives up its lock, however old
            if not lock.tryLock(0):
                return False
            self._locks[path] = lock
        return True

    def _in_turn(self, work: Callable[[], object]) -> None:
        self._workspace.jobs.run(Jobs.WRITES, "", work, failed=self._warn)

    def _warn(self, refusal: Refusal) -> None:
        if not self._warned:
            self._warned = True
            message = f"Autosave is not working, so save your project yourself. {refusal}"
            self._workspace.tell(Notice(message, Tone.CAUTION, lasting=True))


def _saved_at(path: Path) -> float:
    return path.stat().st_mtime


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
