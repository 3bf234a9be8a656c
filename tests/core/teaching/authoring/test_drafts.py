import tomllib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from clusterlab.analysis.layouts.projections import View, ViewKind
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.samples import SAMPLES
from clusterlab.tables.reading import read_table
from clusterlab.tables.step_forms import Where
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.teaching.authoring.capture import capture
from clusterlab.teaching.authoring.conditions import (
    Condition,
    asking,
    conditions_of,
    holding_now,
)
from clusterlab.teaching.authoring.data_capture import Clues
from clusterlab.teaching.authoring.draft import Draft
from clusterlab.teaching.authoring.draft_file import draft_of, has_comments, save_draft
from clusterlab.teaching.authoring.draft_lessons import lesson_of, omissions
from clusterlab.teaching.authoring.draft_text import lesson_text
from clusterlab.teaching.authoring.solving.lesson_check import stretches
from clusterlab.teaching.authoring.solving.walkthrough import Walkthrough
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.lesson_file import parse_lesson, read_lesson
from clusterlab.teaching.lessons.library import FOLDER, built_in

CHAIN = """
format = 2
title = "Chain"
[[step]]
title = "A"
text = "a"
setup = { sample = "retail", scale = "robust", settings = { k = 2, seed = 5 } }
[[step]]
title = "B"
text = "b"
check.settings.k = { min = 3 }
[[step]]
title = "C"
text = "c"
setup.settings.k = 4
[[step]]
title = "D"
text = "d"
setup = { sample = "moons", algorithm = "dbscan" }
"""


def chain():
    return draft_of(parse_lesson(CHAIN, FOLDER))


def one_step(setup, draft=None, **values):
    draft = (draft or Draft()).with_values(title="T").adding(0, setup, {})
    return draft.with_step(0, draft.steps[0].with_values(**{"text": "Do.", **values}))


def captured(document, clues=None):
    """The capture, and the document that a student gets from it."""
    draft = Draft()
    taken = capture(State(document), draft, 0, clues or Clues())
    setup = lesson_of(one_step(taken.setup, draft)).steps[0].setup
    return taken, setup.document(setup.data.load())


def finished(document, **others):
    result = document.run()
    return State(document, result, len(result.frames) - 1, **others)


def without_frames(step):
    setup = replace(step.setup, frame=None, format=0)
    return replace(
        step,
        setup=setup,
        requirement=None,
        check=step.check and replace(step.check, frame=0, format=0),
    )


def places(lesson):
    """On the timeline: where each setup begins, and where each step is done."""
    for steps in stretches(lesson):
        walkthrough = Walkthrough(steps[0].setup, steps[0].setup.data.load())
        yield walkthrough.state.frame
        for step in steps:
            walkthrough.take(step)
            yield walkthrough.state.frame


@pytest.mark.parametrize("lesson", built_in(), ids=lambda own: own.title)
def test_a_built_in_lesson_is_the_same_after_the_editor(lesson):
    again = lesson_of(draft_of(lesson))
    assert (again.title, again.about, again.minutes) == (lesson.title, lesson.about, lesson.minutes)
    assert list(map(without_frames, again.steps)) == list(map(without_frames, lesson.steps))
    assert list(map(len, stretches(again))) == list(map(len, stretches(lesson)))
    assert len(again.source) < 1.2 * len(lesson.source)


@pytest.mark.parametrize("algorithm", ["kmeans", "hdbscan", "spectral"])
def test_the_frames_of_the_first_format_stay_the_same_moments(algorithm):
    setup = f"setup = {{ sample = 'blobs', options.size = 60, algorithm = '{algorithm}'"
    steps = f"{setup}, frame = 0 }}", f"{setup} }}\ncheck.frame.max = 1"
    text = "".join(f"[[step]]\ntitle = '{n}'\ntext = 'x'\n{own}\n" for n, own in enumerate(steps))
    old = parse_lesson("title = 'Old'\n" + text, FOLDER)
    new = lesson_of(draft_of(old))
    assert (old.format, new.format) == (1, 2)
    assert list(places(new)) == list(places(old))


