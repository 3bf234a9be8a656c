import json
from dataclasses import replace
from datetime import date, timedelta
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.name_lines import name_lines
from clusterlab.tables import reading
from clusterlab.tables.formats.delimited import separated_text
from clusterlab.tables.import_options import AUTOMATIC

GROUPS = np.arange(90) % 3


def customers(ids, groups=GROUPS):
    noise = np.random.default_rng(0).normal(size=(len(groups), 2))
    x, y = (np.array([[20, 50], [40, 90], [60, 50]])[groups] + noise).T
    return pl.DataFrame({"customer": ids, "age": x, "spend": y})


def clustered(frame, *algorithm, **options):
    return clusterlab.cluster(frame, *algorithm, columns=["age", "spend"], **options or {"k": 3})


@pytest.fixture
def months(tmp_path, monkeypatch):
    """Seven move from the first group to the second, and two of the third give way to others."""
    monkeypatch.chdir(tmp_path)
    ids, groups = [f"C{row:02}" for row in range(90)], GROUPS.copy()
    customers(ids).write_csv("may.csv")
    groups[:21:3], ids[2], ids[5] = 1, "N1", "N2"
    customers(ids, groups).reverse().write_csv("june.csv")
    assert main(["run", "may.csv", "-k", "3", "--save", "p"]) == 0
    return open_project(tmp_path / "p.clusterlab")


def predict(capsys, *options):
    capsys.readouterr()
    assert main(["predict", "p", "june.csv", "--out", "out.csv", "--json", *options]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_says_who_moved_who_is_new_and_who_is_gone(months, capsys):
    said = predict(capsys, "--id", "customer", "--moves", "moves.csv", "--lost", "lost.csv")
    first, second, third = months.result.labels[:3].tolist()
    found = {(move["from"], move["to"]): move["rows"] for move in said["moves"]}
    assert found == {(first, first): 23, (first, second): 7, (second,) * 2: 30, (third,) * 2: 28}
    assert (said["new"], said["lost"], said["fit"]["fits"]) == (2, 2, True)
    out = pl.read_csv("out.csv").sort("customer")
    moved = out.filter(change="moved")
    assert moved["customer"].to_list() == [f"C{row:02}" for row in range(0, 21, 3)]
    assert moved.select("previous_cluster", "cluster").unique().rows() == [(first, second)]
    new = out.filter(change="new")
    assert new.select("customer", "previous_cluster").rows() == [("N1", None), ("N2", None)]
    lost = pl.read_csv("lost.csv").select("customer", "cluster")
    assert lost.rows() == [("C02", third), ("C05", third)]
    assert pl.read_csv("moves.csv").row(-1)[-2:] == (2, 92)
    assert said == clusterlab.moves(months.result, "june.csv", "customer").summary()


def test_batches_change_nothing(months, capsys, monkeypatch):
    whole = predict(capsys, "--id", "customer"), pl.read_csv("out.csv").rows()
    monkeypatch.setattr(reading, "WHOLE_BYTES", 0)
    monkeypatch.setattr(separated_text, "BLOCK_CHARACTERS", 500)
    assert len(list(reading.read_batches(months.result.features.table.source, AUTOMATIC, ()))) > 1
    assert (predict(capsys, "--id", "customer"), pl.read_csv("out.csv").rows()) == whole


def test_without_an_id_there_is_a_verdict_and_no_moves(months, capsys):
    said = predict(capsys, "--picture", "sizes.svg")
    assert (said["fit"]["fits"], "moves" in said) == (True, False)
    assert pl.read_csv("out.csv").columns == ["customer", "age", "spend", "cluster"]
    with pytest.raises(Refusal, match="give id="):
        assert clusterlab.moves(months.result, "june.csv").new


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--lost", "lost.csv"], "need --id"),
        (["--id", "client"], 'no column "client"'),
        (["--id", "customer", "--picture", "moves.png"], ".svg"),
        (["--id", "customer", "--moves", "may.csv"], "your own rows"),
        (["--id", "spend", "--moves", "moves.txt"], ".xlsx"),
    ],
)
def test_a_refusal_writes_nothing(months, capsys, tmp_path, options, words):
    assert main(["predict", "p", "june.csv", "--out", "out.csv", *options]) != 0
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_names_stay_text_in_the_table_and_the_picture(months, capsys, tmp_path):
    names = renamed((), months.result, 0, "=<b>&", "#123456")
    document = replace(months.document, names=names)
    save_project(tmp_path / "p.clusterlab", Project(document, months.result))
    predict(capsys, "--id", "customer", "--moves", "moves.csv", "--picture", "moves.svg")
    assert not any(cell.startswith("=") for cell in pl.read_csv("moves.csv")[:, 0])
    assert not any(cell.startswith("=") for cell in pl.read_csv("moves.csv").columns)
    assert "previous_cluster_name" in pl.read_csv("out.csv").columns
    picture = ElementTree.parse("moves.svg").getroot()
    assert "=<b>& (30)" in [part.text for part in picture]
    ribbons = [part.get("fill") for part in picture if part.tag.endswith("path")]
    assert (len(ribbons), "#123456" in ribbons) == (6, True)


