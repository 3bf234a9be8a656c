"""A result as a project stores it: the labels, and the preparation and model for new rows."""

from dataclasses import asdict
from typing import Any

import numpy as np

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.models import Model, NearestCenter, NearestRow
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.arrays import NOISE, Labels
from clusterlab.base.axis import Log
from clusterlab.document.document import Document
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter
from clusterlab.features.encoder import Category, Encoder, Measure
from clusterlab.features.matrix import prepare
from clusterlab.geometry.metrics import METRICS
from clusterlab.results.result import Result
from clusterlab.results.saved_result import SavedFrame

Record = dict[str, Any]


def write_result(archive: ArchiveWriter, result: Result) -> Record:
    final, encoder = result.final, result.features.encoder
    return {
        "parameters": result.parameters,
        "labels": archive.array(final.labels().astype(np.int32)),
        "numbers": archive.array(result.numbers),
        "centers": archive.array(final.centers),
        "iteration": final.iteration,
        "objective": final.objective,
        "stop": final.stop,
        "encoder": {
            "parts": [asdict(part) for part in encoder.parts],
            "axes": archive.array(encoder.axes),
            "origin": archive.array(encoder.origin),
        },
        "model": _write_model(archive, final.model()),
    }


def read_result(archive: ArchiveReader, record: Record, document: Document) -> Result:
    dataset, algorithm = document.dataset, ALGORITHMS[document.algorithm]
    encoder = _read_encoder(archive, record["encoder"])
    features = prepare(
        dataset.table(), document.preparation, dataset.removed, document.metric, encoder
    )
    points, width = features.points.shape
    numbers = archive.array(record["numbers"], np.int32, None)
    clusters = len(numbers)
    whole = encoder.columns and np.isfinite(features.points).all()
    if not whole or not np.array_equal(np.sort(numbers), np.arange(clusters)):
        raise ValueError("not a result")
    centers = record["centers"]
    frame = SavedFrame(
        iteration=int(record["iteration"]),
        objective=_optional_number(record["objective"]),
        centers=None if centers is None else archive.array(centers, float, clusters, width),
        stop=Stop(record["stop"]),
        final_labels=_read_labels(archive, record["labels"], points, clusters),
        rule=_read_model(archive, record["model"], clusters, width),
    )
    parameters = algorithm.settings(record["parameters"])
    return Result(features, algorithm, document.settings, parameters, (frame,), numbers)


def _read_encoder(archive: ArchiveReader, record: Record) -> Encoder:
    encoder = Encoder(tuple(map(_read_part, record["parts"])))
    if record["axes"] is None:
        return encoder
    width = len(encoder.titles)
    axes = archive.array(record["axes"], float, None, width)
    return Encoder(encoder.parts, axes, archive.array(record["origin"], float, width))


def _read_part(record: Record) -> Measure | Category:
    name, fill = str(record["name"]), record["fill"]
    if "levels" in record:
        pairs = list(zip(record["levels"], record["shares"], strict=True))
        return Category(
            name,
            tuple(str(level) for level, _ in pairs),
            tuple(float(share) for _, share in pairs),
            float(record["weight"]),
            bool(record["by_value"]),
            None if fill is None else str(fill),
            bool(record.get("strict")),
        )
    stored = record["log"]
    log = None if stored is None else Log(float(stored["shift"]), float(stored["lowest"]))
    center, spread = float(record["center"]), float(record["spread"])
    return Measure(name, center, spread, log, _optional_number(fill))


def _write_model(archive: ArchiveWriter, model: Model) -> Record:
    match model:
        case NearestCenter(centers, metric):
            return {
                "kind": "nearest_center",
                "centers": archive.array(centers),
                "metric": metric.name,
            }
        case Mixture(weights, means, covariances):
            return {
                "kind": "mixture",
                "weights": archive.array(weights),
                "means": archive.array(means),
                "covariances": archive.array(covariances),
            }
        case NearestRow(points, labels, reach, metric):
            return {
                "kind": "nearest_row",
                "points": archive.array(points),
                "labels": archive.array(labels.astype(np.int32)),
                "reach": reach,
                "metric": metric.name,
            }
    raise TypeError(f"a project cannot hold {type(model).__name__}")


def _read_model(archive: ArchiveReader, record: Record, clusters: int, width: int) -> Model:
    match record["kind"]:
        case "nearest_center":
            return NearestCenter(
                archive.array(record["centers"], float, clusters, width),
                METRICS[record.get("metric", "euclidean")],
            )
        case "mixture":
            return Mixture(
                archive.array(record["weights"], float, clusters),
                archive.array(record["means"], float, clusters, width),
                archive.array(record["covariances"], float, clusters, width, width),
            )
        case "nearest_row":
            points = archive.array(record["points"], float, None, width)
            labels = _read_labels(archive, record["labels"], len(points), clusters)
            return NearestRow(
                points, labels, _optional_number(record["reach"]), METRICS[record["metric"]]
            )
    raise ValueError("not a model")


def _read_labels(archive: ArchiveReader, name: str, points: int, clusters: int) -> Labels:
    labels = archive.array(name, np.int32, points)
    if ((labels < NOISE) | (labels >= clusters)).any():
        raise ValueError("labels without a cluster")
    return labels


def _optional_number(value: Any) -> float | None:
    return None if value is None else float(value)
