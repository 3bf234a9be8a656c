"""A student's own data, drawn from their name. Hashes do it, so it is the same on any machine."""

import hashlib
import math
import unicodedata
from dataclasses import replace

import numpy as np

from clusterlab.base.parameters import SEED
from clusterlab.tables.table import Table

SHARE_OF_ROWS = 0.8


def plain_name(name: str) -> str:
    """The same however its case, spacing and accents were typed."""
    visible = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def own_seed(lesson: str, student: str, seed: int) -> int:
    """`seed` is the lesson's, so that steps with different data still have different data."""
    return int.from_bytes(_drawn(f"{lesson}\n{seed}", student, 8), "little") % (SEED.high + 1)


def own_rows(lesson: str, student: str, table: Table) -> Table:
    """Most of the rows, in their order."""
    ranks = np.frombuffer(_drawn(lesson, student, 8 * table.rows), "<u8")
    rows = np.sort(np.argsort(ranks, kind="stable")[: math.ceil(SHARE_OF_ROWS * table.rows)])
    columns = tuple(column.part(rows) for column in table.columns)
    # Without its source, since reading that again would give every row.
    return replace(table, columns=columns, source=None, text=None, identity=object())


def _drawn(purpose: str, student: str, size: int) -> bytes:
    text = f"{unicodedata.normalize('NFC', purpose)}\n{plain_name(student)}"
    return hashlib.shake_256(text.encode(errors="replace")).digest(size)
