import json
import re

import pytest

from clusterlab.base.errors import Refusal, Stopped
from clusterlab.base.work import Control, controlled_by
from clusterlab.cli import main
from clusterlab.samples import SAMPLES
from clusterlab.teaching.authoring.solving.lesson_check import stretches, try_lesson
from clusterlab.teaching.authoring.solving.walkthrough import Walkthrough
from clusterlab.teaching.lessons.lesson_file import parse_lesson
from clusterlab.teaching.lessons.library import FOLDER, built_in

BLOBS = "setup = { sample = 'blobs', options.size = 80, settings.k = 2 }\n"
OWN_BLOBS = "setup = { sample = 'blobs', options.size = 80, per_student = true, settings.k = 4 }\n"


def text_of(*steps):
    heads = (f"[[step]]\ntitle = 'S{at + 1}'\ntext = 'Do.'\n" for at in range(len(steps)))
    return "format = 2\ntitle = 'T'\n" + "\n".join(map(str.__add__, heads, steps))


def lesson(*steps):
    return parse_lesson(text_of(*steps), FOLDER)


@pytest.mark.parametrize("own", built_in(), ids=lambda own: own.title)
def test_every_built_in_check_is_met_by_the_state_that_was_found(own):
    for steps in stretches(own):
        walkthrough = Walkthrough(steps[0].setup, steps[0].setup.data.load("Ada"))
        for step in steps:
            verdict = walkthrough.take(step)
            assert (verdict.fault, verdict.doubt) == ("", ""), step.title
            if step.check is not None:
                assert verdict.way
                assert step.check.unmet(walkthrough.state) == ""


@pytest.mark.parametrize(
    ("check", "way"),
    [
        ("{ settings.k = 3, finished = true }", "k = 3, Run"),
        ("{ settings.k = { min = 4.5 } }", "k = 5"),
        ("{ clusters = 17 }", "k = 17, Run"),
        ("{ silhouette.min = 0.7 }", "k = 4, Run"),
        ("{ named = 3 }", "k = 3, Run, name 3 clusters"),
        ("{ frame = 2 }", "Step to frame 2"),
        ("{ algorithm = 'gmm', scale = 'robust' }", "GMM, scale = robust"),
        ("{ removed = [2, 5], selected = [1] }", "erase rows 2 and 5, select row 1"),
        ("{ points = 70 }", "erase 10 points"),
        ("{ points.min = 83 }", "draw 3 points"),
    ],
)
def test_the_way_is_told(check, way):
    assert try_lesson(lesson(f"{BLOBS}check = {check}"))[0].way == way


def test_a_narrow_range_of_a_radius_is_found_and_can_be_typed():
    puzzle = (
        "setup.sample = 'moons'\ncheck = { algorithm = 'dbscan', noise = { min = 40, max = 44 } }"
    )
    eps = re.fullmatch(r"DBSCAN, eps = ([\d.]+), Run", try_lesson(lesson(puzzle))[0].way)[1]
    document = SAMPLES["moons"].document().adopting("dbscan", {"eps": float(eps)})
    assert 40 <= document.run().noise <= 44


def test_two_settings_that_make_up_for_each_other_are_found_together():
    outcomes = "clusters = 7, noise.max = 150, silhouette.min = 0.78"
    puzzle = f"setup.sample = 'uneven-density'\ncheck = {{ algorithm = 'dbscan', {outcomes} }}"
    assert "min_samples" in try_lesson(lesson(puzzle))[0].way


def test_a_logarithm_is_tried():
    rows = "\\n".join(
        ["a", *(f"{size * own:g}" for size in (1, 1e3, 1e6) for own in (1.1, 1.5, 2.3))]
    )
    check = "check = { settings = { k = 3, metric = 'euclidean' }, silhouette.min = 0.9 }"
    assert try_lesson(lesson(f'setup.rows = "{rows}"\n{check}'))[0].way == "log = a, Run"


def test_another_method_is_tried_only_if_the_check_names_none():
    assert "DBSCAN" in try_lesson(lesson(BLOBS + "check.noise.min = 5"))[0].way
    with pytest.raises(Refusal, match="noise points is 0, and should be at least 5"):
        try_lesson(lesson(BLOBS + "check = { algorithm = 'kmeans', noise.min = 5 }"))


def test_a_puzzle_that_takes_several_changes_at_once_is_solved():
    bad_start = "check = { settings = { k = 4, max_iter = 1000, tol = 0 }, objective.min = 90 }"
    assert "relocate = off" in try_lesson(lesson(BLOBS + bad_start))[0].way


@pytest.mark.parametrize(
    ("check", "miss"),
    [
        ("{ settings.k = 2, clusters = 3 }", "clusters is 2, and should be 3"),
        ("{ settings.k = 90, finished = true }", "Cannot make 90 clusters"),
        ("{ settings.k = 2, named = 3 }", "so far, 2"),
        ("{ settings.k = 2, frame = 900 }", "not there yet"),
        ("{ view = 'pca' }", "switch the view"),
        ("{ removed = [1], selected = [1] }", "Select the point"),
    ],
)
def test_a_check_that_no_way_meets_names_its_step_and_the_nearest_miss(check, miss):
    with pytest.raises(Refusal, match=rf'^step 2 \("S2"\): no way was found.*{miss}'):
        try_lesson(lesson(BLOBS, f"check = {check}"))


