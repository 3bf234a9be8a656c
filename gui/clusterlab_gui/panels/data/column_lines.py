"""What each cell of the Data page's list says."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from clusterlab.base.wording import listing, number, percent
from clusterlab.document.document import Document
from clusterlab.features.categories import is_categorical
from clusterlab.features.preparation import WEIGHT
from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.cells.cell_notes import describe_extremes, describe_unparsed
from clusterlab.tables.table import KNOWN_GROUPS, Column, Kind, Table
from clusterlab_gui.panels.data.column_summaries import ColumnSummary


class Place(IntEnum):
    COLUMN = 0
    QUESTION = 1
    KIND = 2
    DISTRIBUTION = 3
    VALUES = 4
    GAPS = 5
    LOG = 6
    WEIGHT = 7
    WHY = 8


_KINDS = {Kind.CATEGORY: "Categories", Kind.ID: "ID"}
_ABOUT_LOG = "Cluster on the logarithm, so that a few very large values do not dwarf the rest."


@dataclass(frozen=True, eq=False)
class ColumnLines:
    document: Document
    summaries: Mapping[str, ColumnSummary]

    @property
    def table(self) -> Table:
        return self.document.dataset.source

    @cached_property
    def used(self) -> set[str]:
        return set(self.table.unsplit(self.document.preparation.columns))

    @cached_property
    def logged(self) -> set[str]:
        return set(self.document.preparation.log)

    @cached_property
    def _default(self) -> set[str]:
        return set(self.table.default_columns)

    def takes_log(self, column: Column) -> bool:
        is_fixed = "log" in self.document.metric.fixed
        is_measure = column.name in self.logged or not (is_categorical(column) or column.answers)
        return column.name in self.used and is_measure and not is_fixed

    def takes_weight(self, column: Column) -> bool:
        return column.name in self.used and "weights" not in self.document.metric.fixed

    def weight(self, column: Column) -> float:
        return self.document.preparation.weights.get(column.name, WEIGHT.default)

    def matches(self, column: Column, words: list[str]) -> bool:
        """`words` are in lower case."""
        texts = column.name, self.table.title(column.name), column.description, kind_of(column)
        whole = " ".join(texts).casefold()
        return all(word in whole for word in words)

    def question(self, column: Column) -> str:
        """What the title leaves out."""
        title = self.table.title(column.name)
        if column.description or title == column.name:
            return column.description
        if column.name in self.table.renamed:
            return column.name
        return column.name.replace(title.strip("…"), "…").rstrip(" …-:[]")

    def text(self, column: Column, place: int) -> str:
        summary = self.summaries.get(column.name)
        match place:
            case Place.COLUMN:
                return self.table.title(column.name)
            case Place.QUESTION:
                return self.question(column)
            case Place.KIND:
                return kind_of(column)
            case Place.VALUES if summary:
                return summary.values
            case Place.GAPS if summary and summary.gaps:
                return f"{summary.gaps:,}"
            case Place.WEIGHT if self.takes_weight(column):
                return number(self.weight(column))
            case Place.WHY:
                return self._why(column)
        return ""

    def copied(self, column: Column, place: int) -> str | float | None:
        summary = self.summaries.get(column.name)
        match place:
            case Place.COLUMN:
                return self.table.whole_title(column.name)
            case Place.GAPS if summary:
                return summary.gaps
            case Place.LOG:
                return "yes" * (column.name in self.logged)
            case Place.WEIGHT if self.takes_weight(column):
                return self.weight(column)
        return self.text(column, place)

    def tip(self, column: Column, place: int) -> str:
        summary = self.summaries.get(column.name)
        match place:
            case Place.COLUMN:
                lines = [column.name, column.description, "Double-click to rename."]
            case Place.QUESTION if question := self.question(column):
                lines = [question, "Click to select every column of this question."]
            case Place.KIND:
                lines = ["Click to read it as another kind."]
            case Place.DISTRIBUTION | Place.VALUES:
                lines = [_levels(column) or self.text(column, Place.VALUES)]
                lines += ["The bars are on a log scale."] * (column.name in self.logged)
            case Place.GAPS if summary and summary.gaps:
                share = percent(summary.gaps / max(self.document.dataset.remaining, 1))
                unparsed = describe_unparsed(column) if len(column.unparsed) else ""
                lines = [f"{share} of the rows.", unparsed, describe_extremes([column])]
            case Place.LOG:
                lines = [_ABOUT_LOG]
            case Place.WEIGHT:
                lines = [WEIGHT.help, "Click to change it."]
            case _:
                lines = [self.text(column, place)]
        return "\n".join(filter(None, lines))

    def _why(self, column: Column) -> str:
        is_usual, is_by_hand = column.name in self._default, "columns" in self.document.settled
        if column.name not in self.used:
            if is_usual:
                return "Not ticked" if is_by_hand else "Left out by Auto"
            is_outnumbered = column.kind is Kind.CATEGORY and column.reason != KNOWN_GROUPS
            return "Not used: " + ("only describes" if is_outnumbered else column.reason)
        summary = self.summaries.get(column.name)
        is_plain = column.name not in self.logged and self.document.preparation.scale != "minmax"
        if summary and summary.skewed and is_plain and self.takes_log(column):
            return "Used. Long tail: try Log"
        if not is_usual:
            return "Ticked by you" if is_by_hand else "Added by Auto"
        if is_categorical(column):
            return "Used: this table is mostly categories"
        return "Used: ordered answers" if column.answers else "Used: a measurement"


def kind_of(column: Column) -> str:
    match column.answers:
        case Scale():
            return "Scale"
        case Tick():
            return "Tick box"
        case Choices():
            return "Several answers"
    return "Minutes" if column.duration else _KINDS.get(column.kind, column.kind.capitalize())


def _levels(column: Column) -> str:
    match column.answers:
        case Scale(levels=levels):
            return "\n".join(f"{level} = {number(own)}" for own, level in levels.items())
        case Choices(options=options):
            return listing(options, 12)
    return ""
