"""The clustered rows beside later ones, as tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clusterlab.analysis.later.labeling import Labeled
from clusterlab.analysis.later.moves import ABSENT, NO_ID
from clusterlab.base.arrays import NOISE, UNLABELED
from clusterlab.base.wording import percent
from clusterlab.document.cluster_names import ClusterName, cluster_titles, match_names
from clusterlab.document.palette import NOISE_COLOR, result_colors
from clusterlab.export.labels import write
from clusterlab.results.result import Result
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

BEFORE, AFTER = 0, 1
_OTHER_TITLES = {NOISE: "Noise", UNLABELED: "Left out", NO_ID: "No ID"}


@dataclass(frozen=True)
class Listing:
    header: Sequence[str]
    lines: Sequence[Sequence[str | int]]
    labels: Sequence[Sequence[int]]
    """For each line, the labels that its first cells name."""

    def texts(self) -> list[list[str]]:
        """With the header."""
        lines = (self.header, *self.lines)
        return [[f"{c:,}" if isinstance(c, int) else c for c in line] for line in lines]

    def frame(self) -> pl.DataFrame:
        import polars as pl

        from clusterlab.tables.cells.column_names import unique_names

        return pl.DataFrame(self.lines, unique_names(list(self.header)), orient="row")


@dataclass(frozen=True, eq=False)
class Comparison:
    """What a labeling found, under the clusters' names and colors."""

    result: Result
    labeled: Labeled
    names: Sequence[ClusterName] = ()

    @cached_property
    def _matched(self) -> dict[int, ClusterName]:
        return match_names(self.names, self.result)

    @cached_property
    def titles(self) -> list[str]:
        return cluster_titles(self._matched, self.result.clusters)

    @cached_property
    def _colors(self) -> list[str]:
        return result_colors(self.result, self._matched)

    def title(self, label: int, side: int) -> str:
        if label == ABSENT:
            return ("New", "Gone")[side]
        return self.titles[label] if label >= 0 else _OTHER_TITLES[label]

    def color(self, label: int) -> str:
        return self._colors[label] if label >= 0 else NOISE_COLOR

    @cached_property
    def flows(self) -> dict[tuple[int, int], int]:
        """Rows by their labels before and after, in reading order; none without an ID."""
        counts = self.labeled.moves.counts if self.labeled.moves else {}
        return {pair: counts[pair] for pair in sorted(counts, key=lambda p: [*map(_rank, p)])}

    @cached_property
    def totals(self) -> tuple[dict[int, int], dict[int, int]]:
        """Rows by label, before and after, in reading order. An empty cluster is there too."""
        old, new = self.result, self.labeled
        sides = (
            (old.sizes, {NOISE: old.noise, UNLABELED: old.left_out}),
            (new.sizes, {NOISE: new.noise, UNLABELED: new.left_out + new.outside}),
        )
        totals = []
        for side, (sizes, others) in enumerate(sides):
            unpaired = Counter[int]()
            for pair, rows in self.flows.items():
                unpaired[pair[side]] += rows
            others |= {label: unpaired[label] for label in (ABSENT, NO_ID)}
            totals.append(dict(enumerate(sizes.tolist())) | {k: n for k, n in others.items() if n})
        return totals[BEFORE], totals[AFTER]

    @property
    def notes(self) -> list[str]:
        moves = self.labeled.moves
        return [*self.labeled.notes, *(moves.notes if moves else ())]

    def cross_table(self) -> Listing:
        """A line for where rows were, and a column for where they are."""
        old, new = self.totals
        header = ["From \\ to", *(self.title(label, AFTER) for label in new), "Total"]
        lines: list[list[str | int]] = [
            [self.title(was, BEFORE), *(self.flows.get((was, now), 0) for now in new), rows]
            for was, rows in old.items()
        ]
        lines.append(["Total", *new.values(), sum(new.values())])
        return Listing(header, lines, [*([label] for label in old), []])

    def largest_moves(self) -> Listing:
        """Those who are in both files come first."""
        pairs = [(was, now) for was, now in self.flows if was != now]
        pairs.sort(key=lambda pair: (min(pair) <= ABSENT, -self.flows[pair]))
        lines: list[list[str | int]] = []
        for was, now in pairs:
            rows = self.flows[was, now]
            share = percent(rows / self.totals[BEFORE][was])
            lines.append([self.title(was, BEFORE), self.title(now, AFTER), rows, share])
        return Listing(["From", "To", "Rows", "Share of From"], lines, pairs)

    def sizes(self) -> Listing:
        """Shares are of the labeled rows, as in the legend."""
        labels = sorted({k for side in self.totals for k in side if k >= UNLABELED}, key=_rank)
        lines: list[list[str | int]] = [[self.title(label, BEFORE)] for label in labels]
        for side in self.totals:
            whole = max(sum(rows for label, rows in side.items() if label >= NOISE), 1)
            for line, label in zip(lines, labels, strict=True):
                rows = side.get(label, 0)
                line += [rows, percent(rows / whole) if label >= NOISE else ""]
        header = ["Cluster", "Rows before", "Share before", "Rows now", "Share now"]
        return Listing(header, lines, [[label] for label in labels])

    def table(self) -> Listing:
        """The one that is saved."""
        return self.cross_table() if self.flows else self.sizes()

    def write_table(self, path: Path) -> None:
        table = self.result.features.table
        marks = Table(columns=(), separator=table.separator, decimal=table.decimal)
        write(self.table().frame(), path, marks)

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        done = self.labeled
        counts = ("rows", "left_out", "outside", "estimated", "noise")
        return {
            **{name: getattr(done, name) for name in counts},
            "sizes": done.sizes.tolist(),
            "notes": self.notes,
            "fit": done.fit.summary(self.titles),
            **(done.moves.summary() if done.moves else {}),
        }


def _rank(label: int) -> tuple[bool, int]:
    """The clusters first."""
    return label < 0, abs(label)
