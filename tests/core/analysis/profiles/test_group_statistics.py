import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.analysis.profiles.group_statistics import Moments, RowGroups


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's own, for nothing but gaps
@given(seed=st.integers(0, 99), sizes=st.lists(st.integers(0, 6), min_size=3, max_size=5))
def test_each_statistic_is_numpys_despite_gaps_noise_and_empty_clusters(seed, sizes):
    random, sizes = np.random.default_rng(seed), [sizes[0] + 2, *sizes[1:]]
    *clusters, noise = np.split(random.permutation(sum(sizes)), np.cumsum(sizes)[:-1])
    column = random.normal(1000, size=sum(sizes))
    column[random.random(len(column)) < 0.3] = np.nan
    column[clusters[0][:2]] = 999, 1001
    groups = RowGroups.of([*clusters, noise])
    values = groups.gathered(column[None])
    found, shares = Moments.of(values, groups), np.array([0.05, 0.5, 0.75])

    parts = [np.append(column[rows], np.nan) for rows in clusters]
    means, inside = np.array(list(map(np.nanmean, parts))), np.concatenate(parts)
    within = sum(np.nansum((part - mean) ** 2) for part, mean in zip(parts, means, strict=True))
    quantiles = [np.nanquantile(part, shares) for part in (*parts, column)]
    contrasts = np.nan_to_num((means - np.nanmean(column)) / np.nanstd(column))
    assert np.allclose(groups.quantiles(values, shares)[0], quantiles, 1e-12, equal_nan=True)
    assert np.allclose(found.means[0], means, 1e-12, equal_nan=True)
    assert np.allclose(found.contrasts[0], contrasts)
    total = np.nansum((inside - np.nanmean(inside)) ** 2)
    assert found.share_between[0] == pytest.approx(1 - within / total, abs=1e-9)
