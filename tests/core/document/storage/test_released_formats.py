"""What a release has saved opens whole. Its files in tests/data are never written again."""

import csv
import json
import zipfile
from collections.abc import Mapping
from dataclasses import is_dataclass
from enum import Enum
from pathlib import PurePosixPath, PureWindowsPath
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from zip_files import rewritten

import clusterlab
from clusterlab.algorithms.models import Model
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage import records, result_record
from clusterlab.document.storage.project_file import VERSION, open_project, save_project
from clusterlab.export.labels import labeled_rows
from clusterlab.features.encoder import Encoder
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table
from clusterlab.teaching.lessons.coursework import Coursework
from clusterlab.teaching.lessons.snapshots import Snapshot

METHODS = [
    "kmeans",
    "gmm",
    "meanshift",
    "dbscan",
    "hierarchical",
    "hdbscan",
    "genie",
    "spectral",
    "kmedoids",
    "latent",
]
MODELS = "latent_classes", "mixture", "nearest_center", "nearest_row"


def layout(hint, path, seen):
    """A line for each value that can be saved. It has no class's name, so those may change."""
    origin, args = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        yield from layout(args[0], path, seen)
    elif origin is Model:
        for kind in MODELS:
            yield from layout(records._model_of_kind(kind), f"{path}<{kind}>", seen)
    elif is_dataclass(origin) and origin in seen:
        yield f"{path}: as {seen[origin]}"
    elif is_dataclass(origin):
        seen[origin] = path
        fields = records._saved_fields(origin)
        for name in sorted(fields.keys() - ({"result"} if origin is Project else set())):
            yield from layout(fields[name], f"{path}.{name}", seen)
    elif origin is np.ndarray or origin is np.typing.NDArray:
        yield f"{path}: array of {getattr(records._dtype(hint), '__name__', 'numbers')}"
    elif origin is Literal or (isinstance(origin, type) and issubclass(origin, Enum)):
        yield f"{path}: one of {sorted(args or [member.value for member in origin])}"
    elif args:
        inner = path if origin in (Union, UnionType) else f"{path}[]"
        for own in args[1:] if origin in (dict, Mapping) else filter(lambda x: x is not ..., args):
            yield from layout(own, inner, seen)
    else:
        yield f"{path}: {'null' if hint is NoneType else hint.__name__}"


def present_layout():
    roots = {
        "project": Project,
        "result.encoder": Encoder,
        "result.outcome": result_record._Outcome,
        "options": ImportOptions,
        "coursework": Coursework,
        "snapshot": Snapshot,
    }
    settings = [
        f"settings.{name}.{parameter.name}: {option}"
        for name, algorithm in ALGORITHMS.items()
        for parameter in algorithm.parameters
        for option in getattr(parameter, "options", ["a value"])
    ]
    seen = {}
    saved = [line for path, kind in roots.items() for line in layout(kind, path, seen)]
    return saved, settings


def test_the_format_changes_only_with_its_number(data):
    """A release calls a key that it does not know damage, and a higher number a newer format."""
    frozen = set((data / f"format-{VERSION}" / "layout.txt").read_text("utf-8").splitlines())
    saved, settings = present_layout()
    assert set(saved) == {line for line in frozen if not line.startswith("settings.")}
    assert frozen <= {*saved, *settings}  # a new method or choice is refused by its name


def test_a_file_of_format_1_opens_whole(data):
    project = open_project(data / "format-1.clusterlab")
    rows = labeled_rows(project.document, project.result).frame()
    known = pl.read_csv(data / "format-1.csv", infer_schema=False)
    assert rows.cast(pl.String).equals(known)
    assert project.document.settings_by_algorithm["dbscan"] == {"eps": 0.5}
    assert (project.pins, project.origin) == ((), None)


def test_format_1_left_out_rows_with_gaps_unless_it_says_otherwise(data, tmp_path):
    one = rewritten(
        data / "format-1.clusterlab",
        tmp_path / "one.clusterlab",
        lambda record: record["preparation"].pop("missing"),
    )
    assert open_project(one).document.preparation.missing == "skip"


def test_a_file_of_format_1_is_saved_as_format_2(data, tmp_path):
    old = open_project(data / "format-1.clusterlab")
    save_project(path := tmp_path / "upgraded.clusterlab", old)
    with zipfile.ZipFile(path) as file:
        assert json.loads(file.read("project.json"))["version"] == 2
    assert open_project(path).result.summary() == old.result.summary()


@pytest.mark.parametrize(
    ("algorithm", "old"), [("meanshift", {"quantile": 0.1}), ("hdbscan", {"min_samples": 5})]
)
def test_format_1_keeps_the_defaults_that_gave_its_result(data, tmp_path, algorithm, old):
    def change(record):
        record["algorithm"], record["result"]["parameters"] = algorithm, old

    one = rewritten(data / "format-1.clusterlab", tmp_path / "one.clusterlab", change)
    opened = open_project(one).document
    assert opened.settings == old
    assert opened.dataset.source.options == {"keep_extremes": True, "plain_words": True}


