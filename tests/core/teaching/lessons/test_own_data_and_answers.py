from dataclasses import replace

import numpy as np
import pytest

from clusterlab.analysis.profiles.column_profiles import profile_columns
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import number
from clusterlab.samples import SAMPLES
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.lesson_file import parse_lesson
from clusterlab.teaching.lessons.library import FOLDER
from clusterlab.teaching.lessons.personal_data import own_seed

ASK = "question = { ask = '?', answer_from = 'largest_size' }"


def last_step(*steps, top="title = 'Lab'"):
    parts = (f"[[step]]\ntitle = '{at}'\ntext = 'Do.'\n{own}" for at, own in enumerate(steps))
    return parse_lesson("\n".join([top, *parts]), FOLDER).steps[-1]


def opening(step):
    return step.setup.document(step.setup.data.load())


def finished(document):
    result = document.run()
    return State(document, result, len(result.frames) - 1)


def unmet(step, document):
    return step.requirement.unmet(finished(document), step.setup.data.load())


def test_a_newer_format_is_refused_before_its_unknown_keys():
    with pytest.raises(Refusal, match=r"newer ClusterLab \(format 3"):
        last_step("", top="format = 3\ntitle = 'Lab'\nvideo = 1")


@pytest.mark.parametrize(("top", "lead"), [("", 2), ("format = 1", 2), ("format = 2", 0)])
def test_the_first_format_counts_frames_from_the_start(top, lead):
    step = last_step(
        "setup = { sample = 'retail', settings.k = 3, frame = 0 }\ncheck.frame = 1",
        top=f"{top}\ntitle = 'Lab'",
    )
    result = (document := opening(step)).run()
    assert [frame.step for frame in result.frames[:3]] == ["pick", "pick", "start"]
    assert step.setup.position(result) == lead
    met = [at for at in range(5) if not step.check.unmet(State(document, result, at))]
    assert met == [lead + 1]


@pytest.mark.parametrize("algorithm", ["hdbscan", "spectral"])
def test_frame_0_of_a_method_that_had_no_steps_is_still_its_result(algorithm):
    step = last_step(f"setup = {{ sample = 'moons', algorithm = '{algorithm}', frame = 0 }}")
    result = opening(step).run()
    assert step.setup.position(result) == len(result.frames) - 1 > 0


def first_column(step, student):
    return step.setup.data.load(student).dataset.source.columns[0].values.tolist()


@pytest.mark.parametrize("sample", ["blobs", "iris"])
def test_data_follow_the_name_and_the_lesson_but_not_the_typing(sample):
    lines = f"setup = {{ sample = '{sample}', per_student = true }}"
    step = last_step(lines)
    own = first_column(step, "Zoë Strauß")
    assert first_column(step, "  ZOE\u0308\u00a0 strauss ") == own
    assert first_column(step, "Ann Lee") != own
    assert first_column(last_step(lines, top="title = 'Other'"), "Zoë Strauß") != own
    assert first_column(last_step(lines, "setup.run = true"), "Zoë Strauß") == own


def test_a_name_gives_the_data_that_files_already_handed_in_were_made_on():
    assert own_seed("Lab", "Ann Lee", 0) == 576027112
    rows = "\\n".join(["a,b", *(f"{row * 1.5},{row % 3}" for row in range(10))])
    step = last_step(f'setup = {{ rows = "{rows}", per_student = true }}')
    assert first_column(step, "Ann Lee") == [0.0, 1.5, 3.0, 4.5, 7.5, 9.0, 10.5, 12.0]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("setup = { blank = true, per_student = true }", "needs data"),
        ("question = { ask = '?', answer_from = 'size' }", "must be one of clusters"),
        ("question = { ask = '?', answer_from = 'noise', answer = 1 }", "takes the place"),
        ("question = { ask = '?', answer_from = 'largest_mean' }", "column is missing"),
        ("question = { ask = '?', answer_from = 'noise', column = 'x' }", "does not go with"),
    ],
)
def test_a_misused_key_is_refused(lines, words):
    with pytest.raises(Refusal, match=words):
        last_step(lines)


def question(source, more=""):
    asked = f"question = {{ ask = '?', answer_from = '{source}'{more} }}"
    step = last_step(f"setup.sample = 'wine'\n{asked}")
    return step.question, finished(opening(step))


