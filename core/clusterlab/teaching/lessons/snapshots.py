"""A `State` as a short text, without the lesson's table, for grading to bring about again.

The text is a project's kind of archive, in base64, so that it fits among the answers.
"""

import base64
import io
import zipfile
from collections import Counter
from dataclasses import dataclass, replace

from clusterlab.document.document import Document
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter
from clusterlab.document.storage.project_file import PROJECT_DAMAGE
from clusterlab.document.storage.project_record import checked_document
from clusterlab.document.storage.records import read_record, write_record
from clusterlab.results.result import Result
from clusterlab.tables import rereading
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.tables.table import Kind, Table
from clusterlab.teaching.lessons.checks import State

MOST_LETTERS = 2_000_000
_MOST_ARRAY_BYTES, _MOST_RECORD_BYTES = 2**22, 2**20
_MOST_PARTS = 200
"""Names, splits, merges and steps of the table, together."""
_MOST_SELECTED = 10_000
"""No check lists more."""
DAMAGE = (*PROJECT_DAMAGE, AssertionError, MemoryError, OSError)
"""What a snapshot that the window did not write may raise, when it is read or run."""


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    document: Document
    """Its table has no columns: it says only how they were read, and which steps followed."""
    has_run: bool
    frame: int | None
    """None for the end of the run."""
    view: str
    selected: tuple[int, ...]
    probe: tuple[float, ...]

    def document_on(self, table: Table) -> Document:
        """`table` is the step's, as the lesson gives it."""
        dataset = self.document.dataset
        if dataset.source.options != table.options:
            table = _read_as(table, ImportOptions(**dataset.source.options))
        if dataset.source.steps:
            table = apply_steps(table, dataset.source.steps)
        return checked_document(replace(self.document, dataset=replace(dataset, source=table)))

    def state(self, document: Document, result: Result | None) -> State:
        last = result.last_index if result else 0
        frame = last if self.frame is None else min(self.frame, last)
        return State(document, result, frame, self.view, frozenset(self.selected), self.probe)


def pack(state: State) -> str:
    """Empty if there is too much to keep."""
    document, result = state.document, state.result
    dataset, table = document.dataset, document.dataset.source
    if _is_too_large(document):
        return ""
    bare = Table(columns=(), options=table.as_read.options, steps=table.steps)
    snapshot = Snapshot(
        document=replace(document, dataset=replace(dataset, source=bare), verdict=None),
        has_run=result is not None,
        frame=None if state.finished else state.frame,
        view=state.view,
        selected=tuple(sorted(state.selected)) if len(state.selected) <= _MOST_SELECTED else (),
        probe=state.probe,
    )
    with ArchiveWriter(packed := io.BytesIO()) as archive:
        write_record(archive, vars(snapshot))
    text = base64.b64encode(packed.getvalue()).decode()
    return text if len(text) <= MOST_LETTERS else ""


def unpack(text: str) -> Snapshot:
    """It may raise any of `DAMAGE`."""
    packed = io.BytesIO(base64.b64decode(text[:MOST_LETTERS], validate=True))
    unpacked = Counter[str]()
    for member in zipfile.ZipFile(packed).infolist():
        unpacked[member.filename.rpartition(".")[2]] += member.file_size
    if not unpacked <= Counter(json=_MOST_RECORD_BYTES, npy=2 * _MOST_ARRAY_BYTES):
        raise ValueError("it unpacks to too much")
    archive = ArchiveReader(packed)
    snapshot = read_record(archive, Snapshot, archive.record(), rows=0)
    if _is_too_large(snapshot.document):
        raise ValueError("it has too many parts")
    return snapshot


def _is_too_large(document: Document) -> bool:
    dataset, names = document.dataset, document.names
    parts = len(names) + len(document.edits) + len(dataset.source.steps)
    size = dataset.edit_bytes + sum(name.members.nbytes for name in names)
    return parts > _MOST_PARTS or size > _MOST_ARRAY_BYTES


def _read_as(table: Table, options: ImportOptions) -> Table:
    """With what the Data page can change of how columns are read."""
    table = rereading.keeping_extremes(table, [*filter(options.keeps_extremes, table.names)])
    for name, levels in options.levels.items():
        table = rereading.with_levels(table, [name], levels, options.missing_in.get(name, ()))
    for name in sorted(options.missing_in.keys() - options.levels.keys()):
        table = rereading.with_missing_codes(table, name, options.missing_in[name])
    for kind, names in (Kind.CATEGORY, options.categories), (Kind.NUMBER, options.measurements):
        table = rereading.with_kinds(table, names, kind) if names else table
    return table
