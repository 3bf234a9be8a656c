import base64
import csv
import io
import json
import shutil
import sys
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from clusterlab.base.errors import Stopped
from clusterlab.base.work import Control, checkpoint, controlled_by
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.tables.reading import read_table
from clusterlab.tables.step_forms import Where
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.tables.table import Kind
from clusterlab.teaching.lessons.answering import (
    with_computed_answer,
    with_names,
    with_state,
    with_task_done,
)
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.coursework import Coursework, Work, read_coursework
from clusterlab.teaching.lessons.grading import marks
from clusterlab.teaching.lessons.grading.accounts import accounts_of
from clusterlab.teaching.lessons.grading.replay import Replayer
from clusterlab.teaching.lessons.grading.time_limit import time_limit
from clusterlab.teaching.lessons.lesson_file import read_lesson
from clusterlab.teaching.lessons.snapshots import pack

LESSON = """title = "Quiz"
[[step]]
title = "Task"
text = "Run."
setup.sample = "iris"
check = { settings.k = 4, finished = true }
[[step]]
title = "Sum"
question = { ask = "2 + 2?", answer = 4 }
[[step]]
title = "Essay"
question.ask = "Why?"
"""
PERSONAL = LESSON.replace('"iris"', '"iris"\nsetup.per_student = true').replace(
    "answer = 4", 'answer_from = "objective"'
)
ESSAY = "The flowers fall into three kinds, and two of them are so alike that they share a cluster."


@pytest.fixture
def quiz(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "quiz.toml").write_text(LESSON)
    return tmp_path / "quiz.toml"


def finished(document):
    result = document.run()
    return State(document, result, len(result.frames) - 1)


def scene(quiz, student="", **settings):
    setup = read_lesson(quiz).steps[0].setup
    return finished(setup.document(setup.data.load(student)).with_settings(**{"k": 4, **settings}))


def task(quiz, student=""):
    return with_task_done(Work(), read_lesson(quiz).steps[0], scene(quiz, student))


def tried(*answers):
    return Work(answers=answers)


def read_off(quiz, student):
    """The computed answer, as an honest student gives it."""
    step, state = read_lesson(quiz).steps[1], scene(quiz, student)
    answer = f"{state.result.final.objective:.4g}"
    return with_computed_answer(Work(), step, answer, state, step.setup.data.load(student))


def save(quiz, file, coursework):
    path = quiz.parent / "in" / f"{file}.clusterlab"
    path.parent.mkdir(exist_ok=True)
    save_project(path, Project(Document(), coursework=coursework.record()))
    return coursework


def hand_in(quiz, file, student, *works, starting_from=None):
    """A work that is None stays as it was."""
    lesson = read_lesson(quiz)
    coursework = replace(starting_from or Coursework(), student=student).at(lesson, 0)
    for step, work in zip(lesson.steps, works, strict=False):
        coursework = coursework if work is None else coursework.with_work(lesson, step, work)
    return save(quiz, file, coursework)


def graded(quiz, capsys, *more):
    assert main(["grade", str(quiz), str(quiz.parent / "in"), "--json", *map(str, more)]) == 0
    return json.loads(capsys.readouterr().out)


def grade(quiz, capsys, *more):
    return graded(quiz, capsys, *more)["students"]


def column(quiz, capsys, name):
    return [row[name] for row in grade(quiz, capsys)]


def test_coursework_survives_json(quiz):
    coursework = hand_in(quiz, "a", "A", task(quiz), Work().with_try("3", "x").with_try("4", "y"))
    assert read_coursework(json.loads(json.dumps(coursework.record()))) == coursework


