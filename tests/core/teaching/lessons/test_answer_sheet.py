"""The numbers and claims in the built-in lessons are what ClusterLab really gives."""

import numpy as np
import pytest

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, lay_out
from clusterlab.analysis.outliers import outliers
from clusterlab.analysis.scores.agreement import agreement
from clusterlab.analysis.scores.k_sweep import CRITERIA, Sweep
from clusterlab.results.probe import probe
from clusterlab.teaching.authoring.solving.lesson_check import try_lesson
from clusterlab.teaching.lessons.library import built_in


def scene(lesson, step, **preparation):
    setup = built_in()[lesson - 1].steps[step - 1].setup
    return setup.document(setup.data.load()).with_preparation(**preparation)


def run(lesson, step, **settings):
    return scene(lesson, step).with_settings(**settings).run()


def accepts(lesson, step, value):
    return built_in()[lesson - 1].steps[step - 1].question.accepts(str(value))


def sweep(document, criterion):
    runs = Sweep(document.features(), ALGORITHMS[document.algorithm], document.settings)
    readings = {k: CRITERIA[criterion].measure(result) for k, result in runs.results(2, 10)}
    return CRITERIA[criterion].best(readings), {k: r.value for k, r in readings.items()}


def probed(result, *spot):
    return probe(result, result.features.encoder.encode(np.array([spot]))[0], ["a", "b", "c"])


def two_places(*values):
    return " ".join(f"{value:.2f}" for value in values)


@pytest.mark.parametrize("lesson", built_in(), ids=lambda lesson: lesson.title)
def test_a_lesson_is_sound_and_helps_at_every_step(lesson):
    try_lesson(lesson)
    assert 5 <= lesson.minutes <= 10
    assert all(step.hint and step.takeaway for step in lesson.steps)


def test_what_clustering_is():
    blobs = run(1, 2, k=4)
    assert all(accepts(1, 2, size) for size in blobs.sizes)
    assert two_places(run(1, 4).silhouette, blobs.silhouette) == "0.38 0.79"
    setosa, *others = agreement(run(1, 5), "species").counts
    assert (setosa.max(), sum(others)[setosa.argmax()]) == (50, 0)


def test_kmeans_by_hand():
    result = run(2, 2)
    incomes = result.features.table["income"].values[result.frames[1].labels() == 0]
    assert accepts(2, 2, len(incomes))
    assert accepts(2, 3, np.hypot(6.20 - 5.53, 2.68 - 3.34))
    assert incomes.sum() == pytest.approx(35.89)
    assert accepts(2, 4, incomes.mean())
    assert accepts(2, 5, result.final.objective)
    assert round(result.frames[1].objective, 1) == 25.7
    assert result.centers.round(1).tolist() == [[5.0, 2.8], [6.3, 3.0]]
    assert two_places(*probed(result, 5.5, 3.5).values) == "0.82 0.95"


def test_bad_starts():
    stuck = run(3, 1)
    assert accepts(3, 1, stuck.final.objective)
    for frame in (stuck.frames[0], stuck.final):
        assert (stuck.features.encoder.decode(frame.centers)[:, 1] > 6).sum() == 2  # the top group
    for mend in ({"seed": 1}, {"restarts": 10}, {"start": "k-means++"}, {"relocate": True}):
        assert accepts(3, 3, run(3, 1, **mend).final.objective)
    plain = scene(3, 1)
    inertias = [plain.with_settings(seed=seed).run().final.objective for seed in range(100)]
    assert 35 <= sum(inertia > 200 for inertia in inertias) <= 45


def test_choosing_k():
    elbow, inertia = sweep(scene(4, 2), "inertia")
    assert accepts(4, 2, elbow)
    assert (round(inertia[2]), round(inertia[3] - inertia[4])) == (1763, 538)
    assert inertia[4] - inertia[5] < 16
    best, silhouettes = sweep(scene(4, 4), "silhouette")
    assert accepts(4, 4, silhouettes[best])
    assert [k for k, value in silhouettes.items() if value >= 0.7] == [4]
    assert {round(value, 1) for value in sweep(scene(4, 5), "silhouette")[1].values()} == {0.4}
    assert accepts(4, 6, sweep(scene(4, 6), "silhouette")[0])