def test_a_step_that_carries_on_begins_where_the_last_one_ended():
    steps = (
        BLOBS + "check.clusters = 4",
        "check.named = 4",
        "check.removed = [1]",
        "check.named = 2",
    )
    assert [verdict.way for verdict in try_lesson(lesson(*steps))] == [
        "k = 4, Run",
        "name 4 clusters",
        "erase row 1",
        "Reset, Run, name 2 clusters",
    ]


def test_points_are_drawn_and_what_hangs_on_them_is_never_called_impossible():
    drawn = "check = { algorithm = 'dbscan', points.min = 30, clusters = 2, noise.min = 2 }"
    assert try_lesson(lesson(drawn))[0].way.startswith("draw 30 points in clumps, DBSCAN")
    (verdict,) = try_lesson(lesson("check = { settings.k = 3, objective = 1234.5 }"))
    assert not verdict.way
    assert "the points that the student draws" in verdict.doubt


def test_a_check_that_only_some_students_can_meet_is_a_fault():
    fixed = "settings = { k = 4, metric = 'euclidean' }, columns = ['x', 'y'], components = 0"
    own = lesson(OWN_BLOBS + f"check = {{ {fixed}, silhouette.min = 0.75 }}")
    with pytest.raises(Refusal, match="works for some, but fails on") as refusal:
        try_lesson(own)
    with pytest.raises(Refusal, match="no way was found"):
        try_lesson(own, re.search(r"For ([\w ]+),", str(refusal.value))[1])


def test_a_computed_answer_that_is_undefined_is_a_fault():
    question = "question = { ask = '?', answer_from = 'silhouette' }"
    with pytest.raises(Refusal, match=r"its question has no answer.*undefined"):
        try_lesson(lesson(f"{BLOBS}check.settings.k = 1\n{question}"))


def test_a_setting_that_holds_already_clears_no_other():
    placed = "setup = { sample = 'retail', settings.centroids = [[5, 2], [6, 3]] }\n"
    check = "check = { settings.k = 2, finished = true }\n"
    question = "question = { ask = '?', answer_from = 'clusters' }"
    (verdict,) = try_lesson(lesson(placed + check + question))
    assert (verdict.way, verdict.answer) == ("Run", "2")
    radius = "setup = { sample = 'retail', algorithm = 'dbscan', settings.eps = 0.5 }\n"
    check = "check.settings = { eps = 0.5, metric = 'manhattan' }"
    assert try_lesson(lesson(radius + check))[0].way == "metric = manhattan"


def test_the_command_prints_one_students_answers(tmp_path, capsys):
    text = text_of(OWN_BLOBS + "question = { ask = '?', answer_from = 'objective' }")
    (path := tmp_path / "own.toml").write_text(text)
    assert main(["lesson", "check", str(path)]) == 0
    assert "it varies" in capsys.readouterr().out
    assert main(["lesson", "check", str(path), "--student", "Zoë", "--json"]) == 0
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    setup = parse_lesson(text, FOLDER).steps[0].setup
    inertia = setup.document(setup.data.load("Zoë")).run().final.objective
    assert float(step["answer"].split()[0]) == pytest.approx(inertia, rel=1e-3)
    assert step["way"] == "Run"


def test_it_can_be_stopped():
    (control := Control()).stop.set()
    with controlled_by(control), pytest.raises(Stopped):
        try_lesson(lesson(BLOBS + "check.settings.k = 3"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("{ settings.k = 5, finished = true }", "{ algorithm = 'gmm', finished = true }"),
        ("{ clusters = 5 }", "{ scale = 'minmax', finished = true }"),
    ],
)
def test_a_computed_answer_keeps_the_k_of_an_earlier_step(first, second):
    question = "question = { ask = '?', answer_from = 'clusters' }"
    _, verdict = try_lesson(lesson(f"{BLOBS}check = {first}", f"check = {second}\n{question}"))
    assert (verdict.answer, "Reset" in verdict.way) == ("5", False)


def test_a_step_that_only_tells_does_not_excuse_a_check_that_is_met():
    with pytest.raises(Refusal, match="met before the student has done anything"):
        try_lesson(lesson("setup = { sample = 'blobs', run = true }", "check.finished = true"))


def test_a_date_has_no_mean_to_type():
    rows = "day,x,y\n" + "".join(
        f"2024-03-{1 + at * at % 27:02},{at % 2 * 9 + at / 50},{at % 5}.5\n" for at in range(20)
    )
    question = "question = { ask = '?', answer_from = 'largest_mean', column = 'day' }"
    with pytest.raises(Refusal, match="not a column of numbers"):
        try_lesson(lesson(f"setup.run = true\nsetup.rows = '''{rows}'''\n{question}"))