def test_a_setup_is_written_as_its_changes_and_means_the_same_wherever_it_is_moved():
    draft = chain()
    assert tomllib.loads(lesson_text(draft))["step"][2]["setup"] == {
        "settings": {"k": 4, "seed": 5}
    }
    before = {step.title: step.setup for step in lesson_of(draft).steps}
    for changed in (draft.moving(2, 3), draft.moving(1, 3), draft.moving(1, 0), draft.removing(0)):
        assert all(step.setup == before[step.title] for step in lesson_of(changed).steps)


def test_a_setting_that_a_later_setup_leaves_out_is_not_inherited():
    draft = chain()
    plain = replace(draft.steps[2], setup={"sample": "retail", "settings": {"k": 4}})
    setup = lesson_of(draft.with_step(2, plain)).steps[2].setup
    assert (setup.scale, setup.settings) == ("", {"k": 4})


@given(st.text(st.sampled_from("a\"'\\\n\t #=[]\x00\x1b\x7fé😀"), max_size=12))
def test_any_text_comes_back_as_it_was_typed(text):
    draft = one_step({"blank": True}, hint=text)
    assert lesson_of(draft).steps[0].hint == text.strip("\n ")


def test_comments_are_told_from_a_hash_in_a_text():
    assert has_comments(parse_lesson(CHAIN + "# mine", FOLDER))
    assert not has_comments(parse_lesson(CHAIN.replace('"a"', '"# Heading"'), FOLDER))


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"text": " "}, "a text or a question"),
        ({"title": ""}, "needs a title"),
        ({"question": {"answer": 3}}, "the words of its question"),
        ({"question": {"ask": "?", "choices": ["a", "a"]}}, "all different"),
        ({"question": {"ask": "?", "choices": ["a", "b"]}}, "which choice is right"),
        ({"hint": "![x](y)"}, "has a picture"),
    ],
)
def test_what_cannot_be_read_back_is_named_and_not_written(tmp_path, values, words):
    draft = one_step({"blank": True}, **values)
    assert words in next(omissions(draft)).words
    with pytest.raises(Refusal):
        save_draft(draft, tmp_path / "a.toml")
    assert not list(tmp_path.iterdir())


def test_a_sample_is_named_with_its_options_and_only_if_they_are_its_own():
    options = {"size": 60, "noise": 1.0, "seed": 7}
    document = SAMPLES["moons"].document(**options)
    setup = captured(document, Clues(options))[0].setup
    assert setup == {"sample": "moons", "options": {"size": 60, "seed": 7}, "settings": {"k": 2}}
    taken, rebuilt = captured(document, Clues({"size": 60}))
    assert "rows" in taken.setup
    assert np.allclose(rebuilt.features().points, document.features().points)


def test_edited_points_are_written_out_and_the_selection_follows_its_rows():
    document = SAMPLES["retail"].document()
    dataset = document.dataset.adding(document.preparation.columns, np.array([[9.5, 1.25]]))
    document = document.with_dataset(dataset.removing(np.array([0, 3])))
    taken, rebuilt = captured(document)
    assert not taken.losses
    assert np.array_equal(rebuilt.features().points, document.features().points)
    assert capture(State(document, selected=frozenset([2, 31])), Draft(), 0, Clues()).selected == [
        1,
        29,
    ]


def test_what_a_setup_cannot_hold_is_named():
    document = SAMPLES["iris"].document()
    first = document.preparation.columns[0]
    document = document.renaming(first, "Sepal")
    document = replace(document, edits=document.run().split(0).edits)
    assert captured(document)[0].losses == ["your own names for columns", "splits and merges"]


