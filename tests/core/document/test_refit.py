import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.cli import main
from clusterlab.document.cluster_edits import with_merge, with_split
from clusterlab.document.cluster_names import match_names, renamed
from clusterlab.document.document import Document
from clusterlab.document.palette import cluster_colors
from clusterlab.document.project import Project
from clusterlab.document.refit import refit
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame

PLACES = np.array([[20, 50], [40, 90], [60, 50], [75, 95]])


def month(sizes, seed=0, shift=0.0):
    """The rows and their groups."""
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    age, spend = (PLACES[groups] + random.normal(size=(len(groups), 2))).T
    return pl.DataFrame({"age": age + shift * (groups == 0), "spend": spend}), groups


def named(rows, algorithm="kmeans", **settings):
    """Each cluster is called after its group."""
    document = Document.of_table(from_frame(rows[0])).adopting(algorithm, settings)
    result, names = document.run(), ()
    for cluster in range(result.clusters):
        group = rows[1][result.row_labels == cluster][0]
        names = renamed(names, result, cluster, f"Group {group}")
    return replace(document, names=names), result


def looks(document, result, groups):
    """Each group's number, name and color."""
    names = match_names(document.names, result)
    colors = cluster_colors(result.clusters, names)
    numbers = {g: int(np.median(result.row_labels[groups == g])) for g in set(groups.tolist())}
    return {g: (n, names[n].text if n in names else "", colors[n]) for g, n in numbers.items()}


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "latent", "hierarchical", "dbscan"])
def test_the_command_keeps_numbers_names_and_colors(tmp_path, monkeypatch, capsys, algorithm):
    monkeypatch.chdir(tmp_path)
    may, june = month([90, 60, 30]), month([30, 60, 90], seed=1, shift=3)
    document, result = named(may, algorithm, **{"eps": 0.2} if algorithm == "dbscan" else {"k": 3})
    result = result.numbered([2, 0, 1])
    document = replace(document, names=renamed(document.names, result, 1, color="#123456"))
    save_project(tmp_path / "may.clusterlab", Project(document, result))
    june[0].write_csv("june.csv")
    assert main(["predict", "may", "june.csv", "--out", "o.csv", "--refit", "june", "--json"]) == 0
    said, later = json.loads(capsys.readouterr().out), open_project(tmp_path / "june.clusterlab")
    assert said["refit"]["continued"] == [{"from": n, "to": n} for n in range(3)]
    assert looks(later.document, later.result, june[1]) == looks(document, result, may[1])
    assert later.document.recipe == document.recipe
    assert main(["predict", "may", "june.csv", "--out", "o.csv", "--refit", "may"]) != 0


def test_a_large_new_group_does_not_take_its_neighbors_name():
    may, june = month([60, 60, 60]), month([60, 60, 60, 200], seed=1)
    document, result = named(may, "meanshift", bandwidth=0.5)
    again = refit(document, result, june[0])
    found = looks(again.document, again.result, june[1])
    assert found.pop(3)[:2] == (3, "")
    assert found == looks(document, result, may[1])
    assert again.sentences[1:] == ("Cluster 3 is new.",)


def test_a_cluster_that_must_give_up_its_number_keeps_its_name_and_color():
    may = month([60, 60, 60])
    document, result = named(may, "dbscan", eps=0.3)
    before = looks(document, result, may[1])
    gone = next(group for group, look in before.items() if look[0] == 0)
    june = month(60 * (np.arange(3) != gone), seed=1)
    again = refit(document, result, june[0])
    after = looks(again.document, again.result, june[1])
    assert again.continued == {1: 1, 2: 0}
    assert all(look[1:] == before[group][1:] for group, look in after.items())
    assert f"matches the earlier Group {gone}." in again.sentences[1]
    with pytest.warns(UserWarning, match="earlier Cluster 0"):
        assert clusterlab.refit(result, june[0]).clusters == 2


