import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command_lines import arguments_of

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.export.copied_code import as_command, as_python
from clusterlab.export.shell_quoting import command_line
from clusterlab.samples import SAMPLES

VARIANTS = {
    **{name: lambda shop, name=name: shop.with_algorithm(name) for name in ALGORITHMS},
    "prepared": lambda shop: shop.with_preparation(
        columns=("Zone", "Spend", "Age"),
        scale="robust",
        missing="median",
        log=("Spend",),
        components=2,
    ),
    "weighted": lambda shop: shop.with_preparation(weights={"Age": 1 / 3, "Visits": 7}),
    "removed rows": lambda shop: shop.with_dataset(shop.dataset.removing(np.arange(5, 90))),
    "placed": lambda shop: shop.with_settings(centroids=[(-1e-7, 100, 1), (50.25, 300, 3)]),
    "one start": lambda shop: shop.with_settings(k=9, seed=7, restarts=1, relocate=False),
}


def run_python(code):
    names = {}
    exec(code, names)
    return names


@pytest.fixture
def run_command(tmp_path, monkeypatch, labels_in):
    def run(line):
        monkeypatch.chdir(tmp_path)
        assert main(arguments_of(line)) == 0
        return labels_in(next(tmp_path.glob("*_labels.csv")))

    return run


@pytest.mark.parametrize("variant", VARIANTS)
def test_copied_code_gives_the_shown_labels(shop, variant, run_command):
    document = VARIANTS[variant](shop)
    result = document.run()
    result = result.numbered(np.roll(range(result.clusters), 1).tolist())
    expected = result.row_labels.tolist()
    assert run_python(as_python(document, result))["labels"].data.tolist() == expected
    assert run_command(as_command(document, result)) == expected


def test_awkward_names_stay_text_in_python(awkward):
    document, result = awkward
    names = run_python(as_python(document, result))
    assert names["result"].features.encoder.columns == result.features.encoder.columns
    assert np.array_equal(names["labels"], result.labels)
    assert list(names["names"].values()) == [name.text for name in document.names]


def run_in_a_shell(line, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(line, shell=True, check=True, cwd=folder, env=os.environ | {"PATH": path})


@pytest.mark.skipif(sys.platform == "win32", reason="for Windows' shells, these names are refused")
def test_awkward_names_stay_text_in_a_real_shell(awkward, tmp_path, labels_in):
    run_in_a_shell(as_command(*awkward), tmp_path)
    assert labels_in(tmp_path / "it's a & b_labels.csv") == awkward[1].labels.tolist()


def test_names_with_signs_pass_through_every_shell(tmp_path, write_csv, opened, labels_in):
    points = np.random.default_rng(0).normal(size=(60, 3)).round(3).tolist()
    path = write_csv(tmp_path / "it's a & b.csv", [["Spend ($)", "a^2 > b|c", "年齢 %"], *points])
    result = (document := opened(path)).run()
    run_in_a_shell(as_command(document, result), tmp_path)
    assert labels_in(tmp_path / "it's a & b_labels.csv") == result.labels.tolist()


@pytest.fixture
def dashed(tmp_path, write_csv, opened):
    points = np.random.default_rng(0).lognormal(size=(60, 3)).round(3).tolist()
    path = write_csv(tmp_path / "-d.csv", [["-k", "--out", "c"], *points], delimiter="\t")
    return opened(path, separator="\t")


@pytest.mark.parametrize(
    "preparation",
    [
        {},
        {"columns": ("--out",), "log": ("--out",)},
        {"columns": ("c", "-k"), "log": ("c", "-k")},
    ],
)
def test_names_that_begin_with_a_dash(dashed, preparation, run_command):
    document = dashed.with_preparation(**preparation)
    result = document.run()
    assert run_command(as_command(document, result)) == result.labels.tolist()


@pytest.mark.parametrize("copy", [as_python, as_command])
def test_what_no_file_holds_is_refused(copy, shop, dashed):
    added = shop.dataset.adding(shop.preparation.columns, np.array([[30.0, 100, 2]]))
    dashed.dataset.source.source.unlink()
    for document in SAMPLES["blobs"].document(), shop.with_dataset(added), dashed:
        with pytest.raises(Refusal, match="Export the points"):
            copy(document, document.run())


def test_quoting_for_windows():
    words = ["run", r"C:\My data\a&b.csv", "Spend ($)", "Growth %", "--centroid=1.5,2", "it's"]
    assert command_line(words, windows=True) == (
        r'''run "C:\My data\a&b.csv" "Spend ($)" "Growth %" "--centroid=1.5,2" "it's"'''
    )


@pytest.mark.parametrize("word", ['a"b', "a“b", "$(x)", "$x", "%PATH%", "a`b", "a\nb", "a b\\"])
def test_what_windows_would_act_on_is_refused(word):
    with pytest.raises(Refusal, match="Copy as Python"):
        command_line([word], windows=True)


@pytest.mark.parametrize("words", [["a\x03b"], ["\x1b[201~"], ["12345"] * 20_000])
def test_keystrokes_and_endless_lines_are_refused(words):
    with pytest.raises(Refusal, match="Copy as Python"):
        command_line(words, windows=False)
