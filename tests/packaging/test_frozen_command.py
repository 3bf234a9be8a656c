import csv
import json
import lzma
import re
from pathlib import Path

import polars as pl
import pyreadstat
import pytest
from picture_samples import profile_with_red_and_blue_swapped
from PIL import Image

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS, AUTO


def cache_traffic(lab, *words, **variables):
    """The folders from which kernels were loaded, and the files of those that were compiled."""
    log = lab.command(*words, NUMBA_DEBUG_CACHE=1, **variables)
    loaded, saved = (re.findall(f"data {verb} '(.*)'", log) for verb in ("loaded from", "saved to"))
    return {Path(file).parent for file in loaded}, saved


def test_version(lab):
    assert lab.command("--version") == f"ClusterLab {clusterlab.__version__}\n"


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, AUTO])
def test_labels_are_those_of_the_source_with_nothing_compiled(lab, table, algorithm):
    words = "run", table, "--algorithm", algorithm, "--out", (out := lab.desk / "labels.csv")
    loaded, compiled = cache_traffic(lab, *words)
    assert loaded
    assert not compiled
    labels = [int(row["cluster"]) for row in csv.DictReader(out.read_text("utf-8").splitlines())]
    assert labels == clusterlab.cluster(table, algorithm).labels.tolist()


@pytest.mark.linux
def test_with_no_writable_home_the_shipped_kernels_are_used(lab, table):
    loaded, _ = cache_traffic(lab, "run", table)
    assert loaded == {lab.app / "_internal" / "compiled_kernels"}


@pytest.mark.linux
def test_another_processor_compiles_for_itself_once(lab, table):
    other = {"HOME": lab.new_home(), "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "-avx"}
    loaded, compiled = cache_traffic(lab, "run", table, **other)
    assert compiled
    assert not loaded
    loaded, compiled = cache_traffic(lab, "run", table, **other)
    assert loaded
    assert not compiled


@pytest.mark.linux
@pytest.mark.parametrize("levels_up", [0, 1, 3])
def test_kernels_that_others_could_replace_are_not_loaded(lab, table, levels_up):
    home = lab.new_home()
    (own,), _ = cache_traffic(lab, "run", table, HOME=home)
    assert own.is_relative_to(home)
    [own, *own.parents][levels_up].chmod(0o777)
    loaded, _ = cache_traffic(lab, "run", table, HOME=home)
    assert loaded == {lab.app / "_internal" / "compiled_kernels"}


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_other_formats_go_out_and_come_back(lab, table, suffix):
    lab.command("run", table, "--out", out := lab.desk / f"étiquettes{suffix}")
    found = json.loads(lab.command("inspect", out, "--json"))
    assert [column["name"] for column in found["columns"]] == ["a", "b", "cluster"]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"])
def test_a_picture_is_repainted(lab, kind):
    Image.radial_gradient("L").convert("RGB").save(path := lab.desk / "photo", kind)
    lab.command("run", path, "-k", "3", "--out", lab.desk / "repainted.png")
    with Image.open(lab.desk / "repainted.png") as repainted:
        assert len(repainted.getcolors()) == 3


def test_a_color_profile_is_heeded(lab):
    profile = profile_with_red_and_blue_swapped()
    Image.new("RGB", (4, 4), "red").save(path := lab.desk / "red.png", icc_profile=profile)
    assert "#0000ff" in lab.command("run", path)


def test_an_old_encoding_is_read(lab):
    (path := lab.desk / "old.csv").write_text("Größe;Durée\n1,5;2\n2,5;7\n4,5;3\n", "cp1252")
    found = json.loads(lab.command("inspect", path, "--json"))
    assert [column["name"] for column in found["columns"]] == ["Größe", "Durée"]


def test_text_in_another_script_is_read(lab):
    (path := lab.desk / "japan.csv").write_text("所得,支出,年齢\n1,2,3\n5,7,4\n", "cp932")
    found = json.loads(lab.command("inspect", path, "--json"))
    assert [column["name"] for column in found["columns"]] == ["所得", "支出", "年齢"]


WRITERS = {
    ".sav": pyreadstat.write_sav,
    ".dta": pyreadstat.write_dta,
    ".feather": pl.DataFrame.write_ipc,
    ".json.xz": lambda frame, path: path.write_bytes(lzma.compress(frame.write_json().encode())),
    ".xls": lambda _, path: path.write_text("<table><tr><th>a<tr><td>1.5<tr><td>4.5</table>"),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_files_of_other_programs_open(lab, suffix):
    WRITERS[suffix](pl.DataFrame({"a": [1.5, 4.5]}), path := lab.desk / f"enquête{suffix}")
    found = json.loads(lab.command("inspect", path, "--json"))
    assert [(column["name"], column["mean"]) for column in found["columns"]] == [("a", 3)]


def test_sweep_project_predict_and_report(lab, table):
    project, report, out = (lab.desk / name for name in ("p.clusterlab", "r.html", "new.csv"))
    assert json.loads(lab.command("sweep", table, "--to", 5, "--json"))["best_k"] == 3
    lab.command("run", table, "-k", 30, "--save", project, "--stability")  # 30 need colorcet
    lab.command("predict", project, table, "--out", out)
    lab.command("report", project, "--out", report)
    assert out.read_text("utf-8").count("\n") == table.read_text("utf-8").count("\n")
    assert "<svg" in report.read_text("utf-8")


def test_every_lesson_can_be_worked_through(lab, resource_files):
    lessons = json.loads(lab.command("lesson", "list", "--json"))["lessons"]
    assert len(lessons) == sum(name.startswith("lessons/") for name in resource_files)
    for lesson in lessons:
        lab.command("lesson", "check", lesson["number"])