def test_splits_and_merges_are_carried_while_the_clusters_under_them_continue():
    document, result = named(month([200, 200, 200]), "dbscan", eps=0.3)
    document = with_split(document, result, 0)
    document = with_merge(document, document.run(), 1, 2)
    result, (june, _) = document.run(), month([300, 100, 200], seed=1)
    again = refit(document, result, june)
    assert np.mean(again.result.labels == result.predict(june)) > 0.95
    assert len(match_names(again.document.names, again.result)) == 3
    assert len(again.document.edits) == 2
    assert np.mean(clusterlab.refit(result, june).labels == again.result.labels) == 1
    changed = refit(document, result, month([200, 200, 200, 200], seed=1)[0])
    assert (changed.document.edits, changed.result.clusters) == ((), 4)
    assert "splits and merges were dropped" in changed.sentences[-1]


def test_columns_are_read_as_they_were():
    may, june = month([60, 60, 60]), month([60, 60, 60], seed=1)
    words = np.array(["Never", "Sometimes", "Often", "Always"])

    def survey(rows, groups, answers, pets):
        own = {"zone": 10 * groups + 10, "shops": words[answers], "pets": np.array(pets)[groups]}
        return rows.with_columns(**{name: pl.Series(cells) for name, cells in own.items()})

    first = survey(*may, may[1] + (np.arange(180) < 20), ["cat;dog", "dog", "fish;cat"])
    table = from_frame(first, ImportOptions(categories=("zone",)))
    document = Document.of_table(table).with_preparation(columns=tuple(table.names))
    document = document.renaming("age", "Years")
    again = refit(
        document, document.run(), survey(*june, june[1].clip(max=1), ["cat", "dog", "cat"])
    )
    assert again.result.features.encoder.columns == document.run().features.encoder.columns
    assert again.result.features.table["shops"].answers == table["shops"].answers
    assert (again.result.features.table.title("age"), len(again.continued)) == ("Years", 3)


def test_a_later_file_may_have_the_names_that_the_user_gave():
    document, _ = named(month([90, 60, 30]), k=3)
    document, (june, _) = document.renaming("age", "Years"), month([30, 60, 90], seed=1)
    again = refit(document, result := document.run(), june.rename({"age": "Years"}))
    assert again.result.labels.tolist() == result.predict(june).tolist()
    assert again.document.dataset.source.title("age") == "Years"


