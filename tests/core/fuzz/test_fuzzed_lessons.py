"""Lesson files, and what students hand in."""

import base64
import json
import shutil
import tomllib

import tomlkit
from everyday_files import LESSON
from fuzzing import ODD_VALUES, fuzz
from zip_files import members_of, zipped

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.tables.write.table_writer import write_frame
from clusterlab.teaching.authoring.draft_file import draft_of
from clusterlab.teaching.authoring.draft_lessons import lesson_of
from clusterlab.teaching.authoring.solving.lesson_check import try_lesson
from clusterlab.teaching.lessons.checks import CHECK_KEYS
from clusterlab.teaching.lessons.computed_answers import ANSWER_SOURCES
from clusterlab.teaching.lessons.grading.class_grades import grade_folder
from clusterlab.teaching.lessons.grading.grade_sheet import grade_sheet
from clusterlab.teaching.lessons.grading.gradebook import write_gradebook
from clusterlab.teaching.lessons.lesson_file import parse_lesson, read_lesson
from clusterlab.teaching.lessons.library import built_in
from clusterlab.teaching.lessons.questions import QUESTION_KEYS
from clusterlab.teaching.lessons.step_setup import SETUP_KEYS

KEYS = {"setup": SETUP_KEYS, "check": CHECK_KEYS, "question": QUESTION_KEYS}
COLUMNS = ["age", "spend", "joined", "buys", "happy", "member id"]
VALUES = [
    *(value for value in ODD_VALUES if value is not None),
    *[*ALGORITHMS, *COLUMNS, COLUMNS, ["age"], [0, 1], [[1, 2]], "gower", "robust", "x,y\n1,2"],
    *[{"min": 2}, {"max": 0.5}, {"k": 2}, {"age": 2}, {"metric": "cosine"}, {"size": 30}],
]


def short_lesson(example):
    """Ours with a computed answer and another key, or the first steps of a built-in one."""
    if example.chance(0.3):
        lesson = tomllib.loads(example.choice(built_in()[:-2]).source)
        return example.mutated(lesson | {"step": lesson["step"][:2]}, VALUES)
    lesson = tomllib.loads(LESSON)
    source = example.choice([*ANSWER_SOURCES])
    step = lesson["step"][-1]
    step["setup"] |= {
        "algorithm": example.choice([*ALGORITHMS]),
        "per_student": example.chance(0.5),
    }
    step["question"] |= {"answer_from": source}
    if ANSWER_SOURCES[source].needs_column:
        step["question"]["column"] = example.choice(COLUMNS)
    lesson["step"] = [step]
    if example.chance(0.5):
        return example.mutated(lesson, VALUES)
    part = example.choice([*KEYS])
    step[part][example.choice([*KEYS[part]])] = example.choice(VALUES)
    return lesson


def test_a_changed_lesson_can_be_checked_and_edited_or_is_refused(files):
    def check(example):
        tree = short_lesson(example)
        text = example.note(tomlkit.dumps(tree) if isinstance(tree, dict) else str(tree))
        with example.may_be_refused():
            lesson = parse_lesson(text, files)
            try_lesson(lesson, "Ann")
        if not example.refused:
            again = lesson_of(draft_of(lesson))
            assert [own.question for own in again.steps] == [own.question for own in lesson.steps]

    fuzz(check, 40)


def test_a_changed_submission_never_stops_the_grading(files, tmp_path, mutated_archive):
    lesson = read_lesson(files / "lesson.toml")
    folder = shutil.copytree(files / "handed in", tmp_path / "in")
    members = members_of((folder / "Bo.clusterlab").read_bytes())

    def with_changed_state(example, record):
        task, question = record["coursework"]["work"][lesson.title].values()
        owner, key = example.choice([(task, "met_state"), (question["answer_states"], "0")])
        state = mutated_archive(example, base64.b64decode(owner[key]))
        owner[key] = base64.b64encode(state).decode()
        return record

    def check(example):
        record = json.loads(members["project.json"])
        if example.chance(0.6):
            record = with_changed_state(example, record)
        else:
            part = {name: record[name] for name in ("format", "version", "coursework")}
            record = example.mutated(part, [*ODD_VALUES, "\ud800"])
        changed = zipped(members | {"project.json": json.dumps(record)})
        (folder / "Bo.clusterlab").write_bytes(changed)
        grades = grade_folder(lesson, folder)
        ann, bo = grades.files
        assert ann.score == 2
        assert bo.problems or 0 <= bo.score <= 2
        write_frame(grade_sheet(grades), tmp_path / example.choice(["all.csv", "all.xlsx"]))
        write_gradebook(grades, tmp_path / "scores.csv")

    fuzz(check, 40)
