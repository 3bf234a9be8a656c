import csv
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.cli import main
from clusterlab.samples import SAMPLES


@pytest.fixture
def command(capsys, data, tmp_path):
    """Runs `clusterlab WORDS --json` on a test file; gives the summary and the exported rows."""

    def command(verb, file, words=""):
        out = tmp_path / "labels.csv"
        extra = ["--out", str(out)] if verb == "run" else []
        assert main([verb, str(data / file), *words.split(), "--json", *extra]) == 0
        return json.loads(capsys.readouterr().out), read(out) if extra else None

    return command


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


TRAPS = {
    "gmm_tiny_units": "--algorithm gmm -k 3 --scale none",
    "epoch_offset": "--algorithm meanshift --bandwidth 3 --columns start_s end_s --scale none",
    "dbscan_eps_boundary": "--algorithm dbscan --eps 0.1 --min-samples 3 --scale none",
    "dbscan_shared_border": "--algorithm dbscan --eps 1 --min-samples 4 --scale none",
    "silhouette_noise": "--algorithm dbscan --eps 1.5 --scale none",
    "silhouette_one_cluster": "--algorithm dbscan --eps 1 --scale none",
    "id_column": "-k 2",
    "mixed_units": "-k 2",
    "missing_rows_export": "-k 3",
    "meanshift_zero_bandwidth": "--algorithm meanshift --scale none",
    "meanshift_default_merges": "--algorithm meanshift --scale none",
    "lat_lon": "--algorithm dbscan --metric haversine --eps 2 --min-samples 4",
    "customers": "-k 4",
    "blobs": "-k 4 --scale none",
}


@pytest.mark.parametrize("name", TRAPS)
def test_known_groups_are_found_and_every_cell_is_kept(command, data, name):
    _, rows = command("run", f"{name}.csv", TRAPS[name])
    truth = (data / f"{name}.truth").read_text().splitlines()
    pairs = [(known, row.pop("cluster")) for known, row in zip(truth, rows, strict=True)]
    assert adjusted_rand_score(*zip(*(pair for pair in pairs if pair[0]), strict=True)) > 0.98
    marks = [row.pop("gaps_estimated", "0") for row in rows]
    assert sum(mark != "0" for mark in marks) == (72 if name == "customers" else 0)
    assert rows == read(data / f"{name}.csv")


def test_the_summary_of_the_retail_example(command):
    words = "--scale none --centroid 5.39,2.27 --centroid 5.53,3.34"
    summary, rows = command("run", "retail.csv", words)
    assert "".join(row["cluster"] for row in rows) == "110111111110000010111111010100"
    assert summary["inertia"] == pytest.approx(10.248134)
    assert summary["parameters"]["centroids"] == [[5.39, 2.27], [5.53, 3.34]]
    np.testing.assert_allclose(
        summary["centers"], [[5.026364, 2.831818], [6.311579, 3.005789]], 1e-6
    )


def test_noise_takes_no_part_in_the_silhouette_and_one_cluster_has_none(command):
    summary, _ = command("run", "silhouette_noise.csv", TRAPS["silhouette_noise"])
    assert (summary["noise"], summary["silhouette"]) == (15, pytest.approx(0.910382, abs=1e-6))
    summary, _ = command("run", "silhouette_one_cluster.csv", TRAPS["silhouette_one_cluster"])
    assert (summary["clusters"], summary["silhouette"]) == (1, None)


@pytest.mark.parametrize("algorithm", ["meanshift", "dbscan", "hierarchical", "hdbscan", "genie"])
def test_tied_ratings_give_one_partition_in_any_row_order(data, algorithm):
    frame = pl.read_csv(data / "ties_row_order.csv")
    order = np.random.default_rng(0).permutation(len(frame))
    labels = clusterlab.cluster(frame, algorithm).labels
    assert (
        adjusted_rand_score(labels[order], clusterlab.cluster(frame[order], algorithm).labels) == 1
    )


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "auto"])
def test_the_command_and_the_python_call_agree(command, data, algorithm):
    summary, rows = command("run", "missing_rows_export.csv", f"--algorithm {algorithm} --seed 3")
    result = clusterlab.cluster(data / "missing_rows_export.csv", algorithm, seed=3)
    assert [
        int(row["cluster"]) if row["cluster"] else None for row in rows
    ] == result.labels.tolist()
    assert summary["silhouette"] == result.silhouette


