"""Save and open projects."""

import zipfile
import zlib
from pathlib import Path

import polars as pl

from clusterlab.errors import Refusal
from clusterlab.files import atomic_write
from clusterlab.project import Project
from clusterlab.project.archive import ArchiveReader, ArchiveWriter
from clusterlab.project.document_record import read_document, write_document
from clusterlab.project.result_record import read_result, write_result
from clusterlab.work import report

FORMAT = "clusterlab-project"
VERSION = 1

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


def save_project(path: Path, project: Project) -> None:
    report(f"Saving {path.name}")
    with atomic_write(path) as file, ArchiveWriter(file) as archive:
        record = {
            "format": FORMAT,
            "version": VERSION,
            **write_document(archive, project.document),
            "result": project.result and write_result(archive, project.result),
            "coursework": project.coursework,
        }
        archive.record(record)


def open_project(path: Path) -> Project:
    report(f"Opening {path.name}")
    try:
        with path.open("rb") as file:
            return _read(ArchiveReader(file))
    except OSError as error:
        raise Refusal(f"Cannot open {path.name}: {error.strerror or error}.") from error
    except Refusal as error:
        raise Refusal(f"Cannot open {path.name}. {error}") from error
    except _DAMAGE as error:
        raise Refusal(
            f"Cannot open {path.name}: it is damaged, or is not a ClusterLab project. "
            "Try an earlier copy, or open the source table again."
        ) from error


def _read(archive: ArchiveReader) -> Project:
    record = archive.record()
    if record["format"] != FORMAT or record["version"] < 1:
        raise ValueError("not a project")
    if record["version"] > VERSION:
        raise Refusal(
            f"It was saved by a newer ClusterLab (format {record['version']}; this one reads up "
            f"to {VERSION}). Update ClusterLab to open it."
        )
    document = read_document(archive, record)
    result = None if record["result"] is None else read_result(archive, record["result"], document)
    return Project(document, result, dict(record["coursework"]))
