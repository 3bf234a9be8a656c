"""The user's choices on how a table becomes points."""

from dataclasses import dataclass, replace

from clusterlab.base.parameters import Choice, Integer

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


@dataclass(frozen=True)
class Preparation:
    columns: tuple[str, ...] = ()
    scale: str = SCALE.default
    missing: str = MISSING.default
    log: tuple[str, ...] = ()
    """The columns whose logarithm is clustered."""
    components: int = COMPONENTS.default
    weigh: str = WEIGH.default

    def __post_init__(self) -> None:
        for parameter in PREPARATION_PARAMETERS:
            value = parameter.check(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)

    def of_columns(self, columns: tuple[str, ...]) -> "Preparation":
        """The same choices for other columns, as far as they apply."""
        log = tuple(filter(set(columns).__contains__, self.log))
        components = self.components if len(columns) > 1 else 0
        return replace(self, columns=columns, log=log, components=components)
