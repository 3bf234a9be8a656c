"""Opening a lesson as a draft, and saving a draft with the tables that it needs."""

import tomllib
from dataclasses import replace
from pathlib import Path

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.base.parameters import without
from clusterlab.base.safe_writes import atomic_write, require_writable
from clusterlab.teaching.authoring.draft import Draft, DraftStep, Values, merged, plain
from clusterlab.teaching.authoring.draft_lessons import lesson_of
from clusterlab.teaching.authoring.draft_text import NEVER_CARRIED, lesson_text
from clusterlab.teaching.authoring.frame_conversion import convert_frames
from clusterlab.teaching.authoring.table_folder import copy_into
from clusterlab.teaching.lessons.file_formats import FIRST_FORMAT
from clusterlab.teaching.lessons.lesson import Lesson, Step


def draft_of(lesson: Lesson) -> Draft:
    values = tomllib.loads(lesson.source)
    if lesson.format == FIRST_FORMAT:
        convert_frames(values["step"], lesson)
    draft, steps = Draft(without(values, "step", "format")), list[DraftStep]()
    setup: Values = {"blank": True}
    for own, step in zip(values["step"], lesson.steps, strict=True):
        if changes := own.get("setup"):
            setup = _in_full(changes, setup, step)
        if step.show.chart:  # format 1 did not have to name it
            own["show"] = {**own.get("show", {}), "chart": step.show.chart}
        if step.check is not None and step.check.algorithm:
            own["check"] = {"algorithm": step.check.algorithm, **own["check"]}
        steps.append(DraftStep(without(own, "setup"), setup, bool(steps) and not changes))
    draft = replace(draft, steps=tuple(steps))
    return _with_tables_copied(draft, lesson.folder, draft.folder.path)


def has_comments(lesson: Lesson) -> bool:
    """A draft does not keep them."""
    return lesson.source.count("#") > repr(tomllib.loads(lesson.source)).count("#")


def save_draft(draft: Draft, path: Path) -> Draft:
    """As it was written: a table has another name if its own was taken in that folder."""
    lesson_of(draft)  # what cannot be read back is not written
    require_writable(path)
    placed = _with_tables_copied(draft, draft.folder.path, path.parent)
    with atomic_write(path) as file:
        file.write(lesson_text(placed).encode())
    return placed


def _in_full(changes: Values, earlier: Values, step: Step) -> Values:
    is_afresh = any(changes.get(key) for key in ("sample", "table", "rows", "blank"))
    kept = {} if is_afresh else without(earlier, *NEVER_CARRIED)
    setup = step.setup
    changes = changes if changes.get("blank", True) else without(changes, "blank")
    algorithm = "" if setup.algorithm == DEFAULT else setup.algorithm
    return merged(kept, {**changes, "algorithm": algorithm, "settings": plain(setup.settings)})


def _with_tables_copied(draft: Draft, source: Path, target: Path) -> Draft:
    """A table that is missing keeps its name, and the proof says that it is missing."""
    present = (name for name in draft.tables if (source / name).is_file())
    names = {name: copy_into(target, source / name) for name in present}
    steps = (
        replace(step, setup={**step.setup, "table": names[name]})
        if (name := step.setup.get("table", "")) in names
        else step
        for step in draft.steps
    )
    return replace(draft, steps=tuple(steps))
