"""Bytes -> text."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import any_specified_encoding

from clusterlab.tables.code_pages import plain_name, usual_spelling
from clusterlab.tables.options import Ambiguous, ImportOptions
from clusterlab.tables.table import Table
from clusterlab.work import checkpoint

_CHUNK_BYTES = 2**20
_JUDGED_BYTES = 8192
_WORD = re.compile(rb"(?:[\x40-\xff]|(?<=[\x81-\xfe])\d)+")  # GB 18030 has digits in its letters
_DOUBTS = {
    "utf_8": -2, "utf_16": -2, "utf_16_le": -1, "utf_16_be": -1, "cp1252": 0, "cp1251": 0.48,
    "cp932": 0.51, "gb18030": 0.54, "cp950": 0.54, "cp949": 0.58, "cp1250": 0.62,
}  # fmt: skip
"""The encodings that are told apart, and what counts against each before any text is seen.

A table has too few words for charset-normalizer's own order, which goes by the text alone: that
misreads one UTF-8 table in forty, and one Windows-1252 table in seven.
"""
_DECLARED = -1


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """The file as text, with its line ends as they are."""
    encoding = encoding or encoding_of(path)
    with path.open("rb") as raw:
        try:
            file = io.TextIOWrapper(raw, encoding, newline="")
        except (LookupError, ValueError) as error:
            raise Ambiguous(
                f'There is no text encoding "{encoding}". Try --encoding utf-8, utf-16 or cp1252.',
                "encoding",
            ) from error
        try:
            yield file
        except UnicodeError as error:
            raise Ambiguous(
                f"The file is not all {encoding} text. Name its encoding with --encoding.",
                "encoding",
            ) from error


def not_text() -> Ambiguous:
    return Ambiguous(
        "The file is not text, nor a kind of table that ClusterLab knows. "
        "If it is text, name its encoding with --encoding.",
        "encoding",
    )


def with_encoding(table: Table, encoding: str, options: ImportOptions) -> Table:
    """Saying what it was read in, and with a note if that is an unusual choice of ours."""
    encoding = usual_spelling(encoding)
    if encoding in ("", "utf-8") or options.encoding:
        return replace(table, encoding=encoding)
    note = f"Read the text as {plain_name(encoding)}."
    return replace(table, encoding=encoding, notes=(note, *table.notes))


def encoding_of(path: Path) -> str:
    doubts = _DOUBTS | {name: min(_DECLARED, _DOUBTS.get(name, 0)) for name in _declared(path)}

    def doubt(candidate: tuple[str, CharsetMatch]) -> float:
        encoding, match = candidate
        evidence = 0.2 * match.coherence + 1.75 * match.multi_byte_usage
        return doubts[encoding] + match.chaos - evidence

    matches = from_bytes(
        _telling_bytes(path),
        cp_isolation=list(doubts),
        threshold=math.inf,
        steps=1,
        chunk_size=_JUDGED_BYTES,
        preemptive_behaviour=False,
    )
    if not matches:
        raise not_text()
    candidates = [(name, match) for match in matches for name in match.could_be_from_charset]
    return usual_spelling(min(candidates, key=doubt)[0])


def _declared(path: Path) -> list[str]:
    """The encoding that markup names at its top, if any."""
    with path.open("rb") as file:
        start = file.read(_JUDGED_BYTES)
    named = any_specified_encoding(start) if start.lstrip().startswith(b"<") else None
    if named == "latin_1":  # as browsers take it
        return ["cp1252"]
    return [named] if named and named != "ascii" else []


def _telling_bytes(path: Path) -> bytes:
    """From the first stretch that is not plain ASCII, since the file may be larger than memory."""
    with path.open("rb") as file:
        chunk = file.read(_CHUNK_BYTES)
        if 100 * chunk.count(0) > len(chunk):  # as in UTF-16, which has no words in single bytes
            ends_in_half_a_pair = any(0xD8 <= byte <= 0xDB for byte in chunk[-2:])
            return chunk + file.read(2 * ends_in_half_a_pair)
        while chunk and chunk.isascii():
            checkpoint()
            chunk = file.read(_CHUNK_BYTES)
        chunk += file.readline(_CHUNK_BYTES)
    words = [word for word in dict.fromkeys(_WORD.findall(chunk)) if not word.isascii()]
    # Set apart and repeated, the few words among a table's digits are enough like prose to be
    # judged. No UTF-16 has an odd length.
    prose = b"".join(word + b"   ab   " for word in words)
    return prose * (20 if len(prose) < _JUDGED_BYTES else 2) + b" "
