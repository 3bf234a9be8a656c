"""A finished run, and everything that follows from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Offers
from clusterlab.algorithms.frame import Caption, Frame, OutcomeFrame
from clusterlab.base.arrays import NOISE, UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.base.wording import count, number
from clusterlab.base.work import in_chunks
from clusterlab.features.fitting import LARGEST_VALUE
from clusterlab.features.gaps import GAPS_ESTIMATED, RowGaps, row_gaps
from clusterlab.features.matrix import Features
from clusterlab.geometry.group_sums import group_sums
from clusterlab.geometry.silhouettes.silhouette import Silhouette, score
from clusterlab.results.centers import centers_of
from clusterlab.results.hand_edits import EditedModel, HandEdit, Merge, Split, halves
from clusterlab.results.notebook_view import summary_html
from clusterlab.results.numbering import carry_numbers, renumber
from clusterlab.tables.cells.cell_notes import reading_notes
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.row_titles import row_title
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

    from clusterlab.results.new_rows import NewRows

_CELLS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    features: Features
    algorithm: Algorithm
    given: Settings
    """The settings that were asked for: they give this result again."""
    parameters: Settings
    """The settings as used, estimates included."""
    frames: tuple[Frame, ...]
    numbers: Labels
    """(k,) the number that is shown for each of the algorithm's own labels."""
    earlier: "Result | None" = None
    """What it was before the last split or merge."""

    def __repr__(self) -> str:
        return f"<Result: {self.algorithm.title}, sizes {self.sizes.tolist()}, noise {self.noise}>"

    @property
    def notes(self) -> list[str]:
        """What was decided in reading the table."""
        return reading_notes(self.features.table)

    @property
    def final(self) -> Frame:
        return self.frames[-1]

    @property
    def last_index(self) -> int:
        """The place of `final` on the timeline."""
        return len(self.frames) - 1

    @property
    def clusters(self) -> int:
        return len(self.numbers)

    @cached_property
    def point_labels(self) -> Labels:
        """(n,) for the points that were clustered."""
        return renumber(self.final.labels(), self.numbers)

    @cached_property
    def row_labels(self) -> Labels:
        """(rows,) for the whole table; UNLABELED for a row that was left out."""
        if not self.left_out:
            return self.point_labels
        labels = np.full(self.features.table.rows, UNLABELED, np.int32)
        labels[self.features.rows] = self.point_labels
        return labels

    @property
    def labels(self) -> Labels:
        """A copy of `row_labels`, masked where a row was left out."""
        return _masked(self.row_labels)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.point_labels - NOISE, minlength=self.clusters + 1)[1:]

    @property
    def noise(self) -> int:
        return len(self.point_labels) - int(self.sizes.sum())

    @property
    def left_out(self) -> int:
        return self.features.table.rows - len(self.features.rows)

    @property
    def estimated(self) -> int:
        """How many rows have a label that rests in part on estimates for their gaps."""
        return int(np.count_nonzero(self.features.estimated))

    @cached_property
    def space_centers(self) -> Floats:
        """(k, d) the method's own centers, or else the clusters' means."""
        if self.final.centers is not None:
            return self.final.centers[np.argsort(self.numbers)]
        return self.features.metric.means(self.features.points, self.means)

    @property
    def center_rows(self) -> Ints | None:
        """(k,) the rows of the table that the centers are, if they are real rows."""
        points = self.final.center_rows
        return None if points is None else self.features.rows[points[np.argsort(self.numbers)]]

    @property
    def center_names(self) -> list[str]:
        """What `center_rows` are called; empty without them."""
        rows = self.center_rows
        return [] if rows is None else [row_title(self.features.table, row) for row in rows]

    @property
    def centers(self) -> Floats:
        """(k, columns) in the user's units.

        A real row is given as the table has it. A logarithm, components, filled gaps and a distance
        of directions each move any other center off the mean that the profiles show, so where one
        of them was applied, it is that mean. Where there is only an estimate to give, it is NaN.
        """
        return centers_of(self)

    @cached_property
    def score(self) -> Silhouette | None:
        return score(self.features.space, self.point_labels)

    @property
    def silhouette(self) -> float | None:
        return None if self.score is None else self.score.mean

    def number_of(self, own: int) -> int:
        """The number that is shown for the algorithm's own label, also for one of mid-run."""
        return int(self.numbers[own] if own < self.clusters else own)

    def caption(self, frame: Frame) -> str:
        """The frame's caption, with clusters under the numbers that are shown."""
        caption = frame.caption
        return caption.numbered(self.number_of) if isinstance(caption, Caption) else caption

    def predict(self, rows: Any, *, force: bool = False) -> Labels:
        """Labels for the new rows of a data frame, an array or a file, masked as `labels` is.

        Rows that are plainly in other units are refused, unless `force` is given.
        """
        batches = self.new_rows(rows, AUTOMATIC, force).batches()
        return _masked(np.concatenate([self.label_rows(batch) for batch in batches]))

    def new_rows(self, source: Any, options: ImportOptions, force: bool) -> "NewRows":
        from clusterlab.results.new_rows import NewRows  # it needs polars

        return NewRows(self.features, self.final.model(), source, options, force)

    def label_rows(self, table: Table, gaps: RowGaps | None = None) -> Labels:
        """(rows,) for a table with the clustered columns; UNLABELED where a row is left out."""
        features = self.features
        gaps = gaps or row_gaps(table, features.preparation)
        rows = np.flatnonzero(gaps.usable)
        skips_gaps = features.gaps_skipped_by(self.algorithm)
        estimates = not skips_gaps and gaps.estimated.any()
        encoder = features.encoder_for_new_rows if estimates else features.encoder
        with np.errstate(over="ignore", invalid="ignore"):
            points = (encoder.scaled_rows if skips_gaps else encoder.encode_rows)(table, rows)
        usable = features.metric.can_measure(points) & _within_reach(points, skips_gaps)
        if not usable.all():
            rows, points = rows[usable], points[usable]
        labels = np.full(table.rows, UNLABELED, np.int32)
        labels[rows] = self.label_points(points)
        return labels

    def label_points(self, points: Floats) -> Labels:
        """(m,) shown numbers for (m, d) points in the clustered space."""
        if not len(points):
            return np.empty(0, np.int32)
        return renumber(self.final.model().predict(points), self.numbers)

    def to_frame(self) -> "pl.DataFrame":
        """Every row with its cells, and then `cluster`: null for a row that was left out."""
        import polars as pl

        from clusterlab.tables.write.labeled_rows import LabeledRows
        from clusterlab.tables.write.table_writer import with_numbers

        table, added = (
            self.features.table,
            {"cluster": pl.Series(self.row_labels).replace(UNLABELED, None)},
        )
        if self.estimated:
            added[GAPS_ESTIMATED] = row_gaps(table, self.features.preparation).marks(
                self.row_labels
            )
        labeled = LabeledRows(table, added)
        return with_numbers(labeled.frame(), labeled.source)

    def center_table(self, most: int | None = None) -> list[list[str]]:
        """A header, and then each cluster's number, size and center in `most` columns, as text."""
        names = [self.algorithm.center_noun, *self.center_names] if self.center_names else []
        lines = [["cluster", "rows", *self.features.encoder.titles[:most]]]
        for cluster, center in enumerate(centers_of(self, most)[:, :most]):
            lines.append([str(cluster), f"{self.sizes[cluster]:,}", *map(_cell, center)])
        for line, name in zip(lines, names, strict=False):
            line.insert(2, name)
        return lines

    def _repr_html_(self) -> str:
        facts = [f"{count(self.clusters, 'cluster')} in {count(len(self.point_labels), 'row')}"]
        facts += [f"{self.noise:,} noise"] * bool(self.noise)
        facts += [f"{self.left_out:,} left out"] * bool(self.left_out)
        facts += [f"{self.estimated:,} with gaps estimated"] * bool(self.estimated)
        facts += [f"{self.features.metric.name} distance"]
        facts += [] if self.silhouette is None else [f"silhouette {self.silhouette:.2f}"]
        header, *rows = self.center_table()
        return summary_html(f"{self.algorithm.title}: {', '.join(facts)}.", header, rows)

    def means(self, values: Floats) -> Floats:
        """(k, w) each cluster's mean of (n, w) `values`."""
        return np.asarray(self.totals(values) / self.sizes.clip(min=1)[:, None])

    def known_means(self, values: Floats) -> Floats:
        """As `totals`, but means without the gaps; NaN for a cluster that has only gaps."""
        if (gaps := np.isnan(values)).any():
            values, counts = np.where(gaps, 0, values), self.totals(~gaps)
        else:
            counts = self.sizes.reshape(-1, *[1] * (values.ndim - 1)).astype(float)
        return self.totals(values) / np.where(counts > 0, counts, np.nan)

    def totals(self, values: Floats | Bools) -> Floats:
        """(k,) each cluster's sum of (n,) `values`, or (k, w) of (n, w)."""
        table = values.reshape(len(values), -1)
        sums = group_sums(table, self.point_labels - NOISE, self.clusters + 1)
        return sums[1:].reshape(self.clusters, *values.shape[1:])

    def distances(self) -> Floats:
        """(n,) from each point to its cluster's center, in the clustered space; NaN for noise."""
        points, labels = self.features.points, self.point_labels
        distances, centers = np.full(len(points), np.nan), self.space_centers

        def measure(start: int, stop: int) -> None:
            own = start + np.flatnonzero(labels[start:stop] >= 0)
            if len(own):
                distances[own] = self.features.metric.paired(points[own], centers[labels[own]])

        in_chunks(measure, len(points), max(_CELLS_AT_ONCE // points.shape[1], 1))
        return distances

    def split(self, cluster: int) -> "Result":
        """With this cluster cut in two. The smaller half gets the next number."""
        members = self._members(cluster)
        row = int(self.features.rows[members[0]])
        return self.edited([Split(row, halves(self.features.space.part(members)))])

    def merge(self, one: int, other: int) -> "Result":
        """With two clusters joined under the lower number. The last cluster takes the other."""
        first, second = (int(self.features.rows[self._members(own)[0]]) for own in (one, other))
        return self.edited([Merge((first, second))])

    def edited_at(self, *clusters: int) -> "Result":
        """One cluster is split, and two are merged."""
        return self.split(*clusters) if len(clusters) == 1 else self.merge(*clusters)

    def edited(self, edits: Sequence[HandEdit]) -> "Result":
        return reduce(Result._edited, edits, self)

    @property
    def edit_rules(self) -> tuple[EditedModel, ...]:
        """One for each split and merge, the first first."""
        rules, result = [], self
        while result.earlier is not None:
            rules.append(cast(EditedModel, result.final.model()))
            result = result.earlier
        return tuple(reversed(rules))

    @property
    def edits(self) -> tuple[HandEdit, ...]:
        return tuple(rule.edit for rule in self.edit_rules)

    @property
    def unedited(self) -> "Result":
        return self if self.earlier is None else self.earlier.unedited

    @property
    def new_row_rule(self) -> str:
        """In a sentence or two."""
        then = " It then follows the merges, and in a split joins the half with the nearer center."
        return self.algorithm.new_rows + then * bool(self.earlier)

    @property
    def offers(self) -> Offers:
        """The algorithm's, but for what an edit has made untrue."""
        lost = Offers.NEAREST_CENTERS | Offers.PROBABILITIES | Offers.MERGES
        return self.algorithm.offers & ~lost if self.earlier else self.algorithm.offers

    def _members(self, cluster: int) -> Ints:
        if cluster not in range(self.clusters) or not self.sizes[int(cluster)]:
            raise Refusal(f"There is no cluster {cluster}. They are 0 to {self.clusters - 1}.")
        return np.flatnonzero(self.point_labels == cluster)

    def _edited(self, edit: HandEdit) -> "Result":
        features, rows = self.features, edit.rows if isinstance(edit, Merge) else [edit.row]
        clusters = tuple(sorted({int(self.row_labels[row]) for row in rows}))
        if len(clusters) < len(rows) or clusters[0] < 0:
            raise Refusal("It takes two different clusters to merge, and one to split.")
        rule = EditedModel(self.final.model(), self.numbers, edit, clusters, features)
        labels = rule.edited(self.point_labels, features.points)
        frame = OutcomeFrame(
            caption=". ".join(map(str, (*self.edit_rules, rule))) + ".",
            restored=True,
            final_labels=labels,
            rule=rule,
            iteration=self.final.iteration,
            stop=self.final.stop,
        )
        numbers = np.arange(self.clusters + (1 if isinstance(edit, Split) else -1), dtype=np.int32)
        edited = replace(self, frames=(frame,), numbers=numbers, earlier=self)
        if self.final.centers is None:
            return edited
        return replace(edited, frames=(replace(frame, centers=edited.space_centers),))

    def numbered(self, numbers: Sequence[int] | None) -> "Result":
        """The same partition, with the algorithm's label j shown as `numbers[j]`."""
        if numbers is None:
            return self
        if sorted(numbers) != list(range(self.clusters)):
            raise Refusal(f"The numbers must be 0 to {self.clusters - 1}, each once.")
        return replace(self, numbers=np.array(numbers, np.int32))

    def numbered_like(self, row_labels: Labels) -> "Result":
        """The same partition, with the numbers of earlier labels for the same table's rows."""
        rows = self.features.rows
        known = int(np.searchsorted(rows, len(row_labels)))
        earlier = np.full(len(rows), UNLABELED, np.int32)
        earlier[:known] = row_labels[rows[:known]]
        return replace(self, numbers=carry_numbers(self.final.labels(), earlier))

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        objective = re.sub("[ -]", "_", self.algorithm.objective.lower())
        rows = [] if self.center_rows is None else self.center_rows.tolist()
        named = {"center_rows": rows, "center_names": self.center_names}
        return {
            "algorithm": self.algorithm.name,
            "parameters": dict(self.parameters),
            "steps": list(map(str, self.features.table.steps)),
            "columns": self.features.encoder.columns,
            "scale": self.features.preparation.scale,
            "weights": dict(self.features.preparation.weights),
            "edits": list(map(str, self.edit_rules)),
            "clusters": self.clusters,
            "sizes": self.sizes.tolist(),
            "noise": self.noise,
            "left_out": self.left_out,
            "estimated": self.estimated,
            "silhouette": self.silhouette,
            "silhouette_estimated": self.score is not None and self.score.estimated,
            "centers": np.ma.masked_invalid(self.centers).tolist(),
            **(named if rows else {}),
            "iterations": self.final.iteration,
            "stop": str(self.final.stop),
            **({objective: self.final.objective} if objective else {}),
        }


def _within_reach(points: Floats, with_gaps: bool) -> Bools | np.bool_:
    """(m,) or one answer for all: whether their distances can be worked out."""
    if max(points.max(initial=0), -points.min(initial=0)) <= LARGEST_VALUE:
        return np.True_
    return ((np.abs(points) <= LARGEST_VALUE) | with_gaps & np.isnan(points)).all(axis=1)


def _cell(value: float) -> str:
    return "" if np.isnan(value) else number(value)


def _masked(labels: Labels) -> Labels:
    left_out = labels == UNLABELED
    return np.ma.array(labels, mask=left_out, copy=True) if left_out.any() else labels.copy()