def test_extra_columns_stand_beside_their_own_rows(command):
    words = "--algorithm gmm --scale none --extras silhouette distance probabilities"
    summary, rows = command("run", "missing_rows_export.csv", words)
    assert {row["silhouette"] for row in rows if not row["cluster"]} == {""}
    frame = pl.DataFrame([row for row in rows if row["cluster"]]).cast(pl.Float64)
    points, labels = frame["x", "y"].to_numpy(), frame["cluster"].to_numpy().astype(int)
    np.testing.assert_allclose(frame["silhouette"], silhouette_samples(points, labels), atol=1e-9)
    offsets = points - np.array(summary["centers"])[labels]
    np.testing.assert_allclose(frame["distance"], np.linalg.norm(offsets, axis=1))
    assert np.array_equal(frame.select("^probability_.*$").to_numpy().argmax(axis=1), labels)


def test_an_export_that_is_opened_again_is_not_clustered_on_its_scores(command, tmp_path):
    command("run", "retail.csv", "--algorithm gmm --extras silhouette distance probabilities")
    assert clusterlab.cluster(tmp_path / "labels.csv").summary()["columns"] == ["income", "spend"]


def test_point_types(command):
    words = TRAPS["dbscan_shared_border"] + " --extras point-type"
    types = {
        row["x"]: row["point_type"] for row in command("run", "dbscan_shared_border.csv", words)[1]
    }
    assert (types["1.2"], types["0.3"]) == ("border", "core")


def test_sweep_finds_k_by_silhouette_and_for_gmm_by_bic(command):
    summary, _ = command("sweep", "blobs.csv", "--from 2 --to 6 --scale none")
    assert (summary["best_k"], summary["at_edge"]) == (4, False)
    assert summary["scores"][2]["silhouette"] == pytest.approx(0.7900520050938619)
    words = "--algorithm gmm --from 1 --to 8 --scale none"
    assert command("sweep", "gmm_ratings_collapse.csv", words)[0]["best_k"] == 2
    assert command("sweep", "k_above_distinct.csv", "--to 9")[0]["scores"][-1]["k"] == 3


def test_inspect_lists_every_column(command):
    summary, _ = command("inspect", "customers.csv")
    assert (summary["rows"], len(summary["columns"])) == (1200, 8)
    assert [c["name"] for c in summary["columns"] if c["used"]] == [
        "Age",
        "Income",
        "Spend",
        "Visits",
    ]


