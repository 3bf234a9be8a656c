"""The .clusterlab file. docs/project-format.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clusterlab.document.state import Document
from clusterlab.result import Result

SUFFIX = ".clusterlab"


@dataclass(frozen=True)
class Project:
    document: Document
    result: Result | None = None
    coursework: Mapping[str, Any] = field(default_factory=dict)
    """A student's answers to lessons, as JSON values."""
