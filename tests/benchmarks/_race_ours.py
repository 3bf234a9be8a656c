"""ClusterLab's side of each race: a function sets up, untimed, and returns the job.

Where neither the Python call nor the command does just that job, it calls what the window calls.
"""

import contextlib
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from _race_inputs import GROUPS, ITERATIONS, MANY_CENTERS, MIN_CLUSTER_SIZE, MIN_SAMPLES, Case, Job

import clusterlab
from clusterlab.analysis import outliers as unusual_rows
from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.analysis.profiles.column_profiles import profile_columns
from clusterlab.analysis.scores import stability as resampling
from clusterlab.api.clustering import request_of
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export import copied_code, labels
from clusterlab.features.matrix import Features
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import read_table
from clusterlab.tables.sources import as_table
from clusterlab.tables.steps.step_words import with_steps_named


def _command(*words: object) -> dict[str, Any]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        if main([*map(str, words), "--json"]):
            raise RuntimeError(f"clusterlab {words[0]} refused.")
    return json.loads(printed.getvalue())


def _run(points: np.ndarray, algorithm: str, **settings: Any) -> clusterlab.Result:
    return clusterlab.cluster(points, algorithm, scale="none", **settings)


def _labels(case: Case, algorithm: str, **settings: Any) -> Job:
    points = case.points
    return Job(lambda: _run(points, algorithm, **settings).labels)


def _likelihood(case: Case, algorithm: str, **settings: Any) -> Job:
    points = case.points

    def work() -> tuple[float | None, np.ndarray]:
        result = _run(points, algorithm, k=GROUPS, **settings)
        return result.final.objective, result.labels

    return Job(work, lambda found: found[0])


def _features(case: Case) -> Features:
    return request_of(as_table(case.points, AUTOMATIC), scale="none").features()


def _segmented(case: Case) -> tuple[Document, clusterlab.Result]:
    result = clusterlab.cluster(case.file(".csv"), k=GROUPS, restarts=1, relocate=False, max_iter=5)
    document = Document.of_request(request_of(result.features.table))
    return document.advised(result.features.preparation, "kmeans", result.given), result


def _saved(case: Case) -> Path:
    if not (path := case.path(".clusterlab")).exists():
        save_project(path, Project(*_segmented(case)))
    return path


def _of_result(case: Case, work: Callable[[Document, clusterlab.Result], object]) -> Job:
    document, result = _segmented(case)
    return Job(lambda: work(document, result), lambda _: 0)


def open_file(case: Case, suffix: str) -> Job:
    path = case.file(suffix)
    return Job(lambda: read_table(path), lambda table: table["Score 1"].values)


def prepare(case: Case, missing: str) -> Job:
    table = read_table(case.file(".parquet"))
    columns = case.table.columns[2:]
    return Job(
        lambda: request_of(table, columns=columns, missing=missing).features().points,
        lambda points: points[:200],
    )


def steps(case: Case, named: list[list[str]], made: str) -> Job:
    table, words = read_table(case.file(".parquet")), list(map(tuple, named))
    return Job(lambda: with_steps_named(table, words), lambda after: after[made].values)


def split(case: Case) -> Job:
    result = _run(case.points, "kmeans", k=1)
    return Job(lambda: result.split(0).labels)


def moves(case: Case) -> Job:
    result, path = _segmented(case)[1], case.file(".csv")
    return Job(lambda: clusterlab.moves(result, path, "Customer").lost)


def pca(case: Case) -> Job:
    table = as_table(case.points, AUTOMATIC)
    return Job(
        lambda: request_of(table, scale="none", components=case.components).features().points
    )


def lloyd(case: Case) -> Job:
    return _labels(case, "kmeans", centroids=case.points[:MANY_CENTERS], max_iter=ITERATIONS)


def with_k(case: Case, algorithm: str, **settings: Any) -> Job:
    return _labels(case, algorithm, k=GROUPS, **settings)


def kmedoids(case: Case) -> Job:
    points = case.points
    return Job(lambda: _run(points, "kmedoids", k=GROUPS, restarts=1), lambda r: r.center_rows)


def gmm(case: Case, covariance: str) -> Job:
    return _likelihood(case, "gmm", covariance=covariance)


def latent(case: Case) -> Job:
    return _likelihood(case, "latent", restarts=1)


