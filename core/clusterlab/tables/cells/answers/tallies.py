"""The distinct cells of columns, and how often each occurs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.tables.cells.answers.spellings import plain
from clusterlab.tables.cells.notations.numbers import is_missing, sample
from clusterlab.tables.cells.typed_columns import as_text

Codes = NDArray[np.unsignedinteger[Any]]

_REGIONS = {"EMEA", "APAC", "LATAM", "APJ", "ANZ", "MEA", "EU", "EUR", "Europe", "Asia"}
"""Beside one of these, NA is North America."""


@dataclass(frozen=True, eq=False)
class Tally:
    texts: list[str]
    """Without padding, so two may be equal; "" for an empty cell."""
    counts: list[int]
    missing: list[bool]
    """The text is a usual spelling of missing."""
    codes: Codes
    """(rows,) an index into `texts`."""

    def by_row(self, meaning: Callable[[str, bool], Any]) -> NDArray[Any]:
        """(rows,) `meaning(text, missing)`, worked out once for each text."""
        return np.take(list(map(meaning, self.texts, self.missing)), self.codes)

    def gap_test(self, codes: Collection[str]) -> Callable[[str, bool], bool]:
        """Among a few words, some spellings of missing are answers, but for the user's `codes`."""
        gaps, has_regions = set(map(plain, codes)), not _REGIONS.isdisjoint(self.texts)

        def is_gap(text: str, missing: bool) -> bool:
            is_answer = text.lower() == "none" or (text == "NA" and has_regions)
            return plain(text) in gaps or (missing and not is_answer)

        return is_gap

    def counted(self, is_gap: Callable[[str, bool], bool]) -> dict[str, int]:
        """The other texts, the commonest first."""
        found: dict[str, int] = {}
        for text, missing, count in zip(self.texts, self.missing, self.counts, strict=True):
            if not is_gap(text, missing):
                found[text] = found.get(text, 0) + count
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def tallies(columns: Sequence[pl.Series]) -> list[Tally]:
    """For columns of one length, with the same few queries however many they are."""
    if not columns:
        return []
    cells = pl.concat([own if own.dtype == pl.String else as_text(own) for own in columns])
    distinct, codes = _coded(cells.alias("cells"))
    texts, missing = distinct.str.strip_chars().to_list(), is_missing(distinct).to_numpy()

    def tally(own: Codes) -> Tally:
        counts = np.bincount(own)
        used = np.flatnonzero(counts)
        places = np.zeros(len(counts), np.min_scalar_type(len(used)))
        places[used] = np.arange(len(used))
        own_texts = [texts[at] for at in used.tolist()]
        return Tally(own_texts, counts[used].tolist(), missing[used].tolist(), places[own])

    return list(map(tally, codes.reshape(len(columns), -1)))


def _coded(cells: pl.Series) -> tuple[pl.Series, Codes]:
    """The different cells, with "" for an empty one, and each cell's place among them."""
    distinct = pl.Series([""])
    # A sample mostly holds them all, which saves a pass over the cells.
    for some in (sample(cells), cells):
        distinct = pl.concat([distinct, some.unique().drop_nulls()]).unique(maintain_order=True)
        codes = cells.cast(pl.Enum(distinct), strict=False).to_physical()
        if codes.null_count() == cells.null_count():
            break
    return distinct, codes.fill_null(0).to_numpy()