DAYS = [date(2024, 1, 1) + timedelta(day) for day in range(90)]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([f"{n:03}" for n in range(90)], list(range(90))),
        ([f"{n}.0" for n in range(90)], list(range(90))),
        ([str(10**14 + n) for n in range(90)], [1e14 + n for n in range(90)]),
        ([f"a{n}@x.org" for n in range(90)], [f" A{n}@x.org\u00a0" for n in range(90)]),
        ([*map(str, range(89)), "X"], [*map(str, range(89)), "X"]),
        (list(range(990, 1080)), [f"{n:,}" for n in range(990, 1080)]),
        (DAYS, DAYS),
    ],
)
def test_ids_match_however_they_were_saved(tmp_path, before, after, suffix):
    customers(before).write_csv(tmp_path / "may.csv")
    later, path = customers(after).reverse(), tmp_path / f"june{suffix}"
    {".csv": later.write_csv, ".xlsx": later.write_excel, ".parquet": later.write_parquet}[suffix](
        path
    )
    changes = clusterlab.moves(clustered(tmp_path / "may.csv"), path, "customer")
    assert changes.to_frame()["change"].to_list() == ["stayed"] * 90


@pytest.mark.parametrize(("one", "other"), [("007", "7"), ("ab", "AB"), ("7.0", "7")])
@pytest.mark.parametrize("side", [1, -1])
def test_a_spelling_that_tells_two_ids_apart_is_kept(one, other, side):
    rest = [f"C{row}" for row in range(88)]
    before, after = [[one, other, *rest], ["Z", other, *rest]][::side]
    changes = clusterlab.moves(clustered(customers(before)), customers(after), "customer")
    assert (changes.new, changes.lost) == (1, 1)
    assert changes.to_frame()["change"].to_list() == ["new", *["stayed"] * 89]


def test_repeated_and_foreign_ids_are_refused():
    result = clustered(customers(range(90)))
    with pytest.raises(Refusal, match='repeats 1 ID in the new table: "4" is in rows 5 and 90'):
        clusterlab.moves(result, customers([*range(89), 4]), "customer")
    with pytest.raises(Refusal, match=r'no "customer" in common.*"0" and "1".*"100" and "101"'):
        clusterlab.moves(result, customers(range(100, 190)), "customer")
    with pytest.raises(Refusal, match="is empty in the new table"):
        clusterlab.moves(result, customers([""] * 90), "customer")


def test_the_table_adds_up_with_noise_gaps_and_blank_ids():
    before, after = customers([f"C{row}" for row in range(90)]), customers(["N/A"] * 90)
    after = after.with_columns(before["customer"].clone().scatter([0, 1, 2], ["N/A", " ", "new"]))
    before[10, "age"], before[11, "customer"], before[12, "age"] = None, None, 30.0
    after[20, "age"], after[21, "age"] = None, 30.0
    result = clustered(before, "dbscan", eps=4, scale="none")
    changes = clusterlab.moves(result, after, "customer")
    table = changes.table()
    cells = table[:, 1:].to_numpy()
    assert table.columns[4:] == ["Noise", "Left out", "Gone", "No ID", "Total"]
    assert cells[3:-1, -1].tolist() == [1, 1, 2, 2]
    assert np.array_equal(cells[:-1].sum(axis=0), cells[-1])
    assert np.array_equal(cells[:, :-1].sum(axis=1), cells[:, -1])
    assert sum(move["rows"] for move in changes.moves) == 86
    assert changes.summary()["without_id"] == {"before": 1, "after": 2}
    assert changes.lost_rows()["customer"].to_list() == ["C0", "C1", "C2"]
    assert "blank in 1 clustered row and 2 later rows" in changes.summary()["notes"][-1]
    assert "2 had no label in one or both" in changes._repr_html_()


def test_long_names_are_wrapped_and_numbered_if_they_must_be_cut():
    name = "High share of the category Party"
    assert name_lines(name, 3, 20, 2) == ["High share of the", "category Party"]
    assert name_lines(name, 3, 20, 1) == ["3: High share of th…"]
