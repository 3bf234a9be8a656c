"""The user's choices on how a table becomes points."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Choice, Integer, Number

SCALE = Choice(
    name="scale",
    label="Scaling",
    help="Puts columns on one footing, so that large units do not decide the result.",
    default="standard",
    options={"standard": "Standardize", "minmax": "Min-max", "robust": "Robust", "none": "None"},
)
MISSING = Choice(
    name="missing",
    label="Rows with gaps",
    help="Estimate a gap from similar rows, if more than half of the row's used columns are "
    "present. Or leave out a row with a gap, or fill the gap with the column's median "
    "(a category's most common value).",
    default="estimate",
    options={"estimate": "Estimate", "skip": "Leave out", "median": "Use the median"},
)
COMPONENTS = Integer(
    name="components",
    label="Components (PCA)",
    help="Cluster on this many leading principal components in place of the columns. "
    "0 clusters on the columns themselves.",
    default=0,
    low=0,
    high=2000,
    rare=True,
)
WEIGH = Choice(
    name="weigh",
    label="Among categories",
    help="Count a mismatch the same in every column of categories, or give every such column the "
    "same variance, which makes a rare answer count for more.",
    default="mismatches",
    options={"mismatches": "Mismatches alike", "columns": "Columns alike"},
    rare=True,
)
PREPARATION_PARAMETERS = (SCALE, MISSING, COMPONENTS, WEIGH)
WEIGHT = Number(
    name="weight",
    label="Weight",
    help="How much the column counts: with a weight of 2, as much as two copies of it would.",
    default=1.0,
    low=0.01,
    high=100.0,
)
"""Of one column."""


@dataclass(frozen=True)
class Preparation:
    columns: tuple[str, ...] = ()
    scale: str = SCALE.default
    missing: str = MISSING.default
    log: tuple[str, ...] = ()
    """The columns whose logarithm is clustered."""
    components: int = COMPONENTS.default
    weigh: str = WEIGH.default
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    """By column, where it is not 1."""

    def __post_init__(self) -> None:
        for parameter in PREPARATION_PARAMETERS:
            value = parameter.check(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)
        object.__setattr__(self, "weights", _checked(self.weights))

    def of_columns(self, columns: tuple[str, ...]) -> "Preparation":
        """The same choices for other columns, as far as they apply."""
        kept = set(columns)
        log = tuple(filter(kept.__contains__, self.log))
        weights = {name: own for name, own in self.weights.items() if name in kept}
        components = self.components if len(columns) > 1 else 0
        return replace(self, columns=columns, log=log, components=components, weights=weights)

    def and_weighted(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        """These columns, and then any others that have a weight."""
        return tuple(dict.fromkeys((*columns, *self.weights)))


def _checked(weights: object) -> dict[str, float]:
    if not isinstance(weights, Mapping):
        raise Refusal(f"weights go by column, as in {{'age': 2}}, not {weights!r:.60}.")
    checked = {}
    for name, weight in weights.items():
        try:
            checked[str(name)] = WEIGHT.check(weight)
        except Refusal:
            raise Refusal(
                f'The weight of "{name}" must be {WEIGHT.allowed}, not {weight!r:.60}.'
            ) from None
    return {name: weight for name, weight in checked.items() if weight != WEIGHT.default}