@pytest.mark.parametrize("verb", ["run", "sweep", "inspect"])
def test_without_json_the_output_is_readable(capsys, data, verb):
    assert main([verb, str(data / "retail.csv")]) == 0
    assert {"run": "Silhouette 0.", "sweep": "Best by", "inspect": "30 rows"}[
        verb
    ] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("k_above_distinct.csv -k 5", "5 clusters from 3 distinct rows"),
        ("absent.csv", "absent.csv"),
        ("retail.csv --columns age", 'no column "age"'),
        ("retail.csv --centroid -1,2,3", "needs 2 numbers"),
        ("retail.csv --save /no/such/folder/a.clusterlab", "Cannot write"),
        ("retail.csv --centers centers.docx", ".csv"),
        ("retail.csv --extras point-type", "gives no"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(capsys, data, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    file, *rest = words.split()
    assert main(["run", str(data / file), *rest, "--out", "labels.csv"]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_source_is_never_replaced(data, tmp_path):
    (source := tmp_path / "mine.csv").write_bytes((data / "retail.csv").read_bytes())
    assert main(["run", str(source), "--out", str(tmp_path / "." / "mine.csv")]) == 1
    assert source.read_bytes() == (data / "retail.csv").read_bytes()


@pytest.mark.parametrize("words", ["-k 0", "--eps 1", "--algorithm dbscan --eps nan", "--scale x"])
def test_wrong_usage_exits_with_2(data, words):
    with pytest.raises(SystemExit, match="2"):
        main(["run", str(data / "retail.csv"), *words.split()])


def test_the_package_never_imports_qt():
    script = "import sys, clusterlab; clusterlab.cluster([1, 2, 9], k=2); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "clusterlab.results.result" in modules
    assert not [name for name in modules if name.startswith(("PySide6", "pyqtgraph"))]


def test_steps_end_where_cluster_does_and_leave_the_input_alone():
    points = np.random.default_rng(0).normal(size=(80, 2))
    before = points.copy()
    *_, last = clusterlab.steps(points, "gmm", k=3)
    assert np.array_equal(last.labels(), clusterlab.cluster(points, "gmm", k=3).labels)
    assert np.array_equal(points, before)


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "auto"])
@pytest.mark.parametrize("points", [[], [[1, 2]], [[1, 2]] * 9], ids=["none", "one", "all equal"])
def test_too_few_points_give_one_group_or_a_refusal(algorithm, points):
    if not points or (algorithm != "auto" and ALGORITHMS[algorithm].takes("k")):
        cause = "3 clusters from 1 distinct row" if points else "no points"
        with pytest.raises(clusterlab.Refusal, match=cause):
            clusterlab.cluster(points, algorithm)
    else:
        is_noise = algorithm == "hdbscan" or (algorithm == "dbscan" and len(points) == 1)
        result = clusterlab.cluster(points, algorithm)
        assert (result.labels.tolist(), result.silhouette) == ([-is_noise] * len(points), None)


def test_a_misspelled_keyword_is_refused():
    with pytest.raises(clusterlab.Refusal, match="takes no n_clusters"):
        clusterlab.cluster([1, 2, 3], n_clusters=2)


def test_odd_but_honest_arguments_mean_what_they_say(tmp_path):
    points = np.array([0.0, 1, 2, 10, 11, 50])
    for rows in (points > 20, {5}, [5]):
        assert clusterlab.cluster(points, k=2, leave_out=rows, log=None).labels.tolist()[5] is None
    (path := tmp_path / "a.csv").write_text("a\n9\n-99\n1.5\n2\n")
    labels = clusterlab.cluster(path, k=2, missing_codes="-99").labels
    assert labels.mask.tolist() == [False, True, False, False]
    with pytest.raises(clusterlab.Refusal, match="only be given with a file"):
        clusterlab.cluster(points, missing_codes=["50"])
    with pytest.raises(clusterlab.Refusal, match="k is 3, but 2 centroids"):
        clusterlab.cluster(points, k=3, centroids=[[0], [9]])
    known = silhouette_samples(points[:5, None], [0, 0, 0, 1, 1])
    for labels in ([0, 0, 0, 1, 1, None], [*"aaabb", None], np.array([0, 0, 0, 1, 1, -1], object)):
        np.testing.assert_allclose(clusterlab.silhouette(points, labels), [*known, np.nan])


def test_new_rows_are_read_with_the_decimal_mark_that_was_chosen(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text('a\n"1,250"\n"1,300"\n"8,100"\n"8,200"\n')
    assert main(["run", "a.csv", "-k", "2", "--decimal", ",", "--save", "p.clusterlab"]) == 0
    assert main(["predict", "p.clusterlab", "b.csv", "--out", "c.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["sizes"] == [2, 2]


@pytest.mark.parametrize(("sample", "groups"), [("blobs", 4), ("moons", 2), ("circles", 2)])
def test_dbscans_defaults_do_not_break_big_clusters_into_specks(sample, groups):
    document = SAMPLES[sample].document(size=50_000).with_algorithm("dbscan")
    assert document.run().clusters == groups
    assert document.with_settings(eps=0.05).run().parameters["min_samples"] == 5


def test_the_summary_says_why_a_column_is_not_used(capsys, data):
    assert main(["run", str(data / "format-1.csv"), "--columns", "Age", "Spend"]) == 0
    summary = capsys.readouterr().out
    assert "Not used: CustomerID (an ID or code), Name (text), " in summary
    assert "Income (not chosen)" in summary


def test_sweep_never_names_a_collapsed_fit_best(capsys, tmp_path):
    random = np.random.default_rng(1)
    values = random.normal(size=(3, 1500))[np.arange(150) % 3] + random.normal(size=(150, 1500))
    values[0] += 5 * random.normal(size=1500)  # it gets a component of its own
    header = ",".join(f"g{column}" for column in range(1500))
    np.savetxt(path := tmp_path / "wide.csv", values, "%.4f", ",", header=header, comments="")
    words = ["sweep", str(path), "--algorithm", "gmm", "--to", "7"]
    assert main([*words, "--covariance", "diagonal"]) == 0
    said = capsys.readouterr().out
    assert "Best by BIC: k = 3." in said
    assert "too few rows" in said
    assert main([*words[:-1], "3", "--components", "60"]) != 0
    assert "simpler shape" in capsys.readouterr().err
