"""Where each column of numbers is centered, and what it is divided by."""

import numpy as np

from clusterlab.base.arrays import Floats

_ROWS_FOR_A_CENTER = 50_000


def centers_and_spreads(block: Floats, scale: str) -> list[tuple[float, float, float]]:
    """For each of (c, n) columns, which are reordered: its center, spread and largest size.

    None depends on the order of the rows, not even in the last bit.
    """
    lows, highs = block.min(axis=1), block.max(axis=1)
    sizes = np.maximum(-lows, highs)
    with np.errstate(all="ignore"):  # for a constant column, and one that is too large to be used
        centers, spreads = _of_varying(block, highs - lows, scale)
        varies = highs - lows > 8 * np.spacing(sizes)  # by more than rounding
    centers, spreads = np.where(varies, centers, lows), np.where(varies, spreads, 1.0)
    return list(zip(centers.tolist(), spreads.tolist(), sizes.tolist(), strict=True))


def _of_varying(block: Floats, extents: Floats, scale: str) -> tuple[Floats, Floats | float]:
    middle = block.shape[1] // 2
    if scale == "none" and block.shape[1] > _ROWS_FOR_A_CENTER:
        return _coarse_means(block, extents), 1.0
    if scale in ("none", "minmax"):
        block.partition(middle, axis=1)
        return block[:, middle], extents if scale == "minmax" else 1.0
    block.sort(axis=1)
    medians = block[:, middle].copy()
    block -= medians[:, None]
    if scale == "robust":
        lower, upper = np.quantile(block, [0.25, 0.75], axis=1)
        return medians, np.where(upper > lower, upper - lower, _standard_deviations(block))
    return medians + block.mean(axis=1), _standard_deviations(block)


def _coarse_means(block: Floats, extents: Floats) -> Floats:
    """Near the means, which is all that centering needs, and quicker than sorting."""
    grids = 2.0 ** (np.floor(np.log2(extents)) - 12)
    return np.asarray(np.round(block.mean(axis=1) / grids) * grids)


def _standard_deviations(ordered: Floats) -> Floats:
    """Right even where the squares are too small for a float; scaling by 2ⁿ changes no digit."""
    powers = np.frexp(np.maximum(-ordered[:, 0], ordered[:, -1]))[1].clip(min=-1000)
    scaled = ordered * np.ldexp(1.0, -powers)[:, None]
    scaled -= scaled.mean(axis=1, keepdims=True)
    return np.asarray(np.ldexp(np.sqrt(np.square(scaled, out=scaled).mean(axis=1)), powers))
