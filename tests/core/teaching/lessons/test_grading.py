import csv
import json

import pytest

from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.tables.reading import read_table
from clusterlab.teaching.lessons.coursework import Coursework, Work, read_coursework
from clusterlab.teaching.lessons.lesson_file import read_lesson

LESSON = """title = "Quiz"
[[step]]
title = "Task"
text = "Run."
check.finished = true
[[step]]
title = "Sum"
question = { ask = "2 + 2?", answer = 4 }
[[step]]
title = "Essay"
question.ask = "Why?"
"""


@pytest.fixture
def quiz(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "quiz.toml").write_text(LESSON)
    return tmp_path / "quiz.toml"


def hand_in(quiz, file, student, *works):
    lesson = read_lesson(quiz)
    coursework = Coursework(student).at(lesson, 0)
    for step, work in zip(lesson.steps, works, strict=False):
        coursework = coursework.with_work(lesson, step, work)
    path = quiz.parent / "in" / f"{file}.clusterlab"
    path.parent.mkdir(exist_ok=True)
    save_project(path, Project(Document(), coursework=coursework.record()))
    return coursework


def grade(quiz, capsys, *more):
    assert main(["grade", str(quiz), str(quiz.parent / "in"), "--json", *map(str, more)]) == 0
    return json.loads(capsys.readouterr().out)["students"]


def test_coursework_survives_json(quiz):
    coursework = hand_in(quiz, "a", "A", Work(True), Work(answers=("3", "4")))
    assert read_coursework(json.loads(json.dumps(coursework.record()))) == coursework


def test_each_student_gets_a_row(quiz, capsys):
    hand_in(quiz, "a", "A", Work(True), Work(answers=("3", "4")), Work(answers=("Since.",)))
    hand_in(quiz, "upload/b", "B", Work(), Work(answers=("4",)))
    first, second = grade(quiz, capsys)
    assert first == {
        "student": "A", "file": "a.clusterlab", "score": 2, "out of": 2, "right first time": 1,
        "problem": None, "1. Task: mark": 1, "2. Sum: mark": 1, "2. Sum: answer": "4",
        "3. Essay: answer": "Since.",
    }  # fmt: skip
    assert (second["file"], second["score"]) == ("upload/b.clusterlab", 1)


def test_answers_are_marked_by_the_instructors_lesson_not_the_students_copy(quiz, capsys):
    hand_in(quiz, "a", "A", Work(), Work(True, ("4",)))
    quiz.write_text(LESSON.replace("answer = 4", "answer = 5"))
    assert grade(quiz, capsys)[0]["score"] == 0


def test_what_cannot_be_graded_is_reported_and_the_rest_goes_on(quiz, capsys):
    folder = quiz.parent / "in"
    (folder / "a.clusterlab").write_bytes(b"PK half a file")
    (folder / "._d.clusterlab").write_bytes(b"left by a Mac")
    save_project(folder / "b.clusterlab", Project(Document(), coursework={"work": {"Quiz": [1]}}))
    save_project(folder / "c.clusterlab", Project(Document()))
    hand_in(quiz, "d", "", Work(True))
    rows = grade(quiz, capsys)
    assert [row["score"] for row in rows] == [None, None, None, 1]
    for row, words in zip(rows, ["damaged", "damaged", "no answers", "no name"], strict=True):
        assert words in row["problem"]


def test_a_folder_of_nothing_but_damage_still_gives_a_sheet(quiz, capsys, tmp_path):
    (quiz.parent / "in" / "a.clusterlab").touch()
    assert len(grade(quiz, capsys, "--out", tmp_path / "marks.xlsx")) == 1


def test_students_text_stays_text(quiz, capsys, tmp_path):
    hand_in(quiz, "a", "=1+1", Work(), Work(), Work(answers=('@SUM(A1), "so"\nthere \ud800',)))
    grade(quiz, capsys, "--out", tmp_path / "marks.csv")
    grade(quiz, capsys, "--out", tmp_path / "marks.xlsx")
    with (tmp_path / "marks.csv").open(newline="") as file:
        _, row = csv.reader(file)
    assert (row[0], row[-1]) == ("'=1+1", '\'@SUM(A1), "so"\nthere ?')
    assert read_table(tmp_path / "marks.xlsx")["student"].cells.to_list() == ["=1+1"]


def test_the_printed_table_carries_no_terminal_commands(quiz, capsys):
    hand_in(quiz, "a", "A\x1b[2J", Work(True))
    assert main(["grade", str(quiz), str(quiz.parent / "in")]) == 0
    printed = capsys.readouterr().out
    assert "graded 1 of 1" in printed
    assert "\x1b" not in printed


def test_an_empty_folder_is_refused(quiz, capsys):
    assert main(["grade", str(quiz), str(quiz.parent / "in")]) == 1
    assert "no .clusterlab projects" in capsys.readouterr().err
