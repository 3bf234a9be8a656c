"""Whole jobs that must come out right with nothing set."""

import json
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from command_lines import arguments_of
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.copied_code import as_command, as_python
from clusterlab.tables.reading import read_table


def customers(rows=90, seed=0):
    truth = np.arange(rows) % 3
    centers = np.array([[25, 30, 400], [45, 8, 2500], [68, 19, 1300]])
    noise = np.random.default_rng(seed).normal(size=(rows, 3))
    return truth, (centers[truth] + noise * [2.5, 1.4, 90]).round(1)


@pytest.fixture
def flawed(tmp_path, monkeypatch):
    """A file with two ages of 999 and a mistyped amount."""
    monkeypatch.chdir(tmp_path)
    points = customers()[1]
    points[:2, 0], points[2, 2] = 999, points[2, 2] * 1000
    pl.DataFrame(points, ["age", "visits", "spend"]).write_csv(tmp_path / "in.csv")
    return tmp_path / "in.csv"


def said(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_far_out_numbers_shape_no_cluster_and_are_named(flawed, capsys):
    run = said(capsys, "run in.csv -k 3")
    assert (run["sizes"], run["left_out"], run["estimated"]) == ([30, 30, 30], 0, 3)
    assert max(age for age, _, _ in run["centers"]) < 70
    assert '"age" in row 1 ("999.0") and 1 more; "spend" in row 3' in run["cautions"][0]
    columns = said(capsys, "inspect in.csv")["columns"]
    assert [column["extremes"] for column in columns] == [[0, 1], [], [2]]


@pytest.mark.parametrize(
    ("options", "gaps"),
    [
        ("--keep-extremes", 0),
        ("--keep-extremes age", 1),
        ("--keep-extremes --missing-in age=999", 2),
    ],
)
def test_the_command_keeps_them_or_names_the_codes(flawed, capsys, options, gaps):
    assert said(capsys, f"run in.csv -k 3 {options}")["estimated"] == gaps


@pytest.mark.parametrize("option", ["--keep-extremes agee", "--missing-in agee=9"])
def test_a_misspelled_column_is_refused(flawed, capsys, option):
    assert main(f"inspect in.csv {option}".split()) == 1
    assert 'no column "agee"' in capsys.readouterr().err


def test_a_frame_is_read_as_its_file_is_and_an_array_is_left_alone(flawed):
    frame = pl.read_csv(flawed)
    result = clusterlab.cluster(frame, k=3)
    assert (result.estimated, result.notes[0][:23]) == (3, "Read 3 numbers as gaps,")
    assert clusterlab.cluster(frame, k=3, keep_extremes=True).estimated == 0
    assert clusterlab.cluster(frame.to_numpy(), k=3).estimated == 0


def test_a_project_and_copied_code_follow_what_was_kept(flawed, tmp_path, monkeypatch, capsys):
    document = Document.of_table(read_table(flawed)).with_settings(k=3)
    save_project(tmp_path / "p.clusterlab", Project(document, document.run()))
    document = open_project(tmp_path / "p.clusterlab").document.keeping_extremes(["age"])
    visits = document.dataset.source["visits"].cells[9]
    document = document.with_missing_codes("visits", [visits])
    result = document.run()
    assert result.features.estimated[[0, 1, 2, 9]].tolist() == [False, False, True, True]
    exec(as_python(document, result), scope := {})
    assert scope["result"].row_labels.tolist() == result.row_labels.tolist()
    assert main([*arguments_of(as_command(document, result)), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sizes"] == result.sizes.tolist()


def test_a_project_gets_its_suffix_and_is_found_without_it(flawed, capsys):
    said(capsys, "run in.csv -k 3 --save segments")
    assert [path.name for path in flawed.parent.glob("seg*")] == ["segments.clusterlab"]
    assert said(capsys, "predict segments in.csv --out out.csv")["sizes"] == [30, 30, 30]


@pytest.mark.parametrize("scale", ["standard", "minmax", "robust"])
def test_tiny_values_cluster_as_their_multiples_do(scale):
    truth, points = customers()
    labels = clusterlab.cluster(points * 1e-170, k=3, scale=scale).labels
    assert adjusted_rand_score(truth, labels) == 1


def test_tiny_values_are_refused_unscaled():
    with pytest.raises(Refusal, match="too little to measure"):
        clusterlab.cluster(customers()[1] * 1e-170, k=3, scale="none")


@pytest.mark.parametrize("rows", [15, 30, 60, 300])
def test_mean_shift_keeps_small_groups_whole(rows):
    for seed in range(5):
        truth, points = customers(rows, seed)
        result = clusterlab.cluster(points, "meanshift")
        assert adjusted_rand_score(truth, result.labels) == 1
        again = clusterlab.cluster(points, "meanshift", bandwidth=result.parameters["bandwidth"])
        assert again.labels.tolist() == result.labels.tolist()


def test_a_mixture_too_large_for_memory_is_refused():
    points = np.random.default_rng(0).normal(size=(120, 2000))
    with pytest.raises(Refusal, match="100 tilted ellipses can have 264 columns at most"):
        clusterlab.cluster(points, "gmm", k=100)


def test_a_large_mixture_forgets_its_middle_steps_and_ends_the_same(monkeypatch):
    points = np.random.default_rng(0).normal(size=(200, 2))
    every = list(clusterlab.steps(points, "gmm", k=3))
    monkeypatch.setattr("clusterlab.algorithms.mixture.expectation_maximization._MOST_KEPT", 24)
    some = list(clusterlab.steps(points, "gmm", k=3))
    assert len(some) == 7 < len(every)
    assert (some[-1].objective, some[-1].iteration) == (every[-1].objective, every[-1].iteration)
    assert some[-1].labels().tolist() == every[-1].labels().tolist()


@pytest.mark.parametrize("words", [["inspect", "in.csv"], ["--help"]])
def test_a_closed_pipe_is_quiet(flawed, words):
    reader, writer = os.pipe()
    os.close(reader)
    program = "import sys, clusterlab.cli; sys.exit(clusterlab.cli.main())"
    with os.fdopen(writer) as closed:
        done = subprocess.run(
            [sys.executable, "-c", program, *words], stdout=closed, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (0, b"")


def test_hdbscan_makes_no_cluster_of_each_pile_of_ratings():
    truth = np.arange(300) % 3
    centers = np.array([[1.5, 1.5, 4.5], [4.5, 1.5, 1.5], [3, 4.7, 3]])
    noise = np.random.default_rng(0).normal(0, 0.5, (300, 3))
    result = clusterlab.cluster((centers[truth] + noise).round().clip(1, 5), "hdbscan")
    assert result.clusters == 3
    assert adjusted_rand_score(truth, result.labels) > 0.9


def test_auto_takes_no_repeated_row_for_a_cluster():
    truth, points = customers(150)
    labels = clusterlab.cluster(points.repeat(8, axis=0), "auto").labels
    assert adjusted_rand_score(truth.repeat(8), labels) == 1
    cloud = np.random.default_rng(0).normal(size=(150, 2))
    assert clusterlab.cluster(cloud.repeat(8, axis=0), "auto").clusters == 1
