"""A result as a project stores it: how the run ended, and the preparation for new rows."""

from dataclasses import dataclass, fields
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import Frame, Stop
from clusterlab.algorithms.models import Model
from clusterlab.base.arrays import NOISE, Floats, Ints, Labels
from clusterlab.base.parameters import Settings
from clusterlab.base.saved_fields import Shape
from clusterlab.document.document import Document
from clusterlab.document.storage.archive import ArchiveReader
from clusterlab.document.storage.records import Record, read_record
from clusterlab.features.encoder import Category, Encoder
from clusterlab.features.matrix import prepare
from clusterlab.geometry.metrics import metric_of
from clusterlab.results.result import Result
from clusterlab.results.saved_result import SavedFrame


@dataclass(frozen=True, kw_only=True)
class _Outcome:
    """A field that a `Frame` also has is taken from the last frame, and given back to it."""

    parameters: Settings
    numbers: Annotated[Labels, Shape("clusters")]
    labels: Annotated[Labels, Shape("points", below="clusters", lowest=NOISE)]
    model: Model
    iteration: int
    stop: Stop
    objective: float | None
    centers: Annotated[Floats | None, Shape("clusters", "width")]
    center_rows: Annotated[Ints | None, Shape("clusters", below="points")] = None


def result_record(result: Result) -> Record:
    final = result.final
    outcome = _Outcome(
        parameters=result.parameters,
        numbers=result.numbers,
        labels=final.labels(),
        model=final.model(),
        **_shared_fields(final),
    )
    return {"encoder": result.features.encoder_for_new_rows, "outcome": outcome}


def read_result(archive: ArchiveReader, record: Record, document: Document) -> Result:
    dataset, algorithm = document.dataset, document.method
    encoder = read_record(archive, Encoder, record["encoder"])
    origin = encoder.origin
    if encoder.axes is not None and (origin is None or len(origin) != len(encoder.titles)):
        raise ValueError("axes of other columns")
    if encoder.typical and len(encoder.typical.precisions) != len(encoder.titles):
        raise ValueError("typical rows of other columns")
    table = dataset.table()
    features = prepare(table, document.preparation, dataset.removed, document.metric, encoder)
    categories = (part for part in encoder.parts if isinstance(part, Category))
    if any(part.by_value and table[part.name].values is None for part in categories):
        raise ValueError("numbers in a column of words")
    points, width = features.points.shape
    clusters = len(archive.array(record["outcome"]["numbers"], np.int32))
    saved = read_record(
        archive, _Outcome, record["outcome"], points=points, width=width, clusters=clusters
    )
    metrics = {metric_of(saved.parameters), getattr(saved.model, "metric", document.metric)}
    if metrics != {document.metric}:
        raise ValueError("a result of another distance")
    whole = encoder.columns and np.isfinite(features.points).all()
    if not whole or not np.array_equal(np.sort(saved.numbers), np.arange(clusters)):
        raise ValueError("not a result")
    frame = SavedFrame(final_labels=saved.labels, rule=saved.model, **_shared_fields(saved))
    parameters = algorithm.settings(saved.parameters)
    run = Result(features, algorithm, document.settings, parameters, (frame,), saved.numbers)
    return run.edited(document.edits)


def _shared_fields(source: Frame | _Outcome) -> Record:
    names = {own.name for own in fields(Frame)} & {own.name for own in fields(_Outcome)}
    return {name: getattr(source, name) for name in names}
