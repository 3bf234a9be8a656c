"""What a file format provides, and how a file is recognized by its first bytes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Table

_START_BYTES = 4096
_BEFORE_TEXT = b"\xef\xbb\xbf\xfe\xff \t\r\n"


@dataclass(frozen=True)
class Format:
    """The readers take a path, the options, and the columns that must get values."""

    fits: Callable[[Path], bool]
    """Whether a file is of this format, by its content, since names mislead."""
    read: Callable[[Path, ImportOptions, Sequence[str]], Table]
    batches: Callable[[Path, ImportOptions, Sequence[str]], Iterator[Table]] | None = None
    """For a format that need not be held whole."""
    sheets: Callable[[Path], list[str]] = lambda _: []
    """The tables in it that the option `sheet` chooses from."""
    encoding_of: Callable[[Path], str] | None = None
    """For a format of text, whose readers are then given an encoding in the options."""


def bytes_start(pattern: bytes) -> Callable[[Path], bool]:
    return lambda path: re.match(pattern, _start(path), re.DOTALL) is not None


def text_starts(pattern: bytes, within: int = _START_BYTES) -> Callable[[Path], bool]:
    """In any case and any encoding, UTF-16 included."""

    def fits(path: Path) -> bool:
        start = _start(path, within).replace(b"\0", b"").lstrip(_BEFORE_TEXT)
        return re.match(pattern, start, re.DOTALL | re.IGNORECASE) is not None

    return fits


def _start(path: Path, length: int = _START_BYTES) -> bytes:
    with path.open("rb") as file:
        return file.read(length)
