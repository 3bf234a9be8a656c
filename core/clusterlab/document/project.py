"""All that is saved of a piece of work: the document, its result, pins and coursework."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.document.pins import Pin
from clusterlab.results.result import Result

SUFFIX = ".clusterlab"


@dataclass(frozen=True)
class Origin:
    """A project's file, as it was when it was last read or written."""

    path: Path
    fingerprint: str


@dataclass(frozen=True)
class Project:
    document: Document
    result: Result | None = None
    coursework: Mapping[str, Any] = field(default_factory=dict)
    """A student's answers to lessons, as JSON values."""
    pins: tuple[Pin, ...] = ()
    """Each is of the document's table."""
    origin: Origin | None = None
    """The file that this work belongs in. An autosave stores it, so that recovery knows."""

    def require_result(self) -> Result:
        if self.result is None:
            raise Refusal(
                "The project holds no result. Open it, run the clustering and save it again."
            )
        return self.result
