"""What commands print."""

import argparse
import errno
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def show(arguments: argparse.Namespace, record: Mapping[str, Any], lines: Iterable[str]) -> None:
    """The `record` with --json, and else the readable `lines`."""
    if arguments.json:
        send(json.dumps(record) + "\n")
    else:
        send("\n".join(map(_printable, lines)) + "\n")


def send(text: str = "") -> None:
    """Print it, and all that waits. The reader may have left by now, as with `| head`."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the latter on Windows
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or it fails again at exit


def keep_every_letter() -> None:
    """Files and pipes get UTF-8. Windows would use its code page, which lacks most letters."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _printable(line: str) -> str:
    """A cell's control characters would be commands to a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)