def test_each_number_is_accepted_as_the_window_shows_it_and_its_neighbor_is_not():
    result = question("rows")[1].result
    (profile,) = profile_columns(result, [result.features.table["proline"]])
    largest, smallest = profile.means[[result.sizes.argmax(), result.sizes.argmin()]]
    column = ", column = 'proline'"
    for source, more, shown, last_digit in [
        ("clusters", "", "3", 1),
        ("noise", "", "0", 1),
        ("rows", "", "178", 1),
        ("iterations", "", str(result.final.iteration), 1),
        ("largest_size", "", str(max(result.sizes)), 1),
        ("smallest_size", "", str(min(result.sizes)), 1),
        ("silhouette", "", f"{result.silhouette:.2f}", 0.01),
        ("objective", "", number(result.final.objective, 5), 1),
        ("largest_mean", column, profile.text(largest), 1),
        ("smallest_mean", column, profile.text(smallest), 1),
    ]:
        asked, state = question(source, more)
        assert asked.accepts_in(state, shown), source
        assert not asked.accepts_in(state, str(float(shown.replace(",", "")) + last_digit)), source


def test_a_mean_is_also_accepted_as_its_sentence_rounds_it():
    asked, state = question("largest_mean", ", column = 'alcohol'")
    (profile,) = profile_columns(state.result, [state.result.features.table["alcohol"]])
    mean = profile.means[state.result.sizes.argmax()]
    spoken = profile.spoken(mean, profile.mean)
    assert spoken != profile.text(mean)
    assert asked.accepts_in(state, spoken)


def test_a_setup_carries_the_rarer_choices_on():
    first = "setup = { sample = 'wine', log = ['proline'], components = 2, axes = ['ash', 'hue'] }"
    document = opening(last_step(first, "setup.weights.hue = 2"))
    own = document.preparation
    assert (own.log, own.components, own.weights) == (("proline",), 2, {"hue": 2})
    assert (document.view.x, document.view.y) == ("ash", "hue")
    assert not opening(last_step(first, "setup.sample = 'iris'")).preparation.log


def test_within_widens_the_tolerance():
    asked, state = question("rows", ", within = 2")
    assert [asked.accepts_in(state, given) for given in ("176", "175")] == [True, False]


def test_any_of_the_clusters_that_tie_for_the_largest_is_right():
    step = last_step(
        "setup = { sample = 'blobs', settings.k = 4 }\n"
        "question = { ask = '?', answer_from = 'largest_mean', column = 'x' }"
    )
    state = finished(opening(step))
    assert all(step.question.accepts_in(state, str(x)) for x in state.result.centers[:, 0])


def test_a_computed_answer_demands_the_setup_where_no_check_says_otherwise():
    step = last_step("setup.sample = 'iris'\ncheck.settings.k = 4", ASK)
    right = opening(step).with_settings(k=4)
    moved = right.dataset.moving(np.array([0]), right.preparation.columns[:1], np.array([[9.0]]))
    assert unmet(step, right) == ""
    for wrong, words in [
        (opening(step), "Set Clusters (k) to 4"),
        (right.with_settings(seed=3), "Set Seed to 0"),
        (right.with_algorithm("gmm"), "Choose k-means"),
        (right.with_preparation(scale="none"), "scaling"),
        (right.using(right.preparation.columns[:1], False), "Other columns"),
        (right.with_dataset(moved), "points have been changed"),
        (right.with_dataset(right.dataset.removing(np.array([3]))), "points have been changed"),
        (replace(right, edits=right.run().merge(0, 1).edits), "split or merged"),
        (right.with_missing_codes(right.preparation.columns[0], ["5.1"]), "Data page"),
    ]:
        assert words in unmet(step, wrong)
    assert "press Run" in step.requirement.unmet(State(right), step.setup.data.load())


def test_an_estimated_setting_must_stay_estimated():
    step = last_step(f"setup = {{ sample = 'moons', algorithm = 'dbscan' }}\n{ASK}")
    assert unmet(step, opening(step)) == ""
    assert "(eps) has been changed" in unmet(step, opening(step).with_settings(eps=5.0))


def test_a_sample_of_the_same_name_is_not_the_steps_data():
    step = last_step(f"setup = {{ sample = 'blobs', per_student = true }}\n{ASK}")
    assert "not the step's data" in unmet(step, step.setup.document(SAMPLES["blobs"].document()))


def test_a_puzzle_leaves_the_settings_free_but_not_the_method():
    step = last_step(
        f"setup = {{ sample = 'moons', algorithm = 'dbscan' }}\ncheck.clusters = 2\n{ASK}"
    )
    document = opening(step)
    assert [unmet(step, document.with_settings(eps=eps)) for eps in (0.12, 0.3)] == ["", ""]
    assert "number of clusters" in unmet(step, document.with_settings(eps=5.0))
    assert "Choose DBSCAN" in unmet(step, document.adopting("kmeans", {"k": 2}))
