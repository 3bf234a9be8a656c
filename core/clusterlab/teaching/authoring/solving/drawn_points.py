"""The points that a student could draw or erase to meet a check."""

import math
from collections.abc import Iterator

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.parameters import K
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.teaching.authoring.solving.attempts import nearest
from clusterlab.teaching.lessons.checks import Check
from clusterlab.teaching.lessons.toml_fields import Span

_MOST_POINTS = 20_000
_POINTS_A_CLUMP = 12
_CLUMP_SPREAD = 0.03
"""As a share of the way from one clump to the next."""


def may_draw(check: Check) -> bool:
    return check.points is not None or not check.data.title


def datasets_for(check: Check, document: Document) -> Iterator[Dataset]:
    """The one that is the least work comes first."""
    dataset = document.dataset
    if check.removed and check.points is None and not dataset.patches:
        rows = [row - 1 for row in check.removed if 0 < row <= dataset.rows]
        dataset = dataset.restoring().removing(np.array(rows, np.int64))
    allowed = check.points or Span()
    kept = dataset.remaining_rows()
    if len(kept) > allowed.high:
        yield dataset.removing(kept[max(math.floor(allowed.high), 0) :])
    elif len(kept) >= allowed.low:
        yield dataset
    columns = document.preparation.columns
    values = [dataset.table()[name].values for name in columns]
    numbers = [own[kept] for own in values if own is not None]
    # A click gives two numbers.
    if not may_draw(check) or len(numbers) != len(values) or len(values) > 2:
        return
    if len(kept) and len(kept) < allowed.low <= _MOST_POINTS:
        copied = np.arange(math.ceil(allowed.low) - len(kept)) % len(kept)
        yield dataset.adding(columns, np.nan_to_num(np.column_stack(numbers)[copied]))
    if len(drawn := _clumps(check, document)):
        yield dataset.removing(kept).adding(columns, drawn[:, : len(columns)])


def _clumps(check: Check, document: Document) -> Floats:
    """(n, 2) tight clumps on a grid, and far from them any noise that is asked for."""
    k = check.settings.get(K.name, document.settings.get(K.name, K.default))
    k = max(nearest(k, K.default) if isinstance(k, Span) else k, check.named)
    clumps = max(math.ceil(nearest(check.outcomes.get("clusters", Span()), k)), 1)
    strays = math.ceil(nearest(check.outcomes.get("noise", Span()), 0))
    usual = max([_POINTS_A_CLUMP * clumps + strays, *check.selected])
    total = math.ceil(nearest(check.points or Span(), usual))
    if not 0 <= strays < total <= _MOST_POINTS or clumps > total:
        return np.empty((0, 2))
    places = np.concatenate([np.arange(total - strays) % clumps, clumps + np.arange(strays)])
    centers = np.column_stack(np.divmod(places, math.ceil(math.sqrt(clumps + strays))))
    scatter = np.random.default_rng(0).uniform(-_CLUMP_SPREAD, _CLUMP_SPREAD, centers.shape)
    points: Floats = np.round(3.0 * (centers + scatter), 3)
    return points
