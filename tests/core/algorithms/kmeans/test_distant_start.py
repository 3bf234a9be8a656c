from itertools import pairwise

import numpy as np
import pytest

from clusterlab.algorithms.kmeans.lloyd import Descent
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.document.document import Document
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN
from clusterlab.geometry.space import Space
from clusterlab.samples import SAMPLES

KMEANS = ALGORITHMS["kmeans"]


def clicks(seed, clumps=3):
    random = np.random.default_rng(seed)
    spots = random.uniform(0, 10, (clumps, 2))[np.arange(random.integers(6, 61)) % clumps]
    return spots + random.normal(0, 0.4, spots.shape)


def both(space, **settings):
    return [list(KMEANS.run(space, start=start, **settings)) for start in ("k-means++", "distant")]


def travel(frames):
    moves = (b.centers - a.centers for a, b in pairwise(frames) if b.step == "move")
    extent = np.ptp(frames[0].space.points, axis=0).max()
    return sum(np.linalg.norm(move, axis=1).mean() for move in moves) / extent


@pytest.mark.parametrize("metric", [EUCLIDEAN, COSINE], ids=lambda metric: metric.name)
@pytest.mark.parametrize("limits", [{}, {"tol": 0.05}, {"max_iter": 1}], ids=str)
def test_it_ends_on_the_default_s_labels_and_says_truly_how_it_began(metric, limits):
    far = 0
    for seed in range(25):
        grid = clicks(seed).round() + 20 * (metric is COSINE)  # which has ties
        points = np.vstack([grid, clicks(seed)]) if seed % 2 else clicks(seed)
        usual, distant = both(Space(points, metric=metric), k=1 + seed % 5, **limits)
        assert np.array_equal(distant[-1].labels(), usual[-1].labels())
        assert distant[-1].objective <= usual[-1].objective * (1 + 1e-8)
        if "on purpose" in distant[0].caption:
            far += 1
            assert {frame.step for frame in distant} == {"start", "assign", "move"}
        else:
            placed = [frame.caption for frame in usual if frame.step != "pick"]
            assert [frame.caption for frame in distant] == placed
    assert far >= 5


def test_centroids_cross_a_good_part_of_the_picture():
    usual, distant = np.transpose([[*map(travel, both(Space(clicks(s))))] for s in range(40)])
    assert np.median(usual) < 0.1
    assert np.quantile(distant, 0.1) > 0.15
    assert (distant >= usual).all()


def test_the_seed_fixes_the_start():
    space = Space(clicks(1))
    first, again, other = (next(KMEANS.run(space, start="distant", seed=s)) for s in (1, 1, 2))
    assert np.array_equal(first.centers, again.centers)
    assert not np.array_equal(first.centers, other.centers)


def test_a_large_table_makes_no_further_run(monkeypatch):
    runs, begin = [], Descent.__init__
    monkeypatch.setattr(Descent, "__init__", lambda *given: runs.append(0) or begin(*given))
    space, counts = SAMPLES["blobs"].document(size=60_000).features().space, []
    for start in ("k-means++", "distant"):
        runs.clear()
        KMEANS.last_frame(space, k=4, start=start)
        counts.append(len(runs))
    assert counts == [10, 10]


def test_only_drawn_points_get_it_and_only_where_the_user_set_no_start():
    drawn, table = SAMPLES["blobs"].document(), SAMPLES["iris"].document()
    assert "start" not in drawn.settings
    assert drawn.for_watching().settings == {"k": 4, "start": "distant"}
    assert drawn.with_settings(start="k-means++").for_watching().settings["start"] == "k-means++"
    assert table.for_watching() == table
    assert table.cleared().settings["start"] == "distant"
    for document, start in ((drawn, "distant"), (table, None)):
        advised = document.advised(document.preparation, "kmeans", {"k": 2})
        assert advised.settings.get("start") == start
    elsewhere = Document().with_algorithm("gmm").for_watching()
    assert elsewhere.with_algorithm("kmeans").settings["start"] == "distant"
