"""The rules of a table or of one segment of it, and the forms in which they are handed on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab.analysis.baskets.baskets import Baskets
from clusterlab.analysis.baskets.rule_search import Rule, search_rules
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab.base.arrays import Bools, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import percent
from clusterlab.results.notebook_view import summary_html
from clusterlab.tables.step_forms import Compute
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

TITLES = ("If", "Then", "Support", "Confidence", "Lift", "Baskets")
"""For the fields of a `Rule`."""
_KEYS = tuple(title.lower() for title in TITLES)


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """It reads as a list of dicts: `if`, `then`, `support`, `confidence`, `lift`, `baskets`."""

    rules: list[Rule]
    baskets: int
    settings: RuleSettings
    """As used, with all that was worked out."""
    notes: list[str]

    @classmethod
    def of(cls, baskets: Baskets, settings: RuleSettings, notes: list[str]) -> "Rules":
        if not baskets.total:
            raise Refusal("These rows hold no baskets.")
        found = search_rules(baskets, settings)
        if np.all(np.diff(baskets.basket)):
            notes = [
                *notes,
                "No basket has two items. Check the columns, and the separator: it may be a space.",
            ]
        return cls(found.rules, baskets.total, found.settings, notes + found.notes)

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(_record, self.rules)

    def __getitem__(self, place: int | slice) -> Any:
        chosen = self.rules[place]
        return _record(chosen) if isinstance(chosen, Rule) else list(map(_record, chosen))

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,} in {self.baskets:,} baskets>"

    def _repr_html_(self) -> str:
        return summary_html(" ".join(self.notes), TITLES, list(map(in_words, self.rules)))

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        facts = {"baskets": self.baskets, "settings": vars(self.settings), "notes": self.notes}
        return {"rules": list(self), **facts}

    def to_frame(self) -> "pl.DataFrame":
        """With the items of `if` in one cell."""
        import polars as pl

        schema = dict(zip(_KEYS, (str, str, float, float, float, int), strict=True))
        return pl.DataFrame(list(map(cells_of, self.rules)), schema, orient="row")


def cells_of(rule: Rule) -> tuple[Any, ...]:
    return " + ".join(rule.given), *rule[1:]


def in_words(rule: Rule) -> list[str]:
    shares = percent(rule.support, 1), percent(rule.confidence, 1)
    return [*cells_of(rule)[:2], *shares, f"{rule.lift:.2f}", f"{rule.baskets:,}"]


def _record(rule: Rule) -> dict[str, Any]:
    return dict(zip(_KEYS, (list(rule.given), *rule[1:]), strict=True))


def find_rules(
    table: Table, settings: RuleSettings, removed: Ints | None = None, members: Bools | None = None
) -> Rules:
    """`members` are the rows of a segment. Where rows were grouped, their lines are the source."""
    # They need polars, which the window starts without.
    from clusterlab.analysis.baskets.basket_reading import read_baskets
    from clusterlab.analysis.baskets.forms import find_form
    from clusterlab.tables.steps.step_runner import before_grouping

    used, step = table.kept_rows(removed), table.grouping
    if members is not None:
        used &= members
    if grouped := before_grouping(table):
        table, row_of_line = grouped
        used = used[row_of_line] & (row_of_line >= 0)
    form = find_form(table, settings, step)
    baskets, notes = read_baskets(table, form, used)
    read = replace(settings, form=form.name, order=form.order, items=form.items)
    return Rules.of(baskets, read, notes)


def source_names(table: Table) -> list[str]:
    """The columns that baskets can come from, without taking any step again."""
    if table.grouping is None:
        return table.names
    earlier = table.steps[: table.steps.index(table.grouping)]
    computed = [step.name for step in earlier if isinstance(step, Compute)]
    return [*dict.fromkeys([*table.as_read.names, *computed])]
