import numpy as np
import pytest

from clusterlab.analysis.layouts import stacks as module
from clusterlab.analysis.layouts.stacks import MOST_STACKS, find_stacks


def ratings(rows, levels=5):
    return np.random.default_rng(1).integers(1, levels + 1, (rows, 2)).astype(float)


@pytest.mark.parametrize("rows", [40, 600, 50_000])
def test_each_shared_spot_is_a_stack_of_just_its_rows(rows):
    xy = ratings(rows)
    stacks = find_stacks(xy)
    sizes = np.unique(xy, axis=0, return_counts=True)[1]
    assert stacks.sizes.tolist() == sorted(sizes[sizes > 1], reverse=True)
    assert len(stacks.singles) == np.count_nonzero(sizes == 1)
    for stack, spot in enumerate(stacks.xy):
        assert np.array_equal(stacks.points(stack), np.flatnonzero((xy == spot).all(axis=1)))
    assert stacks.steps == pytest.approx([1, 1])


def test_a_tally_counts_each_code_in_each_stack():
    xy = np.array([[0, 0], [1, 1], [1, 1], [2, 0], [1, 1], [0, 0]], float)
    codes = np.array([0, 1, 2, 2, 1, 0], np.int32)
    assert find_stacks(xy).tally(codes, 3).tolist() == [[0, 2, 1], [2, 0, 0]]


def test_rounding_does_not_part_a_stack_even_on_an_axis_of_nothing_else():
    noise = np.random.default_rng(2).normal(size=(600, 2)) * 1e-15
    assert len(find_stacks(ratings(600) + noise).sizes) == 25
    assert len(find_stacks(ratings(600) * [1, 0] + noise, aspect=1.0).sizes) == 5


def test_a_far_row_merges_nothing_and_a_row_with_no_place_is_in_nothing():
    stacks = find_stacks(np.vstack([ratings(600), [[1e11, 1], [np.nan, 1], [np.nan, 1]]]))
    assert (len(stacks.sizes), stacks.singles.tolist()) == (25, [600])
    assert stacks.of_point[-3:].tolist() == [-1, -1, -1]


def test_estimates_off_the_grid_leave_its_step_alone():
    stacks = find_stacks(np.vstack([ratings(600), [[3.02, 2]] * 3]))
    assert stacks.steps == pytest.approx([1, 1])


def test_measurements_are_judged_by_a_sample_and_a_stray_duplicate_is_let_be(monkeypatch):
    xy, keyed, keys = np.random.default_rng(3).normal(size=(100_000, 2)), [], module._keys
    xy[1] = xy[0]
    monkeypatch.setattr(module, "_keys", lambda cells: keyed.append(len(cells)) or keys(cells))
    assert find_stacks(xy) is None
    assert find_stacks(xy[:150]) is None
    assert max(keyed) < 5000


def test_too_many_stacks_are_left_to_shading():
    assert find_stacks(ratings(100_000, levels=int(MOST_STACKS**0.5) + 2)) is None


@pytest.mark.parametrize("along", [0, 1])
def test_a_rating_against_a_measurement_is_cut_into_round_bands(along):
    xy = ratings(20_000)
    xy[:, along] = np.arange(len(xy)) % 200
    stacks = find_stacks(xy)
    assert (stacks.bands[along], stacks.bands[1 - along]) == (20, 0)
    assert stacks.sizes.sum() == len(xy)
    for stack, spot in enumerate(stacks.xy):
        own = xy[stacks.points(stack)]
        assert len(set(own[:, along] // 20)) == len(set(own[:, 1 - along])) == 1
        assert spot == pytest.approx(own.mean(axis=0))
    assert find_stacks(xy[:150]) is None  # few enough to be told apart
