import json
import re
import zipfile
from datetime import date

import numpy as np
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import clusterlab
from clusterlab.cli import main
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.export.workbook import workbook
from clusterlab.tables.write import xlsx_writer


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def cells(sheet):
    return [cell for row in sheet for cell in row]


@pytest.fixture(scope="module")
def result(data):
    return clusterlab.cluster(data / "customers.csv", k=4)


def test_its_numbers_are_pythons_and_its_names_are_the_same_on_each_sheet(result, tmp_path):
    clusterlab.report(result, tmp_path / "r.xlsx", names={1: "Regulars"})
    book, said = sheets(tmp_path / "r.xlsx"), clusterlab.profile(result, "clusters")
    assert list(book) == ["Summary", "Profiles", "Rows", "Method"]
    names = said["name"].scatter(1, "Regulars").to_list()
    wanted = zip(range(4), names, said["rows"], said["sentence"], strict=True)
    assert [(*row[:3], row[4]) for row in book["Summary"][-4:]] == list(wanted)
    assert book["Profiles"][2][3:11:2] == names
    assert "describe and do not test" in book["Profiles"][1][0]
    for row, line in zip(book["Profiles"][5:], clusterlab.profile(result).rows(), strict=True):
        assert row[:2] == [line[0], line[1] or "(mean)"]
        if line[2] == "date":
            assert isinstance(row[3], date)
        else:
            assert [*row[3:11:2], *row[11:15]] == pytest.approx([*line[6::3], *line[7::3]])
            assert row[4:11:2] == [
                {"higher": "▲", "lower": "▼", None: ""}[own] for own in line[8::3]
            ]
    header, *rows = book["Rows"]
    assert [row[header.index("cluster_name")] for row in rows] == [names[j] for j in result.labels]
    assert ["Clusters (k)", "4"] in book["Method"]


def test_the_command_keeps_text_as_text_and_prints_the_sentences(awkward, tmp_path, capsys):
    saved, out = tmp_path / "a.clusterlab", tmp_path / "a.XLSX"
    save_project(saved, Project(*awkward))
    assert main(["report", str(saved), "--out", str(out), "--json"]) == 0
    clusters, names = json.loads(capsys.readouterr().out)["clusters"], awkward[0].names
    assert [own["name"] for own in clusters] == [name.text for name in names]
    book = sheets(out.rename(out := tmp_path / "b.xlsx"))
    assert {own[key] for own in clusters for key in ("name", "sentence")} < {
        *cells(book["Summary"])
    }
    assert set(awkward[0].dataset.source.names) < set(cells(book["Profiles"]))
    with zipfile.ZipFile(out) as archive:
        xml = b"".join(map(archive.read, archive.namelist()))
    assert b"<f>" not in xml
    assert b"<hyperlink" not in xml


def test_text_that_looks_like_a_formula_a_number_or_markup(result, tmp_path):
    names = ["=1+1", "<r>&</r>", "007", "{=A1}"]
    clusterlab.report(result, tmp_path / "r.xlsx", names)
    assert sheets(tmp_path / "r.xlsx")["Profiles"][2][3:11:2] == names


def test_what_does_not_fit_is_said(result, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 1000)
    monkeypatch.setattr(workbook, "MOST_FIGURES", 8)
    with pytest.warns(UserWarning, match="Rows is empty|2 most telling of 6") as said:
        clusterlab.report(result, tmp_path / "r.xlsx")
    book, notes = sheets(tmp_path / "r.xlsx"), [str(own.message) for own in said]
    assert "at most 1,000 rows" in notes[1]
    assert book["Rows"] == [[notes[1]]]
    assert set(notes) < set(cells(book["Summary"]))


@pytest.mark.parametrize("options", [{"algorithm": "dbscan", "eps": 1e-9}, {"k": 1}], ids=str)
def test_no_clusters_or_one(data, tmp_path, options):
    result = clusterlab.cluster(data / "blobs.csv", **options)
    clusterlab.report(result, tmp_path / "r.xlsx")
    assert sheets(tmp_path / "r.xlsx")["Summary"][-1][1:3] == [
        "All rows" if result.clusters else "Noise",
        500,
    ]
    assert len(clusterlab.profile(result, "clusters")) == result.clusters


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("r.pdf", None),
        ("r.xlsx", ["a"]),
        ("r.xlsx", "abcd"),
        ("r.html", {4: "a"}),
        ("r.html", {0: 1}),
    ],
)
def test_refusals_write_nothing(result, tmp_path, name, names):
    with pytest.raises(clusterlab.Refusal):
        clusterlab.report(result, tmp_path / name, names)
    assert not list(tmp_path.iterdir())


def test_steps_are_said_at_the_top_and_their_fractions_are_formatted(tmp_path):
    line = np.arange(420)
    log = pl.DataFrame(
        {"customer": line % 60, "amount": line**2 % 97, "zone": ["N", "S", "N"] * 140}
    )
    result = clusterlab.cluster(log, where="zone = 'N'", per="customer", k=2)
    clusterlab.report(result, tmp_path / "r.xlsx")
    book = sheets(tmp_path / "r.xlsx")
    opening = book["Summary"][1][0]
    assert opening.startswith("Filtered to zone = 'N', which keeps 280 of 420 ")
    assert "Grouped by customer, which turns 280 lines into 40 rows." in opening
    assert "are of these 40 rows" in opening
    header, *rows = book["Rows"]
    assert header[:3] == ["cluster", "cluster_name", "customer"]
    assert [row[-1] for row in rows] == result.features.table["Average amount"].values.tolist()
    with zipfile.ZipFile(tmp_path / "r.xlsx") as archive:
        assert re.search(rb'<c r="F2"[^>]* s="[1-9]', archive.read("xl/worksheets/sheet3.xml"))
