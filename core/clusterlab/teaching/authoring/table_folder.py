"""Where a draft keeps its own copies of the tables that it names, until it is saved."""

import filecmp
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path

from clusterlab.base.errors import Refusal, why_unread
from clusterlab.base.file_names import numbered_paths, portable_name
from clusterlab.base.safe_writes import replacing
from clusterlab.base.scratch import PREFIX


class TableFolder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="clusterlab-lesson-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def tables(self) -> list[Path]:
        """Not the scratch files of a copy that is under way."""
        return [path for path in self.path.iterdir() if not path.name.startswith(PREFIX)]


def copy_into(folder: Path, file: Path, name: str = "") -> str:
    """The name that it has there. A file with other contents is never replaced."""
    try:
        for target in _places(folder, name or file.name):
            if not target.exists():
                with replacing(target) as scratch:
                    shutil.copyfile(file, scratch)
            elif not (target.is_file() and filecmp.cmp(file, target, shallow=False)):
                continue
            break
    except OSError as error:
        raise Refusal(f"Cannot copy {file.name}: {why_unread(error)}") from error
    return target.name


def _places(folder: Path, name: str) -> Iterator[Path]:
    yield (first := folder / portable_name(name))
    yield from numbered_paths(first, "".join(first.suffixes))
