"""A draft as a lesson that can be played or tried, and what keeps it from being one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import without
from clusterlab.teaching.authoring.draft import Draft, DraftStep
from clusterlab.teaching.authoring.draft_text import UNTITLED, lesson_text
from clusterlab.teaching.lessons.lesson import Lesson
from clusterlab.teaching.lessons.lesson_file import MOST_BYTES, parse_lesson

_PROSE = ("text", "hint", "takeaway")


@dataclass(frozen=True)
class Omission:
    words: str
    step: int | None = None
    key: str = "title"
    """Where in the step, or else in the lesson, it can be mended."""


def lesson_of(draft: Draft) -> Lesson:
    text = lesson_text(draft)
    if len(text.encode()) > MOST_BYTES:
        raise Refusal("The lesson is too long for one file. Make two lessons of it.")
    return parse_lesson(text, draft.folder.path)


def wordless(draft: Draft, start: int, stop: int) -> Draft:
    """These steps with only what the window and the proof go by, so whole whatever is typed."""
    steps = []
    for index in range(start, stop):
        step = draft.steps[index]
        question = step.part("question")
        is_computed = "answer_from" in question and question.get("column") != ""
        bare = replace(step, values=without(step.values, *_PROSE)).with_values(
            title=f"Step {index - start + 1}",
            text="Text",
            question={**question, "ask": "Question"} if is_computed else None,
        )
        steps.append(bare)
    seeds_data = any(step.setup.get("per_student") for step in steps)
    title = draft.title if seeds_data and draft.title else UNTITLED
    return Draft({"title": title}, tuple(steps), draft.folder)


def omissions(draft: Draft) -> Iterator[Omission]:
    """What the reader would refuse, in the editor's words."""
    if not draft.title:
        yield Omission("Give the lesson a title.")
    if not draft.steps:
        yield Omission("The lesson has no steps yet. Set up the window, and press Add as step.")
    for index, step in enumerate(draft.steps):
        for key, words in _of_step(step, draft.steps[:index]):
            yield Omission(f"Step {index + 1} {words}", index, key)


def _of_step(step: DraftStep, earlier: tuple[DraftStep, ...]) -> Iterator[tuple[str, str]]:
    question = step.part("question")
    if not step.title:
        yield "title", "needs a title."
    elif any(step.title == other.title for other in earlier):
        yield "title", "has the title of an earlier step. Answers are filed by title."
    if not question and not step.values.get("text", "").strip():
        yield "text", "needs a text or a question."
    if question and not question.get("ask", "").strip():
        yield "question", "needs the words of its question."
    if (choices := question.get("choices")) is not None:
        if len(set(choices)) < max(len(choices), 2):
            yield "question", "needs two or more choices, all different."
        elif "answer" not in question:
            yield "question", "does not say which choice is right."
    if question.get("column") == "":
        yield "question", "does not say which column its question is about."
    texts = {key: step.values.get(key, "") for key in _PROSE} | {
        "question": question.get("ask", "")
    }
    for key, text in texts.items():
        if "![" in text:
            yield key, 'has a picture in its words, and a lesson loads none. Take out the "![".'
