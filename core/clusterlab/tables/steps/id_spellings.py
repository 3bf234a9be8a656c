"""The same ID in two files, however each has saved it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from clusterlab.base.arrays import Ints
from clusterlab.base.work import checkpoint

_RESPELLINGS: Mapping[str, Callable[[pl.Series], pl.Series]] = {
    'a final ".0"': lambda ids: ids.str.replace(r"^(-?\d+)[.,]0{1,2}$", "${1}"),
    "thousands separators": lambda ids: ids.str.replace_all(r"\D", "").zip_with(
        ids.str.contains(r"^\d{1,3}([,.'\s]\d{3})+$").fill_null(False), ids
    ),
    "zeros in front": lambda ids: ids.str.replace(r"^0+(\d+)$", "${1}"),
    "capitals": lambda ids: ids.str.to_lowercase(),
}
"""What a spreadsheet or a hand may change. Each is overlooked unless it tells two IDs apart."""


@dataclass(frozen=True, eq=False)
class Pairing:
    rows: Ints
    """(later rows,) the earlier row with the same ID, or -1."""
    overlooked: tuple[str, ...]
    """The differences of spelling that had to be."""


def paired(earlier: pl.Series, later: pl.Series) -> Pairing:
    """Neither has an ID twice."""
    rows, overlooked, keys = places(later, earlier), [], [earlier, later]
    for difference, respell in _RESPELLINGS.items():
        checkpoint()
        found = np.count_nonzero(rows >= 0)
        if found == min(earlier.count(), later.count()):
            break
        plain = list(map(respell, keys))
        if all(map(pl.Series.equals, plain, keys)) or any(map(has_repeats, plain)):
            continue
        keys, rows = plain, places(plain[1], plain[0])
        overlooked += [difference] * bool(np.count_nonzero(rows >= 0) > found)
    return Pairing(rows, tuple(overlooked))


def plainest(ids: pl.Series) -> pl.Series:
    for respell in _RESPELLINGS.values():
        ids = respell(ids)
    return ids


def places(ids: pl.Series, among: pl.Series) -> Ints:
    known = among.to_frame("id").with_row_index("row")
    rows = ids.to_frame("id").join(known, "id", "left", maintain_order="left")["row"]
    return rows.cast(pl.Int64).fill_null(-1).to_numpy()


def has_repeats(ids: pl.Series) -> bool:
    return ids.drop_nulls().n_unique() < ids.count()
