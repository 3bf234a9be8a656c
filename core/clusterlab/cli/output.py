"""What commands print."""

import argparse
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def show(arguments: argparse.Namespace, record: Mapping[str, Any], lines: Iterable[str]) -> None:
    """The `record` with --json, and else the readable `lines`."""
    if arguments.json:
        print(json.dumps(record))
    else:
        print(*map(_printable, lines), sep="\n")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _printable(line: str) -> str:
    """A cell's control characters would be commands to a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
