"""Save and open projects."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import replacing
from clusterlab.base.work import report
from clusterlab.document.project import Origin, Project
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter, fingerprint
from clusterlab.document.storage.document_record import Record, read_document, write_document
from clusterlab.document.storage.pin_record import read_pins, write_pin
from clusterlab.document.storage.result_record import read_result, write_result

FORMAT = "clusterlab-project"
VERSION = 2
_ESTIMATED_ANOTHER_WAY = {"meanshift": "quantile", "hdbscan": "min_samples"}

_DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
)


class ChangedOnDisk(Refusal):
    """Saving would replace work that somebody else has saved."""


def save_project(path: Path, project: Project, over: Origin | None = None) -> Origin:
    """With `over`, a file at `path` is replaced only if it is still as it was then."""
    report(f"Saving {path.name}")
    with replacing(path) as scratch:
        with scratch.open("wb") as file, ArchiveWriter(file) as archive:
            archive.record(_write(archive, project))
        written = Origin(path.absolute(), fingerprint(scratch))
        if over is not None and _has_changed(path, over):  # last, since a write can take long
            raise ChangedOnDisk(f"{path.name} was changed by another window or program.")
    return written


def open_project(path: Path) -> Project:
    with _opening(path):
        return _read(path)


def open_to_edit(path: Path) -> Project:
    """With `path` as its origin, whatever the file says of itself."""
    with _opening(path):
        # First, so that a save by somebody else in between is noticed as a change.
        origin = Origin(path.absolute(), fingerprint(path))
        return replace(_read(path), origin=origin)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    report(f"Opening {path.name}")
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot open {path.name}: {error.strerror or error}.") from error
    except Refusal as error:
        raise Refusal(f"Cannot open {path.name}. {error}") from error
    except _DAMAGE as error:
        raise Refusal(
            f"Cannot open {path.name}: it is damaged, or is not a ClusterLab project. "
            "Try an earlier copy, or open the source table again."
        ) from error


def _has_changed(path: Path, known: Origin) -> bool:
    try:
        return fingerprint(path) != known.fingerprint
    except FileNotFoundError:
        return False
    except _DAMAGE:
        return True


def _write(archive: ArchiveWriter, project: Project) -> Record:
    origin, table = project.origin, project.document.dataset.source
    return {
        "format": FORMAT,
        "version": VERSION,
        **write_document(archive, project.document),
        "result": project.result and write_result(archive, project.result),
        "coursework": project.coursework,
        "pins": [write_pin(archive, pin, table) for pin in project.pins],
        "origin": origin and {"path": str(origin.path), "fingerprint": origin.fingerprint},
    }


def _read(path: Path) -> Project:
    with path.open("rb") as file:
        archive = ArchiveReader(file)
        record = _up_to_date(archive.record())
        document = read_document(archive, record)
        result, origin = record["result"], record["origin"]
        return Project(
            document,
            None if result is None else read_result(archive, result, document),
            dict(record["coursework"]),
            read_pins(archive, record, document.dataset.source),
            None if origin is None else Origin(Path(origin["path"]), str(origin["fingerprint"])),
        )


def _up_to_date(record: Record) -> Record:
    """The record as the current format would have it."""
    if record["format"] != FORMAT or record["version"] < 1:
        raise ValueError("not a project")
    if record["version"] > VERSION:
        raise Refusal(
            f"It was saved by a newer ClusterLab (format {record['version']}; this one reads up "
            f"to {VERSION}). Update ClusterLab to open it."
        )
    return _from_format_1(record) if record["version"] < 2 else record


def _from_format_1(record: Record) -> Record:
    """With the settings that give its result again, where the defaults have changed since."""
    table, settings, algorithm = record["table"], record["settings"], record["algorithm"]
    table = {
        **table,
        "encoding": "",
        "options": {**table["options"], "keep_extremes": True},
        "columns": [
            {**own, "description": "", "bare": False, "extremes": None} for own in table["columns"]
        ],
    }
    if record["result"] and (name := _ESTIMATED_ANOTHER_WAY.get(algorithm)):
        used = {name: record["result"]["parameters"][name], **settings.get(algorithm, {})}
        settings = {**settings, algorithm: used}
    return {**record, "table": table, "settings": settings, "pins": [], "origin": None}
