import errno
import math
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from zip_files import rewritten

from clusterlab.algorithms.models import Model, NearestCenter
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, ViewKind
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape
from clusterlab.document.cluster_names import renamed
from clusterlab.document.document import Document
from clusterlab.document.pins import Pin
from clusterlab.document.project import Project
from clusterlab.document.storage import archive
from clusterlab.document.storage.project_file import (
    ChangedOnDisk,
    open_project,
    open_to_edit,
    save_project,
)
from clusterlab.export import labels
from clusterlab.geometry.metrics import METRICS
from clusterlab.results.saved_result import SavedFrame, with_frames
from clusterlab.samples import SAMPLES
from clusterlab.tables.reading import from_frame, read_table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("projects")


def retail():
    document = SAMPLES["retail"].document()
    return Project(document, document.run())


@given(
    seed=st.integers(0, 999),
    algorithm=st.sampled_from(list(ALGORITHMS)),
    text=st.text(st.characters(codec="utf-8"), max_size=8),
    scale=st.sampled_from(["standard", "robust", "none"]),
    components=st.sampled_from([0, 2]),
)
def test_a_project_opens_as_it_was_saved(folder, seed, algorithm, text, scale, components):
    random = np.random.default_rng(seed)
    x = random.normal(size=40) + np.repeat([0, 9], 20)
    frame = pl.DataFrame(
        {
            "x": [None, *map("{:.3f}".format, x[1:])],
            "y": random.lognormal(size=40),
            "kind": random.choice(["a", "b"], 40),
            "note": [text] * 40,
        }
    )
    document = Document.of_table(from_frame(frame)).with_algorithm(algorithm)
    document = document.with_preparation(columns=("x", "y", "kind"), missing="median")
    document = document.with_preparation(log=("y",), scale=scale, components=components)
    dataset = document.dataset.adding(["x", "y"], random.random((2, 2))).removing([3, 41])
    document = replace(document, dataset=dataset, view=View(ViewKind.COLUMNS, "y", "x"))
    result = document.run()
    result = result.numbered(random.permutation(result.clusters).tolist())
    if result.clusters:
        document = replace(document, names=renamed((), result, 0, text, "#00ff00"))
    path = folder / "round trip.clusterlab"

    save_project(path, Project(document, result, {"student": text}))
    opened = open_project(path)

    assert opened.coursework == {"student": text}
    assert replace(opened.document, dataset=dataset, names=document.names) == document
    assert opened.result.summary() == result.summary()
    assert (
        labels.labeled_rows(opened.document, opened.result)
        .frame()
        .equals(labels.labeled_rows(document, result).frame())
    )
    points = result.features.points
    assert np.array_equal(opened.result.label_points(points), result.label_points(points))
    assert len(with_frames(opened.result).frames) == len(result.frames)


@pytest.mark.parametrize("covariance", ["tied", "diagonal", "spherical"])
def test_a_mixture_of_any_shape_opens_as_it_was_saved(folder, covariance):
    document = SAMPLES["iris"].document().with_algorithm("gmm").with_settings(covariance=covariance)
    result = document.run()
    save_project(folder / "mixture.clusterlab", Project(document, result))
    opened, points = open_project(folder / "mixture.clusterlab").result, result.features.points
    assert np.array_equal(opened.label_points(points), result.point_labels)


def test_weights_are_saved_and_checked(shop, folder):
    document = shop.with_preparation(weights={"Age": 2.5})
    save_project(
        path := folder / "weighted.clusterlab", Project(document, result := document.run())
    )
    opened = open_project(path)
    assert opened.document.preparation == document.preparation
    assert np.array_equal(opened.result.features.points, result.features.points)
    for weights in {"Age": 0}, {"Age": "2"}, {"Nobody": 2}:

        def change(record, weights=weights):
            record["document"]["preparation"]["weights"] = weights

        with pytest.raises(Refusal, match="Cannot open"):
            open_project(rewritten(path, folder / "damaged.clusterlab", change))


