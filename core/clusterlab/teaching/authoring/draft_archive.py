"""A draft and its tables in one file. Unlike a lesson's file, it holds unfinished steps too."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write
from clusterlab.teaching.authoring.draft import Draft, DraftStep

_RECORD = "draft.json"


def write_archive(draft: Draft, path: Path) -> None:
    record = {"values": draft.values, "steps": [asdict(step) for step in draft.steps]}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_RECORD, json.dumps(record))
        for table in draft.folder.tables():
            archive.write(table, f"tables/{table.name}")


def read_archive(path: Path) -> Draft:
    try:
        with zipfile.ZipFile(path) as archive:
            record = json.loads(archive.read(_RECORD))
            draft = Draft(record["values"], tuple(DraftStep(**step) for step in record["steps"]))
            for table in archive.infolist():
                if table.filename != _RECORD:
                    table.filename = Path(table.filename).name
                    archive.extract(table, draft.folder.path)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise Refusal(f"Cannot recover the lesson from {path.name}: {error}") from error
    return draft
