"""What the user can say about the baskets, and about the rules that are wanted."""

from dataclasses import dataclass, replace
from typing import Any

from clusterlab.base.parameters import Choice, Integer, Number, Switch

LISTS, LOG, TABLE = "baskets", "log", "table"
USUAL_SUPPORT, LOWER_SUPPORT, USUAL_ITEMS = 0.01, 0.001, 4

FORM = Choice(
    name="form",
    label="Read as",
    help="Each row is a list of items, one item of an order, or flags and categories.",
    default=None,
    options={LISTS: "Lists of items", LOG: "Log of orders", TABLE: "Flags and categories"},
)
MIN_SUPPORT = Number(
    name="min_support",
    label="Least support",
    help="The least share of the baskets that hold all of a rule's items. "
    "Unless set, it is 1%, or 0.1% if that gives no rule.",
    default=None,
    high=1,
)
MIN_CONFIDENCE = Number(
    name="min_confidence",
    label="Least confidence",
    help="Of the baskets with the items after “if”, the least share that have the other one too.",
    default=0.2,
    high=1,
)
MAX_ITEMS = Integer(
    name="max_items",
    label="Most items in a rule",
    help="Counting the one after “then”. Unless set, it is 4, or fewer if that would take long.",
    default=None,
    low=2,
    high=10,
)
TOP = Integer(
    name="top",
    label="Most rules",
    help="How long the list may be. The rules with the most evidence are kept.",
    default=20,
)
ALL = Switch(
    name="all",
    label="All rules",
    help="List every rule with enough support and confidence, even if redundant or due to chance.",
    default=False,
)
RULE_PARAMETERS = (FORM, MIN_SUPPORT, MIN_CONFIDENCE, MAX_ITEMS, TOP, ALL)


@dataclass(frozen=True)
class RuleSettings:
    """Whatever is None or empty is worked out from the table."""

    form: str | None = FORM.default
    order: tuple[str, ...] = ()
    """Rows that agree in these columns are one basket."""
    items: tuple[str, ...] = ()
    """The columns that the items come from."""
    min_support: float | None = MIN_SUPPORT.default
    min_confidence: float = MIN_CONFIDENCE.default
    max_items: int | None = MAX_ITEMS.default
    top: int = TOP.default
    all: bool = ALL.default

    def __post_init__(self) -> None:
        for parameter in RULE_PARAMETERS:
            object.__setattr__(self, parameter.name, parameter.check(getattr(self, parameter.name)))
        for name in ("order", "items"):
            given = getattr(self, name) or ()
            names = (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))
            object.__setattr__(self, name, names)

    def changed(self, **changes: Any) -> "RuleSettings":
        """The columns that were chosen for one form say nothing about another."""
        is_other_form = changes.get(FORM.name, self.form) != self.form
        return replace(replace(self, order=(), items=()) if is_other_form else self, **changes)