def test_why_scale_matters():
    assert sorted(run(5, 1).centers[:, 0].round()) == [42, 46]
    assert sorted(scene(5, 3, scale="standard").run().centers[:, 0].round()) == [26, 62]
    raw, scaled = run(5, 4), scene(5, 5, scale="standard").run()
    alone = scene(5, 4, columns=("proline",)).run()
    assert len(set(zip(raw.labels, alone.labels, strict=True))) == 3
    before, after = agreement(raw, "cultivar"), agreement(scaled, "cultivar")
    assert accepts(5, 5, after.adjusted_rand)
    assert 178 - after.counts.max(axis=1).sum() == 6
    assert two_places(before.adjusted_rand, raw.silhouette, scaled.silhouette) == "0.37 0.57 0.28"


def test_gmm():
    full = run(6, 3)
    assert accepts(6, 3, 100 * max(probed(full, 0, 1.2).values))
    for shape in ("tied", "diagonal", "spherical"):
        pairs = set(zip(full.labels, run(6, 4, covariance=shape).labels, strict=True))
        assert (len(pairs) == 3) is (shape == "tied")
    assert accepts(6, 5, sweep(scene(6, 5), "bic")[0])
    assert two_places(full.silhouette, run(6, 1).silhouette) == "0.30 0.41"


def test_mean_shift():
    usual = run(7, 2)
    assert accepts(7, 2, usual.clusters)
    assert round(usual.parameters["bandwidth"], 3) == 0.586
    assert run(7, 3, bandwidth=0.3).clusters >= 24
    widths = (0.5, 0.7, 1, 1.5, 2, 2.5, 4)
    assert [run(7, 4, bandwidth=width).clusters for width in widths] == [4, 4, 4, 4, 4, 3, 1]


def test_dbscan():
    usual, tiny, narrow = run(8, 4), run(8, 2), run(8, 4, eps=0.05)
    assert (usual.clusters, usual.noise) == (2, 1)
    assert tiny.final.core().tolist() == [True] * 4 + [False] * 3
    assert tiny.labels.tolist() == [0, 0, 0, 0, 0, -1, -1]
    assert accepts(8, 4, narrow.noise / 5)
    assert two_places(usual.silhouette, narrow.silhouette) == "0.33 0.59"
    sizes = [run(8, 5, eps=eps).sizes.tolist() for eps in (0.1, 0.33, 0.35)]
    assert sizes == [[245, 247], [250, 250], [500]]
    assert run(8, 6, eps=0.2).noise > 150
    assert run(8, 6, eps=0.8).sizes.max() == 334


def test_trees():
    heights = [frame.objective for frame in run(9, 2).frames[1:]]
    assert heights == pytest.approx([1, 1.5, 2, 3, 4])
    assert run(9, 3, k=3).labels.tolist() == [0, 0, 0, 1, 1, 2]
    assert run(9, 4, k=4).final.objective < 6 < run(9, 4, k=3).final.objective / 3
    for linkage in ("ward", "complete", "average", "single"):
        assert (run(9, 5, linkage=linkage).sizes.tolist() == [250, 250]) is (linkage == "single")
    assert accepts(9, 6, run(9, 6).sizes.min())


def test_many_columns_and_odd_rows():
    layout = lay_out(scene(10, 2).features(), View())
    assert ["36%" in layout.axes[0].title, "19%" in layout.axes[1].title] == [True, True]
    assert layout.directions["flavanoids"] == pytest.approx([0.92, 0], abs=0.01)
    flat = scene(10, 3, components=2).run()
    assert two_places(agreement(flat, "cultivar").adjusted_rand) == "0.90"
    parcels = scene(10, 4)
    odd = np.flatnonzero(outliers(parcels.features()).flagged)
    assert (odd + 1).tolist() == [17, 34]
    assert two_places(parcels.run().silhouette) == "0.73"
    assert accepts(10, 6, parcels.with_dataset(parcels.dataset.removing(odd)).run().silhouette)


def test_segmenting_a_survey():
    table = scene(12, 1).dataset.source
    levels = {word: place for place, word in table["The place is clean"].answers.levels.items()}
    assert accepts(12, 1, levels["Agree"])
    assert (table.rows, table["Age"].gaps.sum()) == (240, 3)
    assert np.ptp(table["Age"].values[~table["Age"].gaps]) < 60
    result = run(12, 5, k=3)
    assert (result.left_out, accepts(12, 4, result.sizes.max())) == (0, True)
    assert set(result.known_means(table["The place is clean"].values).round(1)) <= {3.8, 3.9}
    youngest, *others = np.sort(result.known_means(table["Age"].values))
    assert accepts(12, 6, youngest)
    assert np.round(others).tolist() == [37, 48]
