import json
import os
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.teaching.authoring.solving.lesson_check import try_lesson
from clusterlab.teaching.lessons.checks import CHECK_KEYS, State
from clusterlab.teaching.lessons.lesson_file import parse_lesson, read_lesson
from clusterlab.teaching.lessons.library import FOLDER, built_in
from clusterlab.teaching.lessons.questions import QUESTION_KEYS, NumberQuestion
from clusterlab.teaching.lessons.step_setup import SETUP_KEYS

OPENING = """title = "Café"
[[step]]
title = "One"
text = "Look."
setup = { sample = "retail", scale = "standard", settings = { k = 2, seed = 5 } }
[[step]]
title = "Two"
text = "Do."
"""


def second_step(lines):
    return parse_lesson(OPENING + lines, FOLDER).steps[1]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("hnit = 'x'", "Did you mean hint?"),
        ("setup.sample = 'blob'", "setup.sample must be one of blobs"),
        ("setup = { sample = 'blobs', rows = 'x' }", "only one of"),
        ("setup = { sample = 'iris', options = { size = 20 } }", "generated sample"),
        ("setup.settings.eps = 1", "k-means takes no eps"),
        ("setup.settings.self = 1", "k-means takes no self"),
        ("setup.table = '../marks.csv'", "beside the lesson"),
        ("setup.table = 'C:marks.csv'", "beside the lesson"),
        ("check.settings.k = 0", "k must be a whole number"),
        ("check.clusters = { min = 3, max = 2 }", "the min the smaller"),
        ("check.clusters = nan", "must be a number"),
        ("check.probe = [1]", "two numbers"),
        ("check.finished = 'yes'", "true or false"),
        ("hint = '![map](file:///map.png)'", "has a picture"),
        ("question = { ask = '?', choices = ['a', 'b'], answer = 'c' }", "one of the choices"),
        ("question = { ask = '?', choices = ['a', 'a'], answer = 'a' }", "all different"),
        ("question = { ask = '?', answer = 'four' }", "must be a number"),
        ("question.answer = 4", "question.ask is missing"),
        ("hint = 'unclosed", "not valid TOML"),
    ],
)
def test_a_fault_is_refused_with_its_step(lines, words):
    with pytest.raises(Refusal, match=rf"^step 2\b.*{re.escape(words)}"):
        second_step(lines)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("setup.table = 'gone.csv'", "gone.csv"),
        ("setup.columns = ['wage']", 'no column "wage"'),
        ("check.columns = ['wage']", 'no column "wage"'),
        ("check.selected = [31]", "row 31"),
        ("setup = { settings = { k = 40 }, run = true }", "40 clusters"),
        ("setup.frame = 900", "the run ends at"),
        ("setup.run = true\ncheck.clusters = 2", "before the student"),
    ],
)
def test_trying_a_lesson_finds_what_only_the_data_shows(lines, words):
    with pytest.raises(Refusal, match=rf'^step 2 \("Two"\).*{re.escape(words)}'):
        try_lesson(parse_lesson(OPENING + lines, FOLDER))


def test_two_steps_cannot_share_a_title():
    with pytest.raises(Refusal, match=r"step 2.*its own"):
        parse_lesson(OPENING.replace("Two", "One"), FOLDER)


def test_a_setup_builds_on_the_last_until_new_data_or_a_new_algorithm():
    kept = second_step("setup.settings.k = 4").setup
    assert (kept.scale, kept.settings) == ("standard", {"k": 4, "seed": 5})
    assert second_step("setup.algorithm = 'gmm'").setup.settings == {}
    assert second_step("setup.sample = 'moons'").setup.scale == ""


def test_a_check_notices_other_data_and_changed_points():
    step = second_step("check.scale = 'standard'")
    document = step.setup.document(step.setup.data.load())
    erased = document.with_dataset(document.dataset.removing(document.features().rows[:1]))
    assert step.check.unmet(State(document)) == ""
    assert "changed" in step.check.unmet(State(erased))
    assert "not the step's data" in step.check.unmet(State(Document()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_notepad_is_read(tmp_path, encoding):
    (tmp_path / "a.toml").write_text(OPENING, encoding, newline="\r\n")
    assert read_lesson(tmp_path / "a.toml").title == "Café"


@pytest.mark.parametrize(
    ("answer", "typed", "right"),
    [
        (5.13, "5.12", True),
        (5.13, " 5,14 ", True),
        (5.13, "5.15", False),
        (1763, "1,763", True),
        (13, "1,3", False),
        (-43, "−43 %", True),
        (1, "nan", False),
        (0, "", False),
    ],
)
def test_numbers_are_read_as_students_type_them(answer, typed, right):
    assert NumberQuestion("?", answer, within=0.01).accepts(typed) is right


VALUES = st.recursive(
    st.sampled_from(
        ["true", "nan", "-inf", "1e308", "9" * 400, "2020-01-01", "0", "2", "-1", "0.5"]
    )
    | st.sampled_from(["", "blobs", "gmm", "pca", "x,y\n1,2", "\0", "income"]).map(json.dumps),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda values: f"[{', '.join(values)}]")
        | st.builds(
            "{{ {} = {} }}".format, st.sampled_from(["min", "k", "centroids", "tol", "size"]), inner
        )
    ),
    max_leaves=4,
)
KEYS = [
    f"{part}.{key}"
    for part, keys in (("setup", SETUP_KEYS), ("check", CHECK_KEYS), ("question", QUESTION_KEYS))
    for key in keys
]


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 300)))
@given(st.dictionaries(st.sampled_from([*KEYS, "hint", "show", "show.select"]), VALUES, max_size=2))
def test_any_value_gives_a_lesson_or_a_refusal_that_names_the_step(values):
    complaint = "step 2"
    try:
        lines = "\n".join(f"{key} = {value}" for key, value in values.items())
        try_lesson(parse_lesson(OPENING + lines, FOLDER))
    except Refusal as refusal:
        complaint = str(refusal)
    assert complaint.startswith("step 2")


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 200)))
@given(st.sampled_from(built_in()), st.integers(0, 3000), st.integers(0, 40), st.text(max_size=4))
def test_a_mangled_file_gives_a_lesson_or_a_refusal(lesson, start, length, patch):
    with suppress(Refusal):
        source = lesson.source[:start] + patch + lesson.source[start + length :]
        assert parse_lesson(source, FOLDER).steps


def test_the_command_lists_the_lessons_and_prints_an_answer_sheet(capsys):
    assert main(["lesson", "list", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["lessons"]) == len(built_in())
    assert main(["lesson", "check", "2"]) == 0
    assert re.search(r"First move: assign +yes +7\n", capsys.readouterr().out)


@pytest.mark.parametrize("name", ["99", "0", "gone.toml", "."])
def test_the_command_refuses_a_lesson_that_is_not_there(capsys, name):
    assert main(["lesson", "check", name]) == 1
    assert "no " in capsys.readouterr().err


def test_the_manuals_example_is_a_sound_lesson(request):
    manual = (request.config.rootpath / "docs" / "lessons.md").read_text("utf-8")
    lesson = parse_lesson(manual.split("```toml")[1].split("```")[0], FOLDER)
    try_lesson(lesson)
    setup, question = lesson.steps[0].setup, lesson.steps[0].question
    assert setup.document(setup.data.load()).with_settings(k=2).run().sizes.max() == question.answer
