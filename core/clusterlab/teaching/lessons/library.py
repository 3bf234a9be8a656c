"""The lessons that come with ClusterLab."""

from functools import cache
from importlib import resources
from pathlib import Path

from clusterlab.base.errors import Refusal
from clusterlab.teaching.lessons import SUFFIX
from clusterlab.teaching.lessons.lesson import Lesson
from clusterlab.teaching.lessons.lesson_file import parse_lesson, read_lesson

FOLDER = Path(str(resources.files("clusterlab_resources") / "lessons"))


@cache
def built_in() -> tuple[Lesson, ...]:
    """In teaching order. Users count them from 1."""
    paths = sorted(FOLDER.glob(f"*{SUFFIX}"))
    return tuple(parse_lesson(path.read_text("utf-8"), FOLDER) for path in paths)


def find_lesson(name: str) -> Lesson:
    """By the number of a built-in lesson, or by the path of a file."""
    if not name.isdecimal():
        return read_lesson(Path(name))
    if not 1 <= int(name) <= len(built_in()):
        raise Refusal(f"There is no lesson {name}. They go from 1 to {len(built_in())}.")
    return built_in()[int(name) - 1]


def lesson_after(lesson: Lesson) -> Lesson | None:
    titles = [each.title for each in built_in()]
    return built_in()[titles.index(lesson.title) + 1] if lesson.title in titles[:-1] else None