def test_an_empty_canvas_can_be_saved(folder):
    save_project(folder / "empty.clusterlab", Project(Document()))
    assert open_project(folder / "empty.clusterlab").document.dataset.rows == 0


def pinned():
    """A project whose pins differ from it in settings, in rows, and in how a column is read."""
    random = np.random.default_rng(0)
    x = random.normal(size=60) + np.repeat([0, 9, 18], 20)
    frame = pl.DataFrame({"x": x, "y": random.normal(size=60).round(1)}).cast(pl.String)
    document = Document.of_table(from_frame(frame))
    documents = [
        document.with_settings(k=2).with_preparation(scale="none"),
        document.with_dataset(
            document.dataset.removing([0, 1]).adding(["x", "y"], np.ones((3, 2)))
        ),
        document.with_missing_codes("y", [frame["y"][5]]).with_algorithm("dbscan"),
    ]
    results = [own.run() for own in documents]
    pins = tuple(
        Pin(number, f"<{number}>", own, result.row_labels)
        for number, own, result in zip((2, 3, 7), documents, results, strict=True)
    )
    return Project(document, pins=pins), results


def test_pins_come_back_with_their_own_settings_rows_and_scores(folder):
    project, results = pinned()
    save_project(folder / "pins.clusterlab", project)
    save_project(folder / "pins.clusterlab", open_project(folder / "pins.clusterlab"))
    opened = open_project(folder / "pins.clusterlab")
    assert [pin.title for pin in opened.pins] == ["2. <2>", "3. <3>", "7. <7>"]
    for pin, before, result in zip(opened.pins, project.pins, results, strict=True):
        assert pin.document.recipe == before.document.recipe
        assert pin.result().row_labels.tolist() == result.row_labels.tolist()
        assert pin.result().silhouette == result.silhouette
    table, reread = opened.document.dataset.source, opened.pins[2].document.dataset.source
    assert opened.pins[0].document.dataset.source is table
    assert (reread["x"], reread["y"].gaps[5], table["y"].gaps[5]) == (table["x"], True, False)


@pytest.mark.parametrize(
    "change",
    [
        lambda pins: pins.extend(pins * 4),
        lambda pins: pins[0].update(labels=pins[1]["labels"]),
        lambda pins: pins[0]["document"].update(algorithm="astrology"),
        lambda pins: pins[2]["document"]["dataset"]["source"]["columns"][0].update(name="z"),
    ],
)
def test_a_damaged_pin_gives_a_clear_message(folder, change):
    save_project(path := folder / "pins.clusterlab", pinned()[0])
    with pytest.raises(Refusal, match=r"odd\.clusterlab"):
        open_project(rewritten(path, folder / "odd.clusterlab", lambda r: change(r["pins"])))


@dataclass(frozen=True, eq=False)
class Boxes(Model):
    """A model that the package knows nothing of."""

    kind = "test boxes"
    corners: Annotated[Floats, Shape("boxes", "width")]
    owners: Annotated[Labels, Shape("boxes", below="clusters")]
    sizes: Annotated[Floats, Shape("clusters")]
    steps: tuple[Floats, ...]
    names: dict[int, str]
    inner: NearestCenter
    margin: float = math.inf

    def predict(self, points):
        return self.owners[np.abs(points[:, None] - self.corners).max(axis=2).argmin(axis=1)]


def saved_with_boxes(folder, kind=Boxes, **changes):
    project = retail()
    given = {
        "corners": np.ones((3, project.result.features.points.shape[1]), np.float32),
        "owners": np.array([1, 0, 1]),
        "sizes": np.ones(2),
        "steps": (np.arange(2.0), np.empty(0)),
        "names": {1: "one"},
        "inner": project.result.final.model(),
    }
    frame = SavedFrame(
        iteration=np.int64(1),
        final_labels=project.result.point_labels,
        rule=kind(**given | changes),
    )
    result = replace(project.result, frames=(frame,))
    save_project(path := folder / "boxes.clusterlab", replace(project, result=result))
    return path


