"""Learn > Grade a folder."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QTabWidget

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import same_file
from clusterlab.tables.write.table_writer import write_frame
from clusterlab.teaching.lessons.grading.class_grades import ClassGrades, grade_folder
from clusterlab.teaching.lessons.grading.grade_sheet import grade_sheet
from clusterlab.teaching.lessons.grading.gradebook import write_gradebook
from clusterlab.teaching.lessons.grading.marks import Graded
from clusterlab.teaching.lessons.library import find_lesson
from clusterlab_gui.classroom.grading import grade_tables
from clusterlab_gui.classroom.grading.grade_tables import DetailedTable
from clusterlab_gui.classroom.grading.source_bar import SourceBar
from clusterlab_gui.dialogs.prompts import offer_ways_on
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.destination import Destination
from clusterlab_gui.state.jobs import STOPPED, Job, Jobs
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.widgets.controls import button, label, named
from clusterlab_gui.widgets.layouts import column, em, holder, row
from clusterlab_gui.widgets.side_window import SideWindow

_TICK_MS, _PARTS = 100, 1000
_SHARE_OF_WINDOW = 0.9
_ABOUT_SCORES = (
    "A gradebook gets the score, which counts an answer that was right at any try. "
    "To go by Right first time, or to mark written answers, export the full sheet."
)
_TO_BEGIN = "Choose the lesson and the folder, and each project gets a line here."


class GradingWindow(SideWindow):
    """It grades as soon as it has both a lesson and a folder, and keeps the grades when closed."""

    def __init__(self, host: Host) -> None:
        super().__init__(host.window())
        self.setWindowTitle("Grade a folder")
        self._host, self._jobs = host, host.workspace.jobs
        self.grades: ClassGrades | None = None
        self._files: list[Graded] = []
        self._job: Job | None = None
        self.source = SourceBar()
        self.source.changed.connect(self.grade)
        self.message = label(wrap=True)
        self.message.setMinimumWidth(em(self, 10))  # a long path must not widen the window
        self.progress = named(QProgressBar(textVisible=False, maximum=_PARTS), "Progress")
        self.progress.setFixedSize(em(self, 8), em(self, 0.6))
        self.stop = button("Stop", "Stop grading.", self._stop)
        self._working = holder(row(self.progress, self.stop))
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_progress)
        self.students = DetailedTable("Students", _TO_BEGIN)
        self.students.grid.selectionModel().selectionChanged.connect(self._enable)
        self.students.grid.doubleClicked.connect(self._open_chosen)
        self.steps = DetailedTable("Missed steps", "Once a folder is graded, its steps are here.")
        self._lay_out()
        self._enable()
        self.resize(host.window().size() * _SHARE_OF_WINDOW)

    def _lay_out(self) -> None:
        self.tabs = QTabWidget()
        self.tabs.addTab(self.students, "Students")
        self.tabs.addTab(self.steps, "Missed steps")
        self.tabs.currentChanged.connect(self._enable)
        tip = "Read the lesson and the folder anew, as after correcting the key."
        self.again = button("Grade again", tip, self.grade)
        tip = "See the chosen student's project in the main window."
        self.open_file = button("Open the student's file", tip, self._open_chosen)
        tip = "Every mark and answer, for a spreadsheet."
        self.sheet = button("Export the full sheet…", tip, self._export_sheet)
        tip = "One score for each student, as a CSV that Moodle, Canvas or a spreadsheet takes."
        self.gradebook = button("Export for a gradebook…", tip, self._export_gradebook, "primary")
        self.close_button = button("Close", "The grades stay here until you quit.", self.close)
        status = row(self.message, self._working, self.again, grow=self.message)
        buttons = row(self.open_file, None, self.sheet, self.gradebook, self.close_button)
        parts = self.source, status, self.tabs, label(_ABOUT_SCORES, "muted", wrap=True), buttons
        self.setLayout(column(*parts, spacing=8, margin=12, grow=self.tabs))

    def bring_up(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def grade(self) -> None:
        lesson, folder = self.source.lesson, self.source.folder
        if not lesson or folder is None:
            return
        self._jobs.cancel(self)
        self._job = Job("Grading", self._present, self._end)
        self._jobs.submit(self, self._job, lambda: [grade_folder(find_lesson(lesson), folder)])
        self._present(None)
        self._show_progress()
        self._tick.start()

    def _stop(self) -> None:
        self._jobs.cancel(self)
        self._end(STOPPED)

    def _show_progress(self) -> None:
        if self._job is not None:
            self.message.setText(f"{self._job.control.activity or self._job.title:.100}…")
            self.progress.setValue(round(_PARTS * (self._job.control.fraction or 0)))

    def _end(self, refusal: Refusal | None) -> None:
        self._job = None
        self._tick.stop()
        if refusal is not None:
            self._complain(refusal)
        elif self.grades is not None:
            self.message.setText(self.grades.summary)
        self._enable()

    def _complain(self, refusal: Refusal) -> None:
        self.message.setText("Stopped." if refusal is STOPPED else str(refusal))

    def _present(self, grades: ClassGrades | None) -> None:
        self.grades = grades
        if grades is None:
            self.students.put((), ())
            self.steps.put((), ())
        else:
            lesson, steps = grades.lesson, grades.steps
            # Those that need a look come first.
            self._files = files = sorted(grades.files, key=lambda f: (not f.copies, not f.problems))
            self.students.put(
                [grade_tables.student_line(lesson, file) for file in files],
                [grade_tables.student_details(lesson, file) for file in files],
            )
            self.steps.put(
                [grade_tables.step_line(grades, step) for step in steps],
                [grade_tables.step_details(grades, step) for step in steps],
            )
        self._enable()

    def _enable(self) -> None:
        self._working.setVisible(self._job is not None)
        self.again.setVisible(self._job is None)
        self.again.setEnabled(bool(self.source.lesson and self.source.folder))
        self.open_file.setEnabled(self.students.isVisible() and self.students.chosen is not None)
        self.sheet.setEnabled(self.grades is not None)
        self.gradebook.setEnabled(self.grades is not None)

    def _open_chosen(self) -> None:
        """This window steps aside, since it would cover the project."""
        if (chosen := self.students.chosen) is None:
            return
        submission = self._files[chosen].submission
        self.hide()
        self._host.opener.open(submission.path)
        back = Offer("Back to the grades", self.bring_up, "The table is as you left it.")
        notice = Notice(f"Handed in: {submission.title}", offers=(back,), lasting=True)
        self._jobs.after(self._host.opener, partial(self._host.workspace.tell, notice))

    def _export_sheet(self) -> None:
        def write(grades: ClassGrades, path: Path) -> str:
            write_frame(grade_sheet(grades), path)
            return f"Wrote every mark and answer to {path}."

        self._export("grades", {".xlsx": "Excel workbook", ".csv": "CSV"}, write)

    def _export_gradebook(self) -> None:
        self._export("gradebook", {".csv": "CSV"}, write_gradebook)

    def _export(
        self, what: str, kinds: Mapping[str, str], write: Callable[[ClassGrades, Path], str]
    ) -> None:
        grades = self.grades
        assert grades is not None

        def failed(to: Destination, refusal: Refusal) -> None:
            self._complain(refusal)
            offer_ways_on(self, refusal, to)

        def begin(to: Destination) -> None:
            path = to.path
            if any(same_file(path, table) for table in grades.lesson.tables):
                self.message.setText(f"{path.name} is the lesson's table. Export to another name.")
                return
            title, work = f"Exporting {path.name}", partial(write, grades, path)
            self._jobs.run(Jobs.WRITES, title, work, self.message.setText, partial(failed, to))

        stem = f"{grades.lesson.title} {what}"
        self._host.exporter.ask_over(self, f"Export the {what}", stem, kinds, begin)
