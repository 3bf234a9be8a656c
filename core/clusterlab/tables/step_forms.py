"""What can be done to a table before it is clustered. `steps/` carries it out."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing


@dataclass(frozen=True)
class Where:
    """Rows that fail the condition stay in the table, and get no label."""

    condition: str
    today: int | None = None
    """The day that TODAY stood for, from 1970, so that a project opens as it was saved."""

    def __str__(self) -> str:
        return f"Keep rows where {self.condition}"


@dataclass(frozen=True)
class Compute:
    name: str
    formula: str
    today: int | None = None

    def __str__(self) -> str:
        return f"Compute {self.name} = {self.formula}"


class SummaryKind(NamedTuple):
    label: str
    name: str
    """Of the column that it makes, with {} for the one that it is of."""
    takes: str
    """Which columns: "numbers", "dates", "categories", "any", or empty for none."""
    is_amount: bool = False
    """A few rows tend to have far more than the rest, so its logarithm is clustered."""


SUMMARIES = {
    "recency": SummaryKind("Days since the last", "Days since last {}", "dates"),
    "tenure": SummaryKind("Days since the first", "Days since first {}", "dates"),
    "count": SummaryKind("Number of purchases", "Purchases", "", is_amount=True),
    "total": SummaryKind("Total", "Total {}", "numbers", is_amount=True),
    "mean": SummaryKind("Average for a purchase", "Average {}", "numbers", is_amount=True),
    "median": SummaryKind("Median", "Median {}", "numbers"),
    "min": SummaryKind("Lowest", "Lowest {}", "numbers"),
    "max": SummaryKind("Highest", "Highest {}", "numbers"),
    "distinct": SummaryKind("Number of different values", "Different {}", "any", is_amount=True),
    "commonest": SummaryKind("Commonest value", "Usual {}", "any"),
    "spend-shares": SummaryKind("Share of spend, by category", "Spend by {}", "categories"),
    "shares": SummaryKind("Share of lines, by category", "Lines by {}", "categories"),
}
_VAGUE = re.compile(r"[\W\d]*\w?[\W\d]*|others?|none|unknown|yes|no|true|false", re.I)
_PLAIN_DATE = re.compile(
    r"(?:order|invoice|purchase|transaction)?[ _]?(?:date|day|time\w*)|created[ _]?(?:at|on)?", re.I
)


@dataclass(frozen=True)
class Summary:
    how: str
    of: str = ""
    levels: tuple[str, ...] = ()
    """The categories that have a share. Later files get the same columns."""

    def __post_init__(self) -> None:
        if self.how not in SUMMARIES:
            raise Refusal(f'A summary is one of {", ".join(SUMMARIES)}; not "{self.how}".')
        if bool(self.of) != bool(self.kind.takes):
            raise Refusal(
                f'The summary "{self.how}" takes {"a" if self.kind.takes else "no"} column.'
            )

    @property
    def kind(self) -> SummaryKind:
        return SUMMARIES[self.how]

    @property
    def name(self) -> str:
        if self.how == "total" and self.of.lower().startswith("total"):
            return f"Sum of {self.of}"
        is_plain_date = self.kind.takes == "dates" and _PLAIN_DATE.fullmatch(self.of)
        return self.kind.name.format("purchase" if is_plain_date else self.of)

    @property
    def made(self) -> tuple[str, ...]:
        whole = "lines" if self.how == "shares" else "spend"
        parts = (f"{self.of} {own}" if _VAGUE.fullmatch(own) else own for own in self.levels)
        return tuple(f"{part} share of {whole}" for part in parts) or (self.name,)


@dataclass(frozen=True)
class Per:
    """One row for each value of `key`."""

    key: str
    summaries: tuple[Summary, ...]
    order: str = ""
    """Lines that agree in this column are one purchase. Without it, each line is one."""
    spend: str = ""
    """The column of money, once settled. A line below zero in it is a refund, and no purchase."""
    once: tuple[str, ...] = ()
    """Once settled, the columns in which each line repeats the amount of its whole order."""
    until: float | None = None
    """Days are counted to this one at least, from 1970."""

    @property
    def date(self) -> str:
        """The column of the purchases' dates; empty if no summary needs one."""
        return next((own.of for own in self.summaries if own.kind.takes == "dates"), "")

    def __str__(self) -> str:
        is_counted = self.order or Summary("count") in self.summaries
        orders = f". A purchase is one {self.order or 'line'}" if is_counted else ""
        return (
            f"One row for each {self.key}: {listing([s.name for s in self.summaries], 8)}{orders}"
        )


BY_ROW = {
    "shape": "Shape: each row's rises and falls, whatever its level and size",
    "shares": "Shares: each value as a part of its row's total",
}


@dataclass(frozen=True)
class ByRow:
    """Adds a column for each of `columns`, with the size of each row taken out."""

    how: str
    columns: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.how not in BY_ROW:
            raise Refusal(f'Rows are clustered by shape or by shares, not by "{self.how}".')

    @property
    def made(self) -> tuple[str, ...]:
        return tuple(f"{name} ({self.how.removesuffix('s')})" for name in self.columns)

    def __str__(self) -> str:
        ends = f", {self.columns[0]} to {self.columns[-1]}" if self.columns else ""
        return f"Cluster by {self.how}, not size: {count(len(self.columns), 'column')}{ends}"


Step = Where | Compute | Per | ByRow