def test_a_model_from_outside_the_package_is_saved_by_its_own_fields(folder):
    result = open_project(saved_with_boxes(folder)).result
    model = result.final.model()
    assert (type(model), model.names, model.margin) == (Boxes, {1: "one"}, math.inf)
    assert (model.corners.dtype, model.owners.dtype) == (np.float64, np.int32)
    assert model.inner.predict(result.features.points).tolist() == result.labels.tolist()
    assert [step.tolist() for step in model.steps] == [[0, 1], []]
    assert model.predict(result.features.points[:2]).tolist() == [1, 1]


@pytest.mark.parametrize(
    "changes",
    [
        {"corners": np.ones((3, 9))},
        {"corners": np.ones(3)},
        {"owners": np.array([0, 1])},
        {"owners": np.array([0, 1, 2])},
        {"owners": np.array([0, 1, -1])},
        {"sizes": np.ones(3)},
        {"margin": "wide"},
    ],
)
def test_a_model_that_does_not_fit_its_result_is_refused(folder, changes):
    with pytest.raises(Refusal, match="damaged"):
        open_project(saved_with_boxes(folder, **changes))


def test_a_model_with_no_kind_of_its_own_is_not_saved_as_another(folder):
    class Crates(Boxes):
        pass

    with pytest.raises(Refusal, match="cannot hold a Crates"):
        saved_with_boxes(folder, Crates)


def with_model_changed(folder, change):
    path = saved_with_boxes(folder)
    return rewritten(
        path, folder / "odd.clusterlab", lambda r: change(r["result"]["outcome"]["model"])
    )


def test_a_file_from_before_a_field_was_added_gives_its_default(folder):
    older = with_model_changed(folder, lambda model: model.pop("margin"))
    assert open_project(older).result.final.model().margin == math.inf


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda model: model.update(kind="crystal ball"), "unknown here, 'crystal ball'"),
        (lambda model: model.update(margins=1), "damaged"),
        (lambda model: model.pop("sizes"), "damaged"),
    ],
)
def test_an_unknown_kind_or_field_is_refused(folder, change, words):
    with pytest.raises(Refusal, match=words):
        open_project(with_model_changed(folder, change))


def test_a_model_keeps_its_metric_by_name(folder):
    document = retail().document.adopting("dbscan", {"metric": "manhattan"})
    save_project(path := folder / "blocks.clusterlab", Project(document, document.run()))
    assert open_project(path).result.final.model().metric is METRICS["manhattan"]

    def change(record):
        record["result"]["outcome"]["model"]["metric"] = "paces"

    with pytest.raises(Refusal, match="not 'paces'"):
        open_project(rewritten(path, folder / "odd.clusterlab", change))


def test_an_unknown_algorithm_is_named(folder):
    save_project(path := folder / "odd.clusterlab", Project(Document(algorithm="astrology")))
    with pytest.raises(Refusal, match='no algorithm "astrology"'):
        open_project(path)


def test_a_save_does_not_replace_what_somebody_else_saved(tmp_path):
    known = save_project(path := tmp_path / "work.clusterlab", Project(Document()))
    os.utime(path, (0, 0))  # as a program that keeps folders in step may do
    known = save_project(path, retail(), over=known)
    assert open_to_edit(path).origin == known
    save_project(path, Project(Document(algorithm="gmm")))
    with pytest.raises(ChangedOnDisk):
        save_project(path, retail(), over=known)
    assert open_project(path).document.algorithm == "gmm"
    path.write_text("notes")
    with pytest.raises(ChangedOnDisk):
        save_project(path, retail(), over=known)
    path.unlink()
    save_project(path, retail(), over=known)
    assert list(tmp_path.iterdir()) == [path]


