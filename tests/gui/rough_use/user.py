"""A user who tries whatever is on screen, the least tried first."""

import random
import time
from collections import Counter

from driver import wait_until
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu, QWidget
from rough_use import invariants
from rough_use.controls import Controls

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.samples import SAMPLES

COMMON_COMMANDS = ["step", "back", "play", "run", "run", "restart", "stop", "undo", "redo"]
SIZES = [(1366, 738), (1024, 610), (910, 490)]
PATIENCE_SECONDS = 20
"""Then the user presses Stop."""
MOST_VALUES = 100_000
"""A larger table is soon put away, since every move would be slow."""


def _way_of(move):
    """The menu bar has most of the moves, and a right click has a whole menu behind its one."""
    return next((way for way in ("QMenuBar", "right_click") if way in move.name), None)


class RoughUser:
    def __init__(self, launch, folder, seed, haste, interest):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.controls = Controls(self.random, lambda: self.app.document.dataset.source.names)
        self.haste, self.tried, self.log = haste, Counter(), []
        self.interest = interest
        """The class name of a widget that gets many of the moves while it is on screen."""
        self.take(launch())

    def take(self, app):
        self.app, self.window, self.workspace = app, app.window, app.workspace
        app.settle = QApplication.processEvents  # it does not wait

    def start_anew(self):
        self.log.append("close")
        self.take(self.launch(closing=self.window))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # with its open dialogs

    def follow(self, names):
        """Each is a file, a command, a sample or the words on a control."""
        for name in names:
            self.log.append(name)
            if self.app.dialog(QFileDialog):
                self.app.choose_file(self.folder / name)
            elif (self.folder / name).exists():
                self.window.opener.open(self.folder / name)
            elif name in self.window.commands.commands:
                self.window.commands[name].trigger()
            elif name in SAMPLES:
                self.window.opener.sample(name, {"size": 120})
            else:
                moves = self.controls.moves(QApplication.activePopupWidget() or self.window)
                next(own for own in moves if name in own.name).make()
            for _ in range(2):
                wait_until(lambda: not self.workspace.jobs.running)

    def act(self):
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if isinstance(front, QFileDialog):
            self.answer_file_dialog(front)
        elif front is not None:
            self.work_on(front)
        else:
            weights = {
                self.work_on_a_window: 75, self.quick_commands: 12, self.use_canvas: 6,
                self.undo_and_redo: 2, self.save_and_reopen: 2, self.resize: 1,
            }  # fmt: skip
            errand = self.random.choices(list(weights), list(weights.values()))[0]
            self.log.append(errand.__name__)
            errand()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        dataset = self.app.document.dataset
        if not self.window.isVisible() or dataset.rows * len(dataset.source.columns) > MOST_VALUES:
            self.start_anew()
        invariants.parts_belong_together(self.app)
        if self.random.random() >= self.haste and self.wait() and self.random.random() < 0.4:
            for holds in invariants.AT_REST:
                holds(self.app)

    def wait(self):
        """True if all work has ended by itself."""
        jobs, deadline = self.workspace.jobs, time.monotonic() + PATIENCE_SECONDS
        while QApplication.processEvents() or jobs.running:
            if time.monotonic() > deadline:
                self.log.append("stop")
                self.window.commands["stop"].trigger()
                return False
            time.sleep(0.001)
        return True

    def of_interest(self):
        widgets = self.window.findChildren(QWidget)
        return [own for own in widgets if type(own).__name__ == self.interest and own.isVisible()]

    def work_on_a_window(self):
        dialogs = [own for own in self.window.findChildren(QDialog) if own.isVisible()]
        parts = self.random.choice([dialogs or self.of_interest()] * 2 + [self.of_interest(), []])
        self.work_on(self.random.choice(parts or [self.window]))

    def work_on(self, part):
        """What would end a visit, such as Cancel or another file, is thus done late and seldom."""
        moves = list(self.controls.moves(part))
        may_close = part.isWindow() and part is not self.window
        if may_close and (not moves or self.random.random() < 0.04):
            self.log.append(f"close {type(part).__name__}")
            part.close()
            return
        moves = moves or list(self.controls.moves(self.window))
        way = self.random.choice(["QMenuBar", "right_click", None, None])
        moves = [own for own in moves if _way_of(own) == way] or moves
        weights = [(1 + self.tried[move.name]) ** -2 for move in moves]
        move = self.random.choices(moves, weights)[0]
        self.tried[move.name] += 1
        self.log.append(move.name)
        move.make()
        if isinstance(menu := QApplication.activePopupWidget(), QMenu) and menu is not part:
            self.work_on(menu)

    def answer_file_dialog(self, dialog):
        """Always within the folder, and mostly with a file of a kind that it asks for."""
        pick, kinds = self.random.choice, dialog.nameFilters()
        if dialog.fileMode() is QFileDialog.FileMode.Directory:
            path = pick([self.folder / "handed in", self.folder])
        elif dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave:
            suffix = pick(kinds).rpartition("*")[2].rstrip(")")
            path = self.folder / pick([f"saved{suffix}"] * 6 + ["saved.odd"])
        else:
            files = sorted(own for own in self.folder.iterdir() if own.is_file())
            fitting = [own for own in files if f"*{own.suffix}" in kinds[0]]
            source = self.app.document.dataset.source.source
            alike = [own for own in fitting if source and own.stem.startswith(source.stem)]
            path = pick(pick([files, fitting, alike, alike]) or fitting or files)
        self.log.append(f"{dialog.windowTitle()}: {path.name}")
        if self.random.random() < 0.9:
            self.app.choose_file(path)
        else:
            dialog.reject()

    def quick_commands(self):
        """No answer can arrive between them, so each meets the work of the one before."""
        names = self.random.choice([COMMON_COMMANDS] * 3 + [[*COMMON_COMMANDS, *ALGORITHMS]])
        for name in self.random.choices(names, k=self.random.randint(1, 4)):
            self.log.append(name)
            self.window.commands[name].trigger()

    def use_canvas(self):
        """Often on a point, which a spot at random seldom is."""
        canvas, layout = self.app.canvas, self.app.shown.layout
        if canvas.isVisible():
            low, high = canvas.mapping.box
            path = [low + (high - low) * [self.random.random() for _ in "xy"] for _ in range(4)]
            if layout and self.random.random() < 0.5:
                spot = self.random.choice(layout.xy)
                path[0] = spot if ((spot > low) & (spot < high)).all() else path[0]
            self.app.drag(path[: self.random.choice([1, 1, 4])])

    def undo_and_redo(self):
        invariants.undo_takes_back(self.app)

    def save_and_reopen(self):
        path = self.folder / "kept.clusterlab"
        invariants.a_saved_project_is_the_same(self.app, path)
        if self.random.random() < 0.3:
            self.window.opener.open(path)

    def resize(self):
        self.window.resize(*self.random.choice(SIZES))
