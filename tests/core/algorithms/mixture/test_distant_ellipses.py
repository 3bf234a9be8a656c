import numpy as np
import pytest
from sklearn.datasets import make_blobs

from clusterlab.algorithms.mixture.covariances import COVARIANCES
from clusterlab.algorithms.mixture.gmm import ALGORITHM
from clusterlab.geometry.space import Space
from clusterlab.samples import SAMPLES


def both(space, **settings):
    return [list(ALGORITHM.run(space, start=own, **settings)) for own in ("k-means++", "distant")]


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("columns", [1, 2, 5])
def test_it_ends_on_the_default_s_labels_and_says_truly_how_it_began(covariance, columns):
    far = 0
    for seed in range(8):
        points = make_blobs(150, columns, cluster_std=0.7, random_state=seed)[0]
        usual, distant = both(Space(points), k=1 + seed % 4, covariance=covariance)
        assert np.array_equal(distant[-1].labels(), usual[-1].labels())
        assert distant[-1].objective >= usual[-1].objective - 0.01
        is_other = not np.array_equal(distant[0].centers, usual[0].centers)
        assert is_other == ("on purpose" in distant[0].caption)
        far += is_other
    assert far >= 4


def test_the_ellipses_turn_a_long_way():
    _, frames = both(SAMPLES["stretched"].document().features().space, k=3)
    first, last = (np.linalg.eigh(frames[at].ellipses.covariances)[1][..., -1] for at in (0, -1))
    assert (np.degrees(np.arccos(np.abs((first * last).sum(axis=1)))) > 45).all()


def test_a_large_table_is_spared_the_detour():
    usual, distant = both(Space(make_blobs(40_000, random_state=0)[0]), k=3)
    assert "no bad start" in distant[0].caption
    assert [frame.caption for frame in distant[1:]] == [frame.caption for frame in usual[1:]]
