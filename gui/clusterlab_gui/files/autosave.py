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
from typing import Protocol

from PySide6.QtCore import QLockFile, QObject, QTimer

from clusterlab.base.errors import Refusal
from clusterlab.base.scratch import sweep
from clusterlab_gui.files.saver import Then
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.preferences import state_folder
from clusterlab_gui.state.workspace import Workspace

AUTOSAVE_MS = 3000
_CELLS_A_MILLISECOND = 400
"""A large table is saved less often."""
_MORE = "An earlier crash left more work"


class WorkAtRisk(Protocol):
    """What an autosave keeps: the project, or a lesson that is being written."""

    name: str
    suffix: str

    @property
    def modified(self) -> bool: ...

    def cells(self) -> int:
        """About how many there are to write."""

    def writer(self, path: Path) -> Callable[[], object]:
        """Writes the work as it stands now, on any thread."""

    def recover(self, path: Path, then: Then) -> None:
        """`then` follows only if the user has the work back."""


class Autosave(QObject):
    def __init__(self, workspace: Workspace, work: WorkAtRisk) -> None:
        super().__init__(workspace)
        self._workspace, self._work = workspace, work
        self._folder = state_folder() / "autosave"
        self.path = self._folder / f"{secrets.token_hex(8)}{work.suffix}"
        self._locks: dict[Path, QLockFile] = {}
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)

    def write(self) -> None:
        path = self.path
        if not self._work.modified:
            if path in self._locks:
                self._in_turn(partial(_remove, path))
            return
        with suppress(OSError):  # the write below says what is wrong
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._claim(path)
        self._in_turn(self._work.writer(path))

    def offer(self, words: str = "ClusterLab ended abruptly, but kept your {}") -> None:
        """The newest file that a crashed window left, if there is one."""
        sweep(self._folder)
        with suppress(OSError):
            left = self._folder.glob(f"*{self._work.suffix}")
            for path in sorted(left, key=_saved_at, reverse=True):
                if path not in self._locks and self._claim(path):
                    when = datetime.fromtimestamp(_saved_at(path))
                    message = f"{words.format(self._work.name)}, as of {when:%B %d, %H:%M}."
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

    def schedule(self) -> None:
        if not self._work.modified:
            self._timer.start(0)
        elif not self._timer.isActive():
            later = min(self._work.cells() // _CELLS_A_MILLISECOND, 300_000)
            self._timer.start(AUTOSAVE_MS + later)

    def _recover(self, path: Path) -> None:
        def adopt() -> None:
            # The recovered file becomes this window's autosave, so there is never a time with none.
            earlier, self.path = self.path, path
            self._in_turn(partial(_remove, earlier))
            self.offer(_MORE)

        self._work.recover(path, adopt)

    def _discard(self, path: Path) -> None:
        _remove(path)
        self.offer(_MORE)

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
            message = f"Autosave is not working, so save your work yourself. {refusal}"
            self._workspace.tell(Notice(message, Tone.CAUTION, lasting=True))


def _saved_at(path: Path) -> float:
    return path.stat().st_mtime


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
