"""What students handed in. Only a project's answers are read, never its table or its result."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing
from clusterlab.document.project import SUFFIX
from clusterlab.document.storage.archive import ArchiveReader
from clusterlab.document.storage.project_file import FORMAT, VERSION, opening
from clusterlab.teaching.lessons.coursework import Coursework, Work, read_coursework
from clusterlab.teaching.lessons.grading.accounts import Account, accounts_of
from clusterlab.teaching.lessons.lesson import Lesson

_LONGEST_NAME = 200
"""The most that the window takes."""
_WITHOUT_STATES = 1
"""The project format of the ClusterLab that saved only ticks."""


@dataclass(frozen=True, eq=False)
class Submission:
    path: Path
    file: str
    """Its path within the folder."""
    account: Account | None = None
    student: str = ""
    work: tuple[Work, ...] = ()
    """One for each step; empty if there is nothing to grade."""
    segment_names: str = ""
    predates_states: bool = False
    problems: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.student} ({self.file})" if self.student else self.file


@dataclass(frozen=True)
class _Name:
    text: str = ""


def find_submissions(folder: Path) -> list[Submission]:
    """Not read yet. Subfolders count, since course websites give each student one."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    paths = sorted(
        path
        for path in folder.rglob("*")
        # A zip made on a Mac has a ._ twin of every file.
        if path.suffix.lower() == SUFFIX
        and not path.name.startswith("._")
        # One whose path is too long for Windows seems not to exist. It must not go unmentioned.
        and (path.is_file() or not path.exists())
    )
    if not paths:
        raise Refusal(f"There are no {SUFFIX} projects in {folder}. Unpack a zip first.")
    files = [_encodable(path.relative_to(folder).as_posix()) for path in paths]
    return list(map(Submission, paths, files, accounts_of(files)))


def read_submission(lesson: Lesson, found: Submission) -> Submission:
    try:
        coursework, is_old, names = _contents(found.path)
    except Refusal as refusal:
        return replace(found, problems=(_encodable(str(refusal)),))
    except MemoryError:
        return replace(found, problems=("It is too large to open.",))
    signed = replace(found, student=coursework.student[:_LONGEST_NAME].strip())
    if lesson.title not in coursework.work:
        titles = [title[:_LONGEST_NAME] for title in coursework.work]
        others = f", only to {listing(titles, 3)}" if titles else ""
        return replace(signed, problems=(f"It has no answers to this lesson{others}.",))
    problems = [] if signed.student else ["It has no name in it."]
    if strays := coursework.work[lesson.title].keys() - {step.title for step in lesson.steps}:
        problems.append(f"It answers {count(len(strays), 'step')} that this lesson does not have.")
    work = tuple(coursework.filed_under(lesson, step) for step in lesson.steps)
    is_left_here = coursework.bookmark is not None and lesson.title in coursework.bookmark.source
    return replace(
        signed,
        work=work,
        segment_names=_segment_names(lesson, work) or (names if is_left_here else ""),
        predates_states=is_old,
        problems=tuple(problems),
    )


def _contents(path: Path) -> tuple[Coursework, bool, str]:
    """The answers; whether the file is older than states; and if so, its clusters' names."""
    with opening(path), path.open("rb") as file:
        record: dict[str, Any] = ArchiveReader(file).record()
        if record["format"] != FORMAT:
            raise ValueError("not a project")
        if record["version"] > VERSION:
            raise Refusal("It was saved by a newer ClusterLab. Update ClusterLab to grade it.")
        is_old = record["version"] == _WITHOUT_STATES
        names = msgspec.convert(record["names"], list[_Name]) if is_old else []
        texts = ", ".join(name.text for name in names if name.text)
        return read_coursework(record["coursework"]), is_old, _encodable(texts)


def _segment_names(lesson: Lesson, work: tuple[Work, ...]) -> str:
    """The last that were given on each of the lesson's tables."""
    steps = zip(lesson.steps, work, strict=True)
    last = {repr(step.setup.data): ", ".join(own.names) for step, own in steps if own.names}
    return "; ".join(last.values())


def _encodable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()