def test_each_student_gets_a_row(quiz, capsys):
    state = scene(quiz)
    names = renamed(renamed((), state.result, 1, "Tall"), state.result, 0, "Short")
    named = with_names(task(quiz), replace(state, document=replace(state.document, names=names)))
    hand_in(quiz, "a", "A", named, tried("3", "4"), tried("Since."))
    hand_in(quiz, "upload/b", "B", Work(), tried("4"))
    first, second = grade(quiz, capsys)
    assert first == {
        "student": "A", "file": "a.clusterlab", "score": 2, "out of": 2, "right first time": 1,
        "problem": None, "copies": None, "notes": None, "segment names": "Short, Tall",
        "1. Task: mark": 1, "2. Sum: mark": 1, "2. Sum: answer": "4", "3. Essay: answer": "Since.",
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


@pytest.mark.skipif(sys.platform == "win32", reason="on Windows, a link needs an administrator")
def test_a_file_that_is_listed_but_out_of_reach_is_reported(quiz, capsys):
    """As is one whose path is too long for Windows."""
    (quiz.parent / "in" / "a.clusterlab").symlink_to("nowhere")
    hand_in(quiz, "b", "B", Work(True))
    assert "Cannot open a.clusterlab" in grade(quiz, capsys)[0]["problem"]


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


# Replay


def test_a_forged_tick_earns_nothing(quiz, capsys):
    hand_in(quiz, "a", "A", Work(True, met_state=pack(scene(quiz, k=2))))
    hand_in(quiz, "b", "B", Work(True, met_state=pack(replace(scene(quiz), frame=0))))
    hand_in(quiz, "c", "C", Work(True, met_state="not a state"))
    for row in grade(quiz, capsys):
        assert row["score"] == 0
        assert "does not meet the lesson: step 1" in row["problem"]


def test_a_corrected_check_is_applied_to_every_state_that_was_kept(quiz, capsys):
    hand_in(quiz, "a", "A", task(quiz))
    hand_in(quiz, "b", "B", with_state(Work(), scene(quiz, k=5)))
    assert column(quiz, capsys, "score") == [1, 0]
    quiz.write_text(LESSON.replace("k = 4", "k = 5"))
    assert column(quiz, capsys, "score") == [0, 1]


def test_a_state_comes_back_whole_and_holds_no_table(quiz):
    loaded = read_lesson(quiz).steps[0].setup.data.load()
    length, width, *_ = columns = loaded.preparation.columns
    document = loaded.with_missing_codes(length, ["5.1"]).with_kinds([width], Kind.CATEGORY)
    table = apply_steps(document.dataset.source, [Where(f'"{columns[2]}" > 1.2')])
    dataset = replace(document.dataset, source=table).removing(np.array([70]))
    dataset = dataset.moving(np.array([5]), columns[3:], np.array([[0.9]]))
    document = document.with_dataset(dataset).with_preparation(scale="minmax", log=columns[3:])
    document = replace(document, edits=document.run().split(0).edits)
    state = replace(finished(document), view="pca", selected=frozenset({3}), probe=(1.0, 2.0))
    packed = pack(state)
    again = Replayer(read_lesson(quiz)).state(packed, loaded)
    assert np.array_equal(again.result.features.points, state.result.features.points)
    assert np.array_equal(again.result.row_labels, state.result.row_labels)
    assert (again.view, again.selected, again.probe) == ("pca", {3}, (1.0, 2.0))
    assert len(packed) < loaded.dataset.source.rows * 4 * 8


def test_drawn_points_are_replayed(quiz, capsys):
    lesson = LESSON.replace('sample = "iris"', "blank = true")
    quiz.write_text(lesson.replace("settings.k = 4", "points = 6, clusters = 3"))
    points = np.random.default_rng(0).normal(size=(6, 2))
    drawn = Document(Document().dataset.adding(["x", "y"], points))
    hand_in(quiz, "a", "A", Work(True, met_state=pack(finished(drawn))))
    assert column(quiz, capsys, "score") == [1]


def test_a_computed_answer_counts_only_on_the_students_own_data(quiz, capsys):
    quiz.write_text(PERSONAL)
    ann = hand_in(quiz, "a", "Ann", task(quiz, "Ann"), read_off(quiz, "Ann"))
    hand_in(quiz, "b", "Bo", task(quiz, "Bo"), read_off(quiz, "Bo"))
    hand_in(quiz, "c", "Cy", starting_from=ann)
    hand_in(quiz, "d", "Di", Work(), read_off(quiz, "Ann"))
    trivial = scene(quiz, "Ed", k=1)
    forged = Work(accepted=True).with_try(str(trivial.result.final.objective), pack(trivial))
    hand_in(quiz, "e", "Ed", Work(), forged)
    rows = grade(quiz, capsys)
    assert [row["score"] for row in rows] == [2, 2, 0, 0, 0]
    assert rows[0]["2. Sum: answer"] != rows[1]["2. Sum: answer"]
    assert "data of another name" in rows[2]["problem"]
    assert all("does not meet the lesson: step 2" in row["problem"] for row in rows[3:])


def test_equal_runs_are_made_once(quiz, capsys, monkeypatch):
    for name in "ABC":
        hand_in(quiz, name, name, task(quiz))
    runs, run = [], Document.run
    monkeypatch.setattr(Document, "run", lambda document: runs.append(1) or run(document))
    assert column(quiz, capsys, "score") == [1, 1, 1]
    assert len(runs) == 1


def rewritten(packed, change=lambda record: None, **members):
    written = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as old,
        zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        change(record := json.loads(old.read("project.json")))
        own = {name: old.read(name) for name in old.namelist()} | members
        for name, data in (own | {"project.json": json.dumps(record)}).items():
            new.writestr(name, data)
    return base64.b64encode(written.getvalue()).decode()


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record["document"]["dataset"].update(added=10**12),
        lambda record: record["document"].update(algorithm="nothing"),
        lambda record: record["document"].update(edits=[{"rows": [0, 10**9]}]),
        lambda record: record["document"]["dataset"]["source"].update(options={"levels": 3}),
        lambda record: record["document"].update(names=record["document"]["names"] * 1000),
        lambda record: record.update(frame="last"),
        lambda record: record.clear(),
    ],
)
def test_a_crafted_state_earns_nothing_and_the_rest_goes_on(quiz, capsys, change):
    state = scene(quiz)
    named = replace(state.document, names=renamed((), state.result, 0, "Short"))
    packed = pack(replace(state, document=named))
    hand_in(quiz, "a", "A", Work(True, met_state=rewritten(packed, change)), tried("4"))
    hand_in(quiz, "b", "B", Work(True, met_state=rewritten(packed)), tried("4"))
    assert column(quiz, capsys, "score") == [1, 2]