def test_a_log_is_grouped_again_and_its_key_is_the_id(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def log(name, first):
        who = np.repeat(np.arange(first, first + 60), np.tile([2, 12], 30))
        amount = np.where(who % 2, 200, 10) + np.random.default_rng(first).random(len(who))
        pl.DataFrame({"customer": who, "amount": amount}).write_csv(name)

    log("may.csv", 0), log("june.csv", 4)
    assert main(["run", "may.csv", "--per", "customer", "-k", "2", "--save", "p"]) == 0
    capsys.readouterr()
    assert main(["predict", "p", "june.csv", "--out", "o.csv", "--refit", "q", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert (said["id"], said["new"], said["lost"]) == ("customer", 4, 4)
    later = open_project(tmp_path / "q.clusterlab").result
    assert later.labels.tolist() == pl.read_csv("o.csv")["cluster"].to_list()
    log("others.csv", 500)
    assert main(["predict", "p", "others.csv", "--out", "o.csv"]) == 0
    assert 'no "customer" in common' in capsys.readouterr().out


def purchases(first, last):
    """Of these days. Invoices that begin with C are canceled."""
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(90), np.tile([8, 40], 45))
    day, invoice = random.integers(0, 336, len(who)), np.arange(len(who)) + 500_000
    amount = (np.where(who % 2, 200, 10) * random.uniform(0.8, 1.2, len(who))).round(2)
    lines = {
        "invoice": [f"C{own}" if own % 50 == 0 else f"{own}" for own in invoice],
        "customer": who * 7 + 1000,
        "date": np.datetime64("2026-01-01") + day,
        "amount": amount,
    }
    return pl.DataFrame(lines).filter((first <= day) & (day <= last))


@pytest.mark.parametrize(
    ("first_form", "later_form"), [("%d/%m/%Y", "%d/%m/%Y"), ("%Y%m%d", "%F"), ("%F", "%Y%m%d")]
)
def test_a_log_of_the_latest_days_is_refitted_with_the_earlier_lines(
    tmp_path, monkeypatch, first_form, later_form
):
    monkeypatch.chdir(tmp_path)
    purchases(0, 303).write_csv("year.csv", date_format=first_form)
    purchases(304, 333).write_csv("november.csv", date_format=later_form)
    purchases(334, 335).write_csv("two days.csv", date_format=later_form)
    steps = ["--where", "invoice NOT LIKE 'C%'", "--per", "customer", "-k", "2"]
    assert main(["run", "year.csv", *steps, "--save", "october"]) == 0
    for project, source, refitted, days in [
        ("october", "november.csv", "november", (30, 333)),
        ("november", "two days.csv", "december", (32, 335)),
    ]:
        assert main(["predict", project, source, "--out", "o.csv", "--refit", refitted]) == 0
        later = open_project(tmp_path / f"{refitted}.clusterlab").result
        whole = clusterlab.cluster(purchases(*days), where=steps[1], per="customer", k=2)
        assert later.features.table.as_read.rows == len(purchases(*days))
        np.testing.assert_allclose(later.features.points, whole.features.points)
        assert later.labels.tolist() == pl.read_csv("o.csv")["cluster"].to_list()


@pytest.mark.parametrize("widths", [(6, 0), (0, 6)])
def test_a_log_of_the_latest_days_may_spell_the_customers_otherwise(tmp_path, widths):
    def saved(name, days, width):
        number = pl.col("customer").cast(pl.String).str.extract(r"\d+", 0).cast(int).cast(pl.String)
        purchases(*days).with_columns(number.str.zfill(width)).write_csv(tmp_path / name)
        return tmp_path / name

    result = clusterlab.cluster(saved("year.csv", (0, 303), widths[0]), per="customer", k=2)
    alike, other = (saved(f"{width}.csv", (304, 333), width) for width in widths)
    assert clusterlab.moves(result, other).moves == clusterlab.moves(result, alike).moves
    assert len(result.predict(other)) == len(result.predict(alike))
    assert len(clusterlab.refit(result, other).labels) == len(result.predict(alike))


@pytest.mark.parametrize(
    ("method", "spread", "settings"),
    [("kmeans", 0.3, {"start": "points", "relocate": False}), ("gmm", [6, 0.3], {"restarts": 2})],
)
def test_no_cluster_ends_for_an_unlucky_start(method, spread, settings):
    def rows(seed):
        random = np.random.default_rng(seed)
        groups = random.permutation(np.arange(180) % 3)
        return groups[:, None] * [0, 5] + random.normal(size=(180, 2)) * spread

    def found(points, seed):
        chosen = {"k": 3, "restarts": 1, "scale": "none", "seed": seed, **settings}
        result = clusterlab.cluster(points, method, **chosen)
        return result if result.sizes.tolist() == [60, 60, 60] else None

    tries = ((found(rows(seed), seed), rows(seed + 1), seed) for seed in range(100))
    first, later = next((own, new) for own, new, seed in tries if own and not found(new, seed))
    assert clusterlab.refit(first, later).labels.tolist() == first.predict(later).tolist()


def test_a_filter_holds_and_its_rows_are_counted_apart():
    result = clusterlab.cluster(month([60, 60, 60])[0], where="age < 50", k=2)
    june, _ = month([60, 60, 40], seed=1)
    june[int((june["age"] < 50).arg_max()), "spend"] = None
    said = clusterlab.moves(result, june).summary()
    assert (said["outside"], said["left_out"]) == (40, 1)
    assert clusterlab.refit(result, june).labels.tolist() == result.predict(june).tolist()


def test_an_array_is_refitted():
    result = clusterlab.cluster(month([90, 60, 30])[0].to_numpy(), k=3, numbers=[1, 2, 0])
    june = month([30, 60, 90], seed=1)[0].to_numpy()
    assert np.array_equal(clusterlab.refit(result, june).labels, result.predict(june))
