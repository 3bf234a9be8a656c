import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.analysis.profiles.quantities import rounded

LABELS = np.arange(600) % 6


def noisy(means, seed):
    return np.array(means)[LABELS] + np.random.default_rng(seed).normal(0, 1, len(LABELS))


def test_clusters_that_share_their_strongest_traits_are_told_apart(result_with):
    cells = {name: noisy([9, 9, 0, 0, 0, 0], seed) for seed, name in enumerate(["a", "b", "c"])}
    cells["parking"] = noisy([3, -3, 3, -3, 0, 0], 3)
    first, second = describe(result_with(cells, LABELS)).clusters[:2]
    assert all("parking" in own.sentence for own in (first, second))
    assert first.suggested_name.endswith("and parking")
    assert second.suggested_name.endswith("low parking")


def test_a_comparison_is_spelled_out_once(result_with):
    cells = {name: 50 + noisy([-9, 0, 0, 0, 0, 0], seed) for seed, name in enumerate("abc")}
    sentence = describe(result_with(cells, LABELS)).clusters[0].sentence
    assert (sentence.count("against"), sentence.count("overall")) == (1, 3)


def test_a_long_title_is_not_cut(result_with):
    title = "Times that the customer rang the help desk in spring"
    clusters = describe(result_with({title: noisy([9, 0, 0, 0, 0, 0], 0)}, LABELS)).clusters
    assert clusters[0].suggested_name == f"High {title}"


def test_clusters_that_differ_only_in_size(result_with):
    months = ["Jan", "Feb", "Mar", "Apr", "May"]
    cells = {name: 10 * noisy([30, 10] * 3, seed) for seed, name in enumerate(months)}
    high, low = describe(result_with(cells, LABELS % 2)).clusters
    assert high.sentence.startswith("High in all 5 clustered columns, at 1.5 times the average; ")
    assert (high.suggested_name, low.suggested_name) == (
        "High across the board",
        "Low across the board",
    )


def test_an_average_that_follows_from_the_others_is_not_said():
    who = np.repeat(np.arange(60), np.arange(60) % 3 + 2)
    log = pl.DataFrame({"customer": who, "amount": np.where(who % 2, 500.5, 5.5) + who})
    profiles = describe(clusterlab.cluster(log, per="customer", k=2))
    assert "Average amount" in {line.name for line in profiles.table.lines}
    assert not any("Average amount" in own.sentence for own in profiles.clusters)


@pytest.mark.parametrize(
    ("value", "beside", "text"),
    [
        (3.11, 7.88, "3.1"),
        (8318, 1115, "about 8,300"),
        (217.2, 200.9, "217"),
        (3.407, 3.311, "3.41"),
    ],
)
def test_a_speaker_says_two_digits_or_those_that_differ(value, beside, text):
    assert rounded(value, beside) == text