def test_a_file_of_format_2_opens_whole(data):
    project = open_project(data / "format-2.clusterlab")
    rows = labeled_rows(project.document, project.result).frame()
    assert rows.cast(pl.String).equals(pl.read_csv(data / "format-2.csv", infer_schema=False))
    table = project.document.dataset.source
    assert table["age"].extremes.values.tolist() == [999, 999]
    assert (table["age"].description, table["spend"].formats[0]) == ("In years", "$#,##0.00")
    assert [pin.document.run().left_out for pin in project.pins] == [0]


@pytest.mark.parametrize("name", ["customers", "shapes"])
def test_steps_and_edits_of_format_2_give_what_they_gave(data, name):
    """Steps are taken again on opening, so a change in what they make would show here."""
    project = open_project(data / f"format-2-{name}.clusterlab")
    rows = labeled_rows(project.document, project.result).frame()
    saved = pl.read_csv(data / f"format-2-{name}.csv", schema=rows.schema)
    assert_frame_equal(rows, saved)
    assert project.result.edits
    assert np.array_equal(project.document.run().row_labels, project.result.row_labels)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_of_format_2_keeps_its_labels_and_its_rule(data, method):
    folder = data / "format-2"
    known = json.loads((folder / "labels.json").read_text("utf-8"))[method]
    project = open_project(folder / f"{method}.clusterlab")
    rows = labeled_rows(project.document, project.result).frame()
    source = pl.read_csv(folder / "survey.csv", infer_schema=False)
    assert rows[:, : source.width].cast(pl.String).fill_null("").rows() == (
        source.fill_null("").rows()
    )
    assert rows["cluster"].to_list() == known["rows"]
    assert project.result.predict(folder / "later.csv").tolist() == known["later"]


def test_format_2_keeps_all_that_was_decided(data):
    project = open_project(data / "format-2" / "kmeans.clusterlab")
    document, table = project.document, project.document.dataset.source
    assert [(name.text, name.color) for name in document.names] == [("Café «regulars»", "#1b9e77")]
    assert (table.title("Größe"), document.preparation.weights) == ("Party", {"Spend": 2})
    assert table["Age"].extremes.values.tolist() == [999, 999]
    assert table["Quiet"].answers.numbers["Strongly agree"] == 5
    assert set(table["Orders"].answers.options) == {"Coffee", "Tea", "Cake", "Soup"}
    assert (document.view.kind, document.view.x) == (ViewKind.COLUMNS, "Spend")
    assert (document.order.k_to, document.dataset.removed.tolist()) == (6, [4])
    assert document.standing_verdict.headline == "Clear groups"
    assert [pin.document.algorithm for pin in project.pins] == ["gmm"]


def test_format_2_keeps_every_pixel_of_a_picture(data):
    known = json.loads((data / "format-2" / "labels.json").read_text("utf-8"))["picture"]
    result = open_project(data / "format-2" / "picture.clusterlab").result
    assert clusterlab.pixel_labels(result).tolist() == known


def test_a_submission_of_format_2_gets_the_marks_that_it_got(data, capsys):
    folder = data / "format-2"
    assert main(["grade", str(folder / "lesson.toml"), str(folder / "handed-in"), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["students"]
    with (folder / "grades.csv").open(newline="", encoding="utf-8-sig") as file:
        for old, new in zip(csv.DictReader(file), rows, strict=True):
            assert {name: "" if new[name] is None else str(new[name]) for name in old} == old


def members(path):
    with zipfile.ZipFile(path) as file:
        record = json.loads(file.read("project.json"))
        arrays = (name for name in file.namelist() if name.endswith(".npy"))
        return record, {name: np.load(file.open(name)).tobytes() for name in arrays}


@pytest.mark.parametrize("name", [*METHODS, "picture", "handed-in/zoe"])
def test_nothing_of_format_2_is_lost_in_saving_it_again(data, tmp_path, name):
    path = data / "format-2" / f"{name}.clusterlab"
    save_project(tmp_path / "again.clusterlab", open_project(path))
    assert members(tmp_path / "again.clusterlab") == members(path)


def test_the_source_is_named_so_that_every_system_finds_its_name(data, tmp_path):
    project = Project(Document.of_table(read_table(data / "retail.csv")))
    save_project(tmp_path / "p.clusterlab", project)
    stored = members(tmp_path / "p.clusterlab")[0]["document"]["dataset"]["source"]["source"]
    assert PurePosixPath(stored).name == PureWindowsPath(stored).name == "retail.csv"
