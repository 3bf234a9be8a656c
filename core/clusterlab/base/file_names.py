"""Names for the files that ClusterLab proposes or makes."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

_FORBIDDEN = re.compile(r'[/\\:*?"<>|]')
_DEVICE = re.compile(r"^(CON|PRN|AUX|NUL|COM\d|LPT\d) *(?=\.|$)", re.IGNORECASE)
"""Windows keeps these for its devices, whatever the suffix."""


def portable_name(name: str) -> str:
    """One that every system allows."""
    allowed = _FORBIDDEN.sub("-", "".join(filter(str.isprintable, name)))
    return _DEVICE.sub(r"\1-", allowed)


def numbered_paths(path: Path, suffix: str) -> Iterator[Path]:
    """'a.csv' gives 'a-2.csv', 'a-3.csv' and so on. The number goes before `suffix`."""
    stem = path.name.removesuffix(suffix)
    return (path.with_name(f"{stem}-{number}{suffix}") for number in count(2))
