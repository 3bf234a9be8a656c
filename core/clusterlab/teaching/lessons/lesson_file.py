"""Lesson file -> Lesson. Nothing in the file is run, and a refusal names the step at fault."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal, why_unread
from clusterlab.tables.formats.decoding import open_text
from clusterlab.tables.import_options import Ambiguous
from clusterlab.teaching.lessons.checks import CHECK_KEYS, read_check
from clusterlab.teaching.lessons.file_formats import FIRST_FORMAT, checked_format
from clusterlab.teaching.lessons.lesson import CHARTS, TABS, TOOLS, Lesson, Show, Step, step_name
from clusterlab.teaching.lessons.questions import QUESTION_KEYS, read_question
from clusterlab.teaching.lessons.requirements import Requirement
from clusterlab.teaching.lessons.step_setup import SETUP_KEYS, Setup, read_setup
from clusterlab.teaching.lessons.toml_fields import Fields, blaming

MOST_BYTES = 2 * 2**20
_LESSON_KEYS = ("format", "title", "about", "minutes", "step")
_STEP_KEYS = ("title", "text", "hint", "takeaway", "setup", "show", "check", "question")
_SHOW_KEYS = ("tab", "chart", "tool", "regions", "row_names", "select")
_STEP_HEADING = re.compile(r"\s*\[\[\s*step\s*\]\]")


def read_lesson(path: Path) -> Lesson:
    with blaming(path.name):
        return parse_lesson(_text_of(path), path.absolute().parent)


def parse_lesson(source: str, folder: Path) -> Lesson:
    """`folder` holds the tables that it names. They are not read yet."""
    table = _toml(source)
    file_format = checked_format(table.get("format", FIRST_FORMAT))
    fields = Fields(table, _LESSON_KEYS)
    title = fields.line("title", required=True)
    steps: list[Step] = []
    for index, values in enumerate(fields.list_of("step", dict, "steps, each under [[step]]")):
        with blaming(step_name(index, " ".join(str(values.get("title", "")).split()))):
            earlier = steps[-1].requirement if steps else Requirement.of(Setup(format=file_format))
            step = _read_step(Fields(values, _STEP_KEYS), earlier, title, folder)
            if any(step.title == other.title for other in steps):
                raise Refusal("an earlier step has this title. Give each its own.")
            steps.append(_with_a_chart(step, steps) if file_format == FIRST_FORMAT else step)
    if not steps:
        raise Refusal("there are no steps. Begin each with a line that says [[step]].")
    return Lesson(
        title=title,
        about=fields.line("about"),
        minutes=fields.whole("minutes"),
        steps=tuple(steps),
        source=source,
        folder=folder,
        format=file_format,
    )


def _with_a_chart(step: Step, earlier: list[Step]) -> Step:
    """Format 1 always had one on show: the last that was named, since the data changed."""
    goes_on = earlier and earlier[-1].setup.data == step.setup.data
    chart = step.show.chart or (earlier[-1].show.chart if goes_on else CHARTS[0])
    return replace(step, show=replace(step.show, chart=chart))


def _read_step(fields: Fields, so_far: Requirement, lesson_title: str, folder: Path) -> Step:
    earlier, changes = so_far.setup, fields.part("setup", SETUP_KEYS)
    setup = read_setup(changes, earlier, lesson_title, folder) if changes else earlier
    task, question = fields.part("check", CHECK_KEYS), fields.part("question", QUESTION_KEYS)
    check = read_check(task, setup) if task else None
    show = fields.part("show", _SHOW_KEYS)
    charts = [*CHARTS, *(a.radius_chart.title for a in ALGORITHMS.values() if a.radius_chart)]
    return Step(
        title=fields.line("title", required=True),
        text=fields.markdown("text", required=not question),
        hint=fields.markdown("hint"),
        takeaway=fields.markdown("takeaway"),
        setup=setup,
        show=Show(
            TABS[show.choice("tab", TABS) or "Plot"],
            show.choice("chart", charts),
            show.choice("tool", TOOLS) or "Pan",  # a stray click must not add a point
            show.switch("regions"),
            show.switch("row_names"),
            show.list_of("select", int, "a list of row numbers"),
        ),
        check=check,
        question=read_question(question) if question else None,
        requirement=(Requirement.of(setup) if changes else so_far).then(check),
    )


def _text_of(path: Path) -> str:
    try:
        if not path.is_file():
            raise Refusal("there is no such lesson file.")
        if path.stat().st_size > MOST_BYTES:
            raise Refusal("it is too large for a lesson. Keep a long table in a file beside it.")
        with open_text(path, None) as file:
            return file.read().removeprefix("\ufeff")
    except OSError as error:
        raise Refusal(f"it cannot be opened: {why_unread(error)}") from error
    except Ambiguous as error:
        raise Refusal("it is not plain text. Save it as UTF-8.") from error


def _toml(source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source)
    except RecursionError as error:
        raise Refusal("its brackets are nested too deeply.") from error
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        before = source.split("\n")[: int(line[1]) if line else None]
        begun = sum(bool(_STEP_HEADING.match(text)) for text in before)
        place = f"{step_name(begun - 1)}: " if begun else ""
        # Quoted with repr, which shows up a no-break space.
        quoted = f" The line is {before[-1].strip()!r:.80}" if line else ""
        raise Refusal(f"{place}this is not valid TOML. {error}.{quoted}") from error
