"""Telling the system, for this user alone, which program opens a project.

macOS needs none of this: it reads the app's Info.plist.
"""

from pathlib import Path
from typing import Protocol

TYPE_NAME = "ClusterLab project"
MIME_TYPE = "application/x-clusterlab"


class Association(Protocol):
    def add(self, program: Path) -> None:
        """Offer `program`. A choice of another program stands."""

    def remove(self) -> None:
        """Take back all that `add` wrote."""