def test_the_preparation_and_the_axes_are_carried():
    document = SAMPLES["iris"].document()
    first = document.preparation.columns[0]
    document = document.with_preparation(log=(first,), weights={first: 2}, components=2)
    view = View(ViewKind.COLUMNS, *document.preparation.columns[2:])
    taken, rebuilt = captured(replace(document, view=view))
    assert (taken.losses, rebuilt.preparation, rebuilt.view) == ([], document.preparation, view)


def test_a_filtered_table_is_written_as_it_stands(data):
    table = read_table(data / "customers.csv")
    column = table.measurements[0]
    step = Where(f'"{column}" > {np.nanmedian(table[column].values)}')
    document = Document.of_table(apply_steps(table, (step,)))
    taken, rebuilt = captured(document)
    assert (taken.setup["table"], taken.losses) == ("customers.csv", [])
    assert np.allclose(rebuilt.features().points, document.features().points)


def test_a_picture_stays_a_picture(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "dots.png")
    taken, rebuilt = captured(Document.of_table(read_table(tmp_path / "dots.png")))
    assert (taken.setup["table"], taken.losses) == ("dots.png", [])
    assert np.array_equal(rebuilt.dataset.source.picture.pixels[..., :3], pixels)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_is_held_by_its_name(name):
    taken, _ = captured(SAMPLES[name].document())
    assert (taken.setup["sample"], taken.losses) == (name, [])


def test_a_table_is_saved_beside_the_lesson_and_replaces_no_other(data, tmp_path):
    document, draft = Document.of_table(read_table(data / "customers.csv")), Draft()
    draft = one_step(capture(State(document), draft, 0, Clues()).setup, draft)
    (tmp_path / "customers.csv").write_text("mine")
    for _ in range(2):
        assert save_draft(draft, tmp_path / "a.toml").tables == ["customers-2.csv"]
    assert (tmp_path / "customers.csv").read_text() == "mine"
    loaded = read_lesson(tmp_path / "a.toml").steps[0].setup.data.load()
    assert np.array_equal(loaded.features().points, document.features().points)


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "dbscan", "hierarchical"])
def test_all_that_is_offered_holds_in_the_window_it_came_from(algorithm):
    document = SAMPLES["iris"].document().with_algorithm(algorithm)
    document = document.with_dataset(document.dataset.removing(np.array([4])))
    state = finished(document, view="pca", selected=frozenset([2]), probe=(0.123456789, 1.0))
    check, holding = {}, holding_now(state, scored=True)
    for condition in holding:
        check = asking(check, condition)
    assert all(condition in conditions_of(check) for condition in holding)
    step = lesson_of(one_step({"sample": "iris"}, check=check)).steps[0]
    assert step.check.unmet(state) == ""
    assert step.check.unmet(replace(state, frame=-1)) != ""


def test_settings_come_and_go_with_their_method():
    check = asking({}, Condition("relocate", False, "kmeans"))
    assert check == {"algorithm": "kmeans", "settings": {"relocate": False}}
    assert asking(check, Condition("k", 2, "gmm")) == {"algorithm": "gmm", "settings": {"k": 2}}
    assert asking(check, Condition("algorithm", "kmeans"), wanted=False) == {}


@pytest.mark.parametrize(
    ("heading", "charts"),
    [
        ("", ["Silhouette", "Progress", "Progress", "Silhouette"]),
        ("format = 2", ["", "Progress", "", ""]),
    ],
)
def test_format_1_keeps_a_chart_on_show_also_once_it_is_edited(heading, charts, tmp_path):
    keys = 'setup.sample = "iris"', 'show.chart = "Progress"', "", 'setup.sample = "moons"'
    steps = (f'[[step]]\ntitle = "{n}"\ntext = "Look."\n{own}' for n, own in enumerate(keys))
    lesson = parse_lesson("\n".join([heading, 'title = "Charts"', *steps]), tmp_path)
    for own in (lesson, lesson_of(draft_of(lesson))):
        assert [step.show.chart for step in own.steps] == charts
