"""Save and open projects."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from clusterlab.base.errors import Refusal, why_unread
from clusterlab.base.safe_writes import replacing
from clusterlab.base.work import report
from clusterlab.document.project import Origin, Project
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter, fingerprint
from clusterlab.document.storage.older_formats import from_format_1
from clusterlab.document.storage.project_record import project_record, read_project
from clusterlab.document.storage.records import write_record

FORMAT = "clusterlab-project"
VERSION = 2

PROJECT_DAMAGE = (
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
    rows = project.document.dataset.source.as_read.rows
    header = {"format": FORMAT, "version": VERSION, "rows": rows}
    with replacing(path) as scratch:
        with scratch.open("wb") as file, ArchiveWriter(file) as archive:
            write_record(archive, header | project_record(project))
        written = Origin(path.absolute(), fingerprint(scratch))
        if over is not None and _has_changed(path, over):  # last, since a write can take long
            raise ChangedOnDisk(f"{path.name} was changed by another window or program.")
    return written


def open_project(path: Path) -> Project:
    with opening(path), path.open("rb") as file:
        archive = ArchiveReader(file)
        record = archive.record()
        if record.pop("format") != FORMAT or (version := record.pop("version")) < 1:
            raise ValueError("not a project")
        if version > VERSION:
            raise Refusal(
                f"It was saved by a newer ClusterLab (format {version}; this one reads up "
                f"to {VERSION}). Update ClusterLab to open it."
            )
        if version < 2:
            record = from_format_1(record)
        rows = record.pop("rows")
        return read_project(archive, record, rows)


def open_to_edit(path: Path) -> Project:
    """With `path` as its origin, whatever the file says of itself."""
    with opening(path):
        # First, so that a save by somebody else in between is noticed as a change.
        origin = Origin(path.absolute(), fingerprint(path))
    return replace(open_project(path), origin=origin)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    report(f"Opening {path.name}")
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot open {path.name}: {why_unread(error)}") from error
    except Refusal as error:
        raise Refusal(f"Cannot open {path.name}. {error}") from error
    except PROJECT_DAMAGE as error:
        raise Refusal(
            f"Cannot open {path.name}: it is damaged, or is not a ClusterLab project. "
            "Try another copy of it."
        ) from error


def _has_changed(path: Path, known: Origin) -> bool:
    try:
        return fingerprint(path) != known.fingerprint
    except FileNotFoundError:
        return False
    except PROJECT_DAMAGE:
        return True