def meanshift(case: Case) -> Job:
    return _labels(case, "meanshift", bandwidth=case.bandwidth, bin_seeding=case.bin_seeding)


def dbscan(case: Case) -> Job:
    return _labels(case, "dbscan", eps=case.eps, min_samples=MIN_SAMPLES)


def hdbscan(case: Case) -> Job:
    return _labels(case, "hdbscan", min_cluster_size=MIN_CLUSTER_SIZE, min_samples=MIN_SAMPLES)


def hierarchy(case: Case, linkage: str) -> Job:
    return with_k(case, "hierarchical", linkage=linkage)


def silhouette(case: Case) -> Job:
    points, groups = case.points, case.groups
    return Job(lambda: clusterlab.silhouette(points, groups))


def auto(case: Case) -> Job:
    points = case.points
    return Job(lambda: clusterlab.cluster(points, "auto").labels)


def choose_k(case: Case) -> Job:
    path = case.file(".parquet")
    return Job(
        lambda: _command("sweep", path, "--scale", "none", "--from", 2, "--to", 10),
        lambda record: sum(score["inertia"] for score in record["scores"]),
    )


def stability(case: Case) -> Job:
    result = _run(case.points, "kmeans", k=GROUPS)
    return Job(lambda: list(resampling.stability(result))[-1].scores.mean())


def tsne(case: Case) -> Job:
    features = _features(case)

    def places() -> np.ndarray:
        layout = lay_out(features, View(ViewKind.TSNE))
        if layout.kind is not ViewKind.TSNE:
            raise RuntimeError("t-SNE refused.")
        return layout.xy

    return Job(places)


def outliers(case: Case) -> Job:
    features = _features(case)
    return Job(lambda: unusual_rows.outliers(features).scores)


def _by_first_rows(case: Case, rows: int) -> clusterlab.Result:
    return _run(case.points[:rows], "kmeans", centroids=case.points[:GROUPS])


def column_profiles(case: Case) -> Job:
    result = _by_first_rows(case, case.rows)
    return Job(
        lambda: profile_columns(result, result.features.table.columns),
        lambda columns: next(column for column in columns if column.name == "x0").medians,
    )


def whole_profiles(case: Case) -> Job:
    return _of_result(case, lambda _, result: describe(result))


def save(case: Case) -> Job:
    return _of_result(case, lambda *both: save_project(Path("ours.clusterlab"), Project(*both)))


def reopen(case: Case) -> Job:
    path = _saved(case)
    return Job(
        lambda: open_project(path), lambda project: project.result.features.table["Score 1"].values
    )


def nearest_center(case: Case) -> Job:
    result = _by_first_rows(case, case.known_rows)
    return Job(lambda: result.predict(case.points))


def nearest_row(case: Case) -> Job:
    result = _run(case.points[: case.known_rows], "hierarchical", k=GROUPS)
    return Job(lambda: result.predict(case.points))


def label_file(case: Case) -> Job:
    known, source = case.path("_known.csv"), case.file(".csv")
    if not (project := case.path("_known.clusterlab")).exists():
        case.table.head(case.known_rows).write_csv(known)
        starts = [f"--centroid={','.join(map(str, row))}" for row in case.points[:GROUPS]]
        _command("run", known, "--scale", "none", *starts, "--save", project)
    return Job.writing(
        case.path("_ours.csv"), lambda to: _command("predict", project, source, "--out", to)
    )


def report(case: Case, suffix: str) -> Job:
    project = _saved(case)
    return Job.writing(
        case.path(f"_report{suffix}"), lambda to: _command("report", project, "--out", to)
    )


def export(case: Case, suffix: str) -> Job:
    document, result = _segmented(case)

    def write(path: Path) -> None:
        labels.labeled_rows(document, result).write(path)

    return Job.writing(case.path(f"_ours{suffix}"), write)


def centers(case: Case) -> Job:
    def write(document: Document, result: clusterlab.Result) -> None:
        labels.write(labels.centers(document, result), Path("ours.csv"), result.features.table)

    return _of_result(case, write)


def sql(case: Case) -> Job:
    return _of_result(case, copied_code.as_sql)


def python_code(case: Case) -> Job:
    return _of_result(case, copied_code.as_python)


def file_to_file(case: Case) -> Job:
    words = "run", case.file(".csv"), "-k", GROUPS, "--components", case.components
    return Job.writing(case.path("_ours.csv"), lambda to: _command(*words, "--out", to))
