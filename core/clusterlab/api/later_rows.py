"""The calls for next month's rows: who moved, whether the clusters still fit, and a new fit."""

import warnings
from typing import Any

import polars as pl

from clusterlab.analysis.later.labeling import Labeling
from clusterlab.analysis.later.moves import Moves
from clusterlab.base.errors import Refusal
from clusterlab.document import refit as refitting
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.export.flow_picture import page_svg
from clusterlab.export.labeled_file import lost_rows, move_columns
from clusterlab.export.labels import label_columns
from clusterlab.export.move_tables import Comparison
from clusterlab.results.notebook_view import summary_html
from clusterlab.results.result import Result
from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.write.table_writer import with_numbers


class Changes:
    """Later rows beside the clustered ones."""

    def __init__(self, project: Project, comparison: Comparison) -> None:
        self._project, self._comparison = project, comparison

    def __repr__(self) -> str:
        fit, moves = self._comparison.labeled.fit, self._comparison.labeled.moves
        verdict = fit.headline, fit.grounds(self._comparison.titles)
        return " ".join([*([moves.sentence] if moves else []), *verdict])

    def _repr_html_(self) -> str:
        header, *lines = self._comparison.table().texts()
        return summary_html(repr(self), header, lines) + self.picture()

    @property
    def fits(self) -> bool | None:
        """None if there are too few rows to tell."""
        return self._comparison.labeled.fit.fits

    @property
    def moves(self) -> list[dict[str, int | None]]:
        return list(self._moves.summary()["moves"])

    @property
    def new(self) -> int:
        return self._moves.new

    @property
    def lost(self) -> int:
        return self._moves.lost

    def summary(self) -> dict[str, Any]:
        """What `predict --json` prints."""
        return self._comparison.summary()

    def table(self) -> pl.DataFrame:
        """From which cluster to which; without an ID, the sizes before and now."""
        return self._comparison.table().frame()

    def picture(self) -> str:
        """As SVG."""
        return page_svg(self._comparison)

    def to_frame(self) -> pl.DataFrame:
        """Each later row's ID, `cluster`, `previous_cluster` and `change`."""
        moves = self._moves
        added = label_columns(moves.after, self._project.require_result(), ())
        added |= move_columns(self._project, moves.before, moves.after)
        return pl.DataFrame({free_name(moves.ids.name, set(added)): moves.ids, **added})

    def lost_rows(self) -> pl.DataFrame:
        """The clustered rows whose IDs are gone."""
        rows = lost_rows(self._project, self._moves)
        return with_numbers(rows.frame(), rows.source)

    @property
    def _moves(self) -> Moves:
        if (moves := self._comparison.labeled.moves) is None:
            raise Refusal("To see who moved, give id=, the column that names a row in both tables.")
        return moves


def moves(result: Result, rows: Any, id: str | None = None, *, force: bool = False) -> Changes:
    """Compare the rows of a data frame, an array or a file with the clustered ones.

    `id` is the column that names a row in both. Without it, only the fit is judged.
    """
    labeling = Labeling(result, rows, AUTOMATIC, force, id)
    return Changes(_project(result), Comparison(result, labeling.with_moves(labeling.run())))


def refit(result: Result, rows: Any, *, force: bool = False) -> Result:
    """Cluster later rows with the same steps, preparation and settings.

    A cluster that continues keeps its number. A warning says so if any does not.
    """
    again = refitting.refit(_project(result).document, result, rows, AUTOMATIC, force)
    if again.sentences[1:]:
        warnings.warn(" ".join(again.sentences), stacklevel=2)
    return again.result


def _project(result: Result) -> Project:
    document = Document(Dataset(result.features.table), result.features.preparation)
    return Project(document.adopting(result.algorithm.name, result.given), result)