def test_a_project_cannot_send_its_saves_to_another_file(tmp_path):
    other = save_project(tmp_path / "other.clusterlab", Project(Document()))
    save_project(path := tmp_path / "handed.clusterlab", Project(Document(), origin=other))
    assert open_to_edit(path).origin.path == path


def test_a_saved_result_stands_if_a_rerun_would_differ(folder):
    project = retail()
    save_project(folder / "a.clusterlab", project)
    saved = open_project(folder / "a.clusterlab").result
    saved = replace(saved, given={"k": 3})
    assert with_frames(saved).labels.tolist() == project.result.labels.tolist()


def test_a_newer_version_is_named(folder):
    save_project(path := folder / "new.clusterlab", Project(Document()))
    newer = rewritten(path, path, lambda record: record.update(version=99))
    with pytest.raises(Refusal, match="newer ClusterLab"):
        open_project(newer)


def test_a_project_that_unpacks_to_too_much_is_refused(data, monkeypatch):
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks to more"):
        open_project(data / "format-1.clusterlab")


@pytest.mark.parametrize(
    "change",
    [
        lambda record: record["document"]["dataset"]["source"].update(options={"color": 1}),
        lambda record: record["result"]["encoder"]["parts"][1].update(by_value=True),
    ],
)
def test_what_would_fail_only_in_use_is_refused_on_opening(shop, folder, change):
    document = shop.with_preparation(columns=("Age", "Zone"))
    save_project(path := folder / "odd.clusterlab", Project(document, document.run()))
    with pytest.raises(Refusal, match="damaged"):
        open_project(rewritten(path, path, change))


@pytest.mark.parametrize("name", ["work.clusterlab", "labels.csv", "labels.xlsx", "labels.parquet"])
def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, name):
    pytest.importorskip("resource")
    (tmp_path / name).write_bytes(b"earlier")
    script = f"""
import resource, signal, sys
from pathlib import Path
from clusterlab import Refusal
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.export.labels import labeled_rows, write
from clusterlab.samples import SAMPLES
document, path = SAMPLES["uniform"].document(), Path({str(tmp_path / name)!r})
result = document.run()
rows = labeled_rows(document, result).frame()
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))  # writes now fail, as on a full disk
try:
    if path.suffix == ".clusterlab":
        save_project(path, Project(document, result))
    else:
        write(rows, path, result.features.table)
except Refusal as refusal:
    print(refusal)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Cannot write" in done.stdout, done.stderr
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"earlier")]


def test_a_disk_that_fills_only_when_flushed_does_too(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "work.clusterlab").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match="No space left"):
        save_project(path, retail())
    assert path.read_bytes() == b"earlier"


def test_being_killed_in_the_middle_of_a_save_leaves_the_earlier_file_whole(tmp_path):
    save_project(path := tmp_path / "work.clusterlab", retail())
    earlier = path.read_bytes()
    script = f"""
from pathlib import Path
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage import archive, project_file
archive.ArchiveWriter.record = lambda *_: (print("halfway", flush=True), input())
project_file.save_project(Path({str(path)!r}), Project(Document()))
"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe) as saver:
        assert saver.stdout.readline().strip() == b"halfway"
        saver.kill()
    assert path.read_bytes() == earlier
    assert open_project(path).result.clusters == 2


def test_a_wide_table_shares_a_few_members(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "_FULL_STACK_BYTES", 20_000)
    values = np.random.default_rng(0).normal(size=(30, 200)).round(2)
    pl.DataFrame(values).write_csv(tmp_path / "wide.csv")
    table = read_table(tmp_path / "wide.csv")
    save_project(path := tmp_path / "wide.clusterlab", Project(Document.of_table(table)))
    with zipfile.ZipFile(path) as file:
        assert len(file.namelist()) < 15
    opened = open_project(path).document.dataset.source
    assert np.array_equal(np.column_stack([column.values for column in opened.columns]), values)
    assert all(a.cells.equals(b.cells) for a, b in zip(opened.columns, table.columns, strict=True))