def test_a_state_that_unpacks_to_too_much_is_not_read(quiz, capsys):
    huge = rewritten(task(quiz).met_state, **{"arrays/9.npy": bytes(20 * 2**20)})
    hand_in(quiz, "a", "A", Work(True, met_state=huge))
    assert column(quiz, capsys, "score") == [0]


def test_a_state_that_runs_on_and_on_is_left_to_the_instructor(quiz, capsys, monkeypatch):
    state = scene(quiz)
    endless = replace(state, document=state.document.with_settings(k=100, restarts=1000))
    hand_in(quiz, "a", "A", Work(True, met_state=pack(endless)))
    hand_in(quiz, "b", "B", Work(), tried("4"))
    monkeypatch.setattr(marks, "SECONDS_A_FILE", 0)
    slow, other = grade(quiz, capsys)
    assert (slow["score"], other["score"]) == (None, 1)
    assert "too long" in slow["problem"]


def test_stop_reaches_into_a_replay():
    stop = threading.Event()
    stop.set()
    with pytest.raises(Stopped), controlled_by(Control(stop)), time_limit(1e9):
        checkpoint()


# Files with ticks alone


def test_released_files_get_the_marks_that_the_release_gave_them(data, capsys, tmp_path):
    folder = data / "released-lesson"
    with (folder / "grades.csv").open(newline="", encoding="utf-8") as file:
        released = list(csv.DictReader(file))
    lesson = folder / "k-means-by-hand.toml"
    assert main(["grade", str(lesson), str(folder), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["students"]
    for old, new in zip(released, rows, strict=True):
        assert {name: "" if new[name] is None else str(new[name]) for name in old} == old
        assert "taken on trust" in new["notes"]
        assert new["copies"] is None
    assert rows[0]["segment names"] == "Thrifty, Well off"

    save_project(tmp_path / "again.clusterlab", open_project(folder / "ann.clusterlab"))
    assert main(["grade", str(lesson), str(tmp_path), "--json"]) == 0
    (saved_again,) = json.loads(capsys.readouterr().out)["students"]
    assert saved_again["score"] == rows[0]["score"]


def test_a_new_file_without_its_states_is_remarked_on(quiz, capsys):
    hand_in(quiz, "a", "A", Work(True))
    (row,) = grade(quiz, capsys)
    assert row["score"] == 1
    assert "no saved state, and taken on trust: step 1" in row["problem"]


def test_a_lesson_with_the_new_keys_takes_nothing_on_trust(quiz, capsys):
    quiz.write_text(PERSONAL)
    hand_in(quiz, "a", "A", Work(True), replace(read_off(quiz, "A"), answer_states={}))
    (row,) = grade(quiz, capsys)
    assert row["score"] == 0
    assert "earns nothing: steps 1 and 2" in row["problem"]


# Earlier tries


def test_a_corrected_key_stops_each_student_at_their_first_right_try(quiz, capsys):
    every_number = [*map(str, range(20, 40)), "5", "4"]
    for name, tries in {"A": "54", "B": "354", "C": "4", "D": every_number}.items():
        hand_in(quiz, name, name, Work(), tried(*tries))
    quiz.write_text(LESSON.replace("answer = 4", "answer = 5"))
    rows = grade(quiz, capsys)
    assert [(r["score"], r["right first time"]) for r in rows] == [(1, 1), (1, 0), (0, 0), (0, 0)]
    assert rows[0]["notes"] == "An earlier try was right: step 2."
    assert rows[0]["2. Sum: answer"] == "4"


def test_a_fixed_key_can_be_corrected_to_a_computed_one(quiz, capsys):
    state = scene(quiz)
    work = Work().with_try("150", pack(state)).with_try("4", pack(state))
    hand_in(quiz, "a", "A", Work(), work)
    quiz.write_text(LESSON.replace("answer = 4", 'answer_from = "rows"'))
    assert column(quiz, capsys, "right first time") == [1]


def test_the_missed_steps_come_with_their_wrong_answers(quiz, capsys):
    hand_in(quiz, "a", "A", task(quiz), tried("3", "5", "3"))
    hand_in(quiz, "a again", "A", task(quiz), tried("3", "5", "3"))
    hand_in(quiz, "b", "B", task(quiz), tried("3", "4"))
    hand_in(quiz, "c", "C", Work())
    assert graded(quiz, capsys)["steps"] == [
        {"step": 2, "title": "Sum", "missed": 2, "not_right_first_time": 3, "task_not_done": 0,
         "wrong_answers": {"3": 2, "5": 1}},
        {"step": 1, "title": "Task", "missed": 1, "not_right_first_time": 1, "task_not_done": 1,
         "wrong_answers": {}},
    ]  # fmt: skip


# Copies


def test_honest_students_with_the_same_answers_are_not_flagged(quiz, capsys):
    quiz.write_text(LESSON + f'hint = "{ESSAY}"')
    works = task(quiz), tried("3", "4")
    for name, essay in zip("ABCD", ["They overlap.", "They overlap.", ESSAY, ESSAY], strict=True):
        hand_in(quiz, name, name, *works, tried(essay))
    assert column(quiz, capsys, "copies") == [None] * 4


def test_a_file_that_was_copied_halfway_and_renamed_is_flagged(quiz, capsys):
    halfway = hand_in(quiz, "a", "Ann", task(quiz))
    hand_in(quiz, "a", "Ann", None, tried("4"), starting_from=halfway)
    hand_in(quiz, "b", "Bo", task(quiz), tried("4"))
    hand_in(quiz, "c", "Cy", None, tried("3", "4"), starting_from=halfway)
    assert column(quiz, capsys, "copies") == [
        "Copied by Cy (c.clusterlab): it has this student's step 1.",
        None,
        "A copy of Ann (a.clusterlab): step 1 came from that student's file.",
    ]


def test_a_long_written_answer_gives_a_copy_away_without_any_stamp(quiz, capsys):
    hand_in(quiz, "a", "Ann", None, None, tried(ESSAY))
    hand_in(quiz, "b", "Bo", None, None, tried(f" {ESSAY.upper()}"))
    assert "Ann (a.clusterlab): the same written answer" in column(quiz, capsys, "copies")[1]


@pytest.mark.parametrize("first_name", ["ann  LEE", "Ann", ""])
def test_one_students_two_uploads_are_no_copies_and_the_better_counts(quiz, capsys, first_name):
    early = hand_in(quiz, "a", first_name, task(quiz))
    hand_in(quiz, "b", "Ann Lee", None, tried("4"), starting_from=early)
    rows = grade(quiz, capsys, "--gradebook", quiz.parent / "book.csv")
    assert [row["copies"] for row in rows] == [None, None]
    assert rows[0]["notes"] == "The same student handed in b.clusterlab. b.clusterlab counts."
    assert gradebook(quiz) == [["Student", "Score", "Out of"], ["Ann Lee", "2", "2"]]


def test_two_students_of_one_name_are_pointed_out(quiz, capsys):
    hand_in(quiz, "a", "Chen", task(quiz))
    hand_in(quiz, "b", "Chen", task(quiz), tried("4"))
    lesser, better = column(quiz, capsys, "problem")
    assert ("If this is another student" in lesser, better) == (True, None)
    main(
        ["grade", str(quiz), str(quiz.parent / "in"), "--gradebook", str(quiz.parent / "book.csv")]
    )
    assert "further file of the same student: a.clusterlab" in capsys.readouterr().out


def test_a_respelled_name_is_not_called_a_copy(quiz, capsys):
    hand_in(quiz, "b", "John Smith", starting_from=hand_in(quiz, "a", "Jon Smith", task(quiz)))
    assert all("may be the same student" in own for own in column(quiz, capsys, "copies"))


# Gradebooks


def gradebook(quiz):
    with (quiz.parent / "book.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_a_moodle_download_gives_its_grading_worksheet(quiz, capsys):
    ann = hand_in(quiz, "Ann Lee_701_assignsubmission_file_/lab", "Ann", task(quiz))
    save(quiz, "Bo Chen_702_assignsubmission_file_lab", ann)
    rows = grade(quiz, capsys, "--gradebook", quiz.parent / "book.csv")
    assert all(row["copies"] for row in rows)  # the name in it is the same, but not the account
    assert gradebook(quiz) == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 701", "Ann Lee", "1", ""],
        ["Participant 702", "Bo Chen", "1", ""],
    ]


def test_a_canvas_download_gives_its_gradebook_columns(quiz, capsys):
    hand_in(quiz, "chenbo_LATE_52_9002_lab_1", "", task(quiz))
    hand_in(quiz, "leeann_51_9001_lab", "Ann Lee", task(quiz), tried("4"))
    grade(quiz, capsys, "--gradebook", quiz.parent / "book.csv")
    assert gradebook(quiz) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz"],
        ["chenbo", "52", "", "", "", "1"],
        ["Ann Lee", "51", "", "", "", "2"],
    ]


@pytest.mark.parametrize("days", [("01", "01"), ("01", "02")])
def test_a_date_in_a_files_name_is_not_a_canvas_account(days):
    files = [f"{name}_2027_{day}_x.clusterlab" for name, day in zip("ab", days, strict=True)]
    assert accounts_of(files) == [None, None]


def test_the_number_of_a_lab_is_not_a_canvas_account():
    assert accounts_of([f"lab_3_2024100{own}_x.clusterlab" for own in range(3)]) == [None] * 3


def test_a_gradebook_has_no_formulas_and_names_who_is_left_out(quiz, capsys):
    hand_in(quiz, "a", "=1+1", task(quiz))
    hand_in(quiz, "b", "", task(quiz))
    shutil.copy(quiz, quiz.parent / "in" / "c.clusterlab")
    command = ["grade", str(quiz), str(quiz.parent / "in"), "--gradebook"]
    assert main([*command, str(quiz.parent / "book.csv")]) == 0
    assert gradebook(quiz)[1:] == [["'=1+1", "1", "2"]]
    assert "no known student: b.clusterlab and c.clusterlab" in capsys.readouterr().out
    assert main([*command, str(quiz.parent / "book.xlsx")]) == 1


@pytest.mark.parametrize(
    ("ann", "bo", "bos_row"),
    [
        ("ann", "bo", ["Bo", "", "2"]),
        (
            "Ann_701_assignsubmission_file_lab",
            "Bo_702_assignsubmission_file_lab",
            ["Participant 702", "Bo", "", ""],
        ),
        ("ann_51_9001_lab", "bo_52_9002_lab", None),  # Canvas would erase his grade
    ],
)
def test_a_student_with_no_score_has_an_empty_one_in_a_gradebook(quiz, capsys, ann, bo, bos_row):
    hand_in(quiz, ann, "Ann", task(quiz))
    save(quiz, bo, Coursework("Bo"))
    book = quiz.parent / "book.csv"
    assert main(["grade", str(quiz), str(quiz.parent / "in"), "--gradebook", str(book)]) == 0
    assert gradebook(quiz)[2:] == ([bos_row] if bos_row else [])
    said = "With an empty score: Bo" if bos_row else f"no known student: {bo}"
    assert said in capsys.readouterr().out
