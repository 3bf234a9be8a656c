import numpy as np
import polars as pl
import pytest
from scipy.stats.contingency import association, crosstab

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.analysis.profiles.profile_table import profile_table

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]
LABELS = np.repeat([0, 1], [50, 150])
JITTER = np.tile([-0.5, 0.5], 100)


def by_cluster(first, second):
    return np.where(LABELS, second, first) + JITTER


def test_every_column_is_there_and_its_figures_are_those_of_polars(customers):
    table, rows = clusterlab.profile(customers), customers.to_frame()
    assert table["column"].unique(maintain_order=True).to_list()[:2] == ["Spend", "Visits"]
    assert table["separation"].is_sorted(descending=True)
    assert set(table.filter(~pl.col("clustered"))["column"]) == {"Region", "Signup"}
    assert profile_table(customers).left_out == ("CustomerID", "Name")
    for line, figure in [
        (pl.col("column") == "Age", pl.col("Age").mean()),
        (pl.col("answer") == "East", (pl.col("Region") == "East").mean()),
    ]:
        own, overall = table.row(by_predicate=line, named=True), rows.select(figure).item()
        assert own["overall"] == pytest.approx(overall)
        for cluster, value in rows.group_by("cluster").agg(figure).drop_nulls().rows():
            assert own[f"cluster_{cluster}"] == pytest.approx(value)
            assert own[f"index_{cluster}"] == pytest.approx(100 * value / overall)
    assert set(table.filter(column="Spend").select("^mark_.*$").row(0)) == {"higher", "lower"}
    assert table.filter(column="Region")["mark_0"].is_null().all()


def test_shares_are_among_those_who_answered_and_rare_answers_are_pooled(result_with):
    towns = [None if row % 9 == 0 else f"town {row % 70}" for row in range(700)]
    result = result_with({"town": towns}, np.arange(700) % 2, columns=["town"], missing="median")
    lines = profile_table(result).lines
    assert (len(lines), lines[-1].answer) == (61, "10 rarer answers")
    assert sum(line.means for line in lines) == pytest.approx([1, 1])


def test_a_category_is_ranked_by_cramers_v(result_with):
    labels = np.arange(30_000) % 3
    codes = labels + np.random.default_rng(0).integers(0, 3, len(labels))
    result = result_with({"plan": np.array(list("abcde"))[codes].tolist()}, labels)
    wanted = association(crosstab(codes, labels).count) ** 2
    assert profile_table(result).lines[0].telling == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "first", "second", "has_index", "sentence"),
    [
        ("Spend", 900, 100, True, "Spend 3.0 times the average, at 900"),
        ("Spend", 100, 900, True, "Spend 100, against 700 overall"),
        ("Profit", 900, -280, False, "Profit 900, against 15 overall"),
        ("CustomerAge", 80, 20, True, "CustomerAge 80, against 35 overall"),
        ("Stars", 4.5, 1.5, True, "Stars 4.5, against 2.2 overall"),
        ("Q7", 4.5, 1.5, True, "Q7 4.5, against 2.2 overall"),
        ("max_temp", 30, 2, False, "max_temp 30, against 9 overall"),
        ("Built", 2020, 1980, False, "Built 2,020, against 1,990 overall"),
    ],
)
def test_ratios_are_for_amounts_only(result_with, name, first, second, has_index, sentence):
    profiles = describe(result_with({name: by_cluster(first, second)}, LABELS))
    assert profiles.table.lines[0].has_index == has_index
    assert profiles.clusters[0].sentence == sentence


def test_a_category_that_was_not_clustered_is_said_and_gives_the_name(result_with):
    plan = ["family"] * 41 + ["basic"] * 9 + ["family"] * 9 + ["basic"] * 141
    result = result_with({"Spend": by_cluster(900, 100), "Plan": plan}, LABELS, columns=["Spend"])
    first, _ = describe(result).clusters
    assert first.sentence.endswith("; 82% are on the family plan, against 25% overall")
    assert first.suggested_name == "Family"


@pytest.mark.parametrize(
    ("levels", "said", "name", "rule"),
    [
        (AGREE, "90% agree with", "Agree: Price", "Agree or Strongly agree"),
        (OFTEN, "90% answer Often or Always to", "Often: Price", "Often or Always"),
    ],
)
def test_a_worded_scale_has_its_mean_and_its_answers(result_with, levels, said, name, rule):
    steps = np.repeat([4, 3, 2, 2, 1, 0], [25, 20, 5, 50, 50, 50])
    profiles = describe(result_with({"Price": [levels[step] for step in steps]}, LABELS))
    assert [line.answer for line in profiles.table.lines] == [None, *levels]
    assert profiles.table.lines[0].means.tolist() == [4.4, 2]
    first, second = profiles.clusters
    assert first.sentence == f"{said} “Price”, against 22% overall"
    assert (first.suggested_name, first.rule.text) == (name, f"“Price” is {rule}")
    assert second.rule.text.startswith(f"“Price” is from {levels[0]} to ")


def test_names_are_short_and_distinct_also_from_the_users():
    profiles = describe(clusterlab.cluster(np.random.default_rng(0).normal(size=(900, 3)), k=60))
    names = profiles.titles({})
    assert len(set(names)) == 60
    assert max(map(len, names)) < 45
    titles = profiles.titles({5: names[0].upper()})
    assert (titles[0], titles[5]) == (f"{names[0]} (0)", names[0].upper())


def test_a_name_does_not_claim_what_holds_for_few(result_with):
    zone = ["East"] * 20 + ["West"] * 180
    steps = np.repeat([0, 2, 2, 4], [20, 30, 140, 10])
    for cells, name in [
        ({"Zone": zone}, "More East"),
        ({"Price": [AGREE[step] for step in [*steps[:-2], 1, 3]]}, "More often disagree: Price"),
    ]:
        assert describe(result_with(cells, LABELS)).clusters[0].suggested_name == name
