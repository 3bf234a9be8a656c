from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clusterlab
from clusterlab.analysis.baskets import itemsets
from clusterlab.base.errors import Refusal, Stopped
from clusterlab.base.work import Control, controlled_by


def lists(bought):
    return [[f"item{own:03}" for own in np.flatnonzero(row)] for row in bought]


def by_brute_force(baskets, support, confidence, longest):
    sets = [set(basket) for basket in baskets]

    def share(items):
        return sum(own >= set(items) for own in sets) / len(sets)

    rules = {}
    for size in range(2, longest + 1):
        for items in combinations(sorted(set().union(*sets)), size):
            if (both := share(items)) and both >= support:
                for then in items:
                    rest = tuple(own for own in items if own != then)
                    if (sure := both / share(rest)) >= confidence:
                        rules[rest, then] = pytest.approx((both, sure, sure / share([then])))
    return rules


def figures(found):
    return {(tuple(r["if"]), r["then"]): (r["support"], r["confidence"], r["lift"]) for r in found}


def planted(seed, rows=5000):
    """0 brings 1, and 2 with 3 brings 4. The others are noise."""
    random = np.random.default_rng(seed)
    bought = random.random((rows, 30)) < 0.2
    bought[:, 1] = random.random(rows) < np.where(bought[:, 0], 0.8, 0.05)
    bought[:, 4] = random.random(rows) < np.where(bought[:, 2] & bought[:, 3], 0.9, 0.05)
    return bought


BASKETS = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=8), min_size=1, max_size=140)


@pytest.mark.parametrize("pair_cost", [0, 10**12], ids=["pairs in baskets", "bits"])
@settings(max_examples=60)
@given(BASKETS, st.sampled_from([0, 0.05, 0.25]), st.sampled_from([0, 0.4142]), st.integers(2, 6))
def test_all_rules_are_those_of_brute_force(pair_cost, baskets, support, confidence, longest):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(itemsets, "_PAIR_COST", pair_cost)
        found = clusterlab.rules(
            baskets, all=True, min_support=support, min_confidence=confidence, max_items=longest
        )
    assert figures(found) == by_brute_force(baskets, support, confidence, longest)
    assert len(found) == len(figures(found))


@settings(max_examples=60)
@given(BASKETS)
def test_no_listed_rule_has_a_simpler_one_that_is_as_good(baskets):
    every = by_brute_force(baskets, 0, 0, 4)
    for (items, then), own in figures(clusterlab.rules(baskets, top=1000)).items():
        assert own == every[items, then]
        assert own[2] > 1
        for size in range(1, len(items)):
            assert all(every[few, then].expected[1] < own[1] for few in combinations(items, size))


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_find_what_was_planted_and_nothing_else(seed):
    found = figures(clusterlab.rules(lists(planted(seed))))
    assert {(("item000",), "item001"), (("item002", "item003"), "item004")} <= found.keys()
    groups = {"item000", "item001"}, {"item002", "item003", "item004"}
    assert all(any({*items, then} <= own for own in groups) for items, then in found)


@pytest.mark.parametrize(("rows", "items", "share"), [(100, 20, 0.3), (20_000, 100, 0.05)])
def test_noise_gives_no_rule(rows, items, share):
    found = clusterlab.rules(lists(np.random.default_rng(0).random((rows, items)) < share))
    assert not found
    assert "better than chance" in found.notes[-1]


def test_a_few_baskets_give_rules_with_a_caution():
    found = clusterlab.rules([["tea", "jam"], ["tea", "jam"], ["rice"], ["rice", "salt"]])
    assert figures(found) == {(("jam",), "tea"): (0.5, 1, 2), (("tea",), "jam"): (0.5, 1, 2)}
    assert "may be chance" in found.notes[-1]


def test_a_large_bundle_leaves_room_for_a_small_rule():
    random, bought = np.random.default_rng(0), planted(0)
    bought[:, 10:15] = random.random((5000, 5)) < np.where(bought[:, 9:10], 0.8, 0.05)
    found = clusterlab.rules(lists(bought))
    assert len(found) == 20
    assert (("item002", "item003"), "item004") in figures(found)
    assert [r["lift"] for r in found] == pytest.approx(sorted(r["lift"] for r in found)[::-1])


def test_rare_items_are_searched_if_common_ones_give_nothing():
    baskets = [[f"item{own % 1000}"] for own in range(10_000)] + [["gin", "tonic"]] * 30
    found = clusterlab.rules(baskets)
    assert {rule["then"] for rule in found} == {"gin", "tonic"}
    assert found.settings.min_support == 0.001


def test_a_search_that_would_explode_is_refused_or_cut_short():
    baskets = lists(np.random.default_rng(0).random((500, 300)) < 0.5)
    with pytest.raises(Refusal, match=r"too many sets of 3 items.* at most 2 items"):
        clusterlab.rules(baskets, max_items=5)
    assert "more than 2 items" in clusterlab.rules(baskets).notes[-1]
    with pytest.raises(Refusal, match="more than 200,000 rules"):
        clusterlab.rules([basket[:40] for basket in baskets], all=True, max_items=3)


def test_it_can_be_stopped():
    control = Control()
    control.stop.set()
    with controlled_by(control), pytest.raises(Stopped):
        clusterlab.rules([["a", "b"]])
