"""Any number of markers as an image. Colors are summed, so drawing order does not matter."""

import math

import numpy as np
from numpy.typing import NDArray

from clusterlab.base.arrays import Floats
from clusterlab.jit.compiler import kernel

Singles = NDArray[np.float32]


@kernel
def stamp_markers(
    xy: Floats,
    codes: NDArray[np.int32],
    inks: Singles,
    stamp_of_code: NDArray[np.int32],
    stamps: Singles,
    corner: Floats,
    scale: Floats,
    sums: Singles,
) -> None:
    """Add (codes, 4) `inks` through (shapes, side, side) `stamps` to (height, width, 4) `sums`.

    An ink is red, green and blue, each times its weight, and then the weight. `sums` has a margin
    of one stamp all round, so that a marker on the edge needs no clipping.
    """
    side = stamps.shape[1]
    height, width = sums.shape[0] - side, sums.shape[1] - side
    start = side / 2 + 0.5
    for point in range(len(xy)):
        across = (xy[point, 0] - corner[0]) * scale[0] + start
        down = (xy[point, 1] - corner[1]) * scale[1] + start
        if not (0 <= across < width and 0 <= down < height):
            continue
        left, top, code = np.uint64(across), np.uint64(down), np.uint64(codes[point])
        red, green, blue, weight = inks[code, 0], inks[code, 1], inks[code, 2], inks[code, 3]
        shape = np.uint64(stamp_of_code[code])
        for row in range(np.uint64(side)):
            for column in range(np.uint64(side)):
                cover = stamps[shape, row, column]
                y, x = top + np.uint64(row), left + np.uint64(column)
                sums[y, x, 0] += cover * red
                sums[y, x, 1] += cover * green
                sums[y, x, 2] += cover * blue
                sums[y, x, 3] += cover * weight


@kernel
def stamp_dots(
    xy: Floats,
    codes: NDArray[np.int32],
    inks: Singles,
    stamp: Singles,
    corner: Floats,
    scale: Floats,
    sums: Singles,
) -> None:
    """As `stamp_markers`, for one stamp and empty `sums`: it stamps once a pixel, not a point."""
    side = len(stamp)
    height, width = sums.shape[0] - side, sums.shape[1] - side
    start, x0, y0, x_scale, y_scale = side / 2 + 0.5, corner[0], corner[1], scale[0], scale[1]
    for point in range(len(xy)):
        across = (xy[point, 0] - x0) * x_scale + start
        down = (xy[point, 1] - y0) * y_scale + start
        if 0 <= across < width and 0 <= down < height:
            x, y, code = np.uint32(across), np.uint32(down), np.uint32(codes[point])
            for channel in range(4):
                sums[y, x, channel] += inks[code, channel]
    # Backward, so that a stamp only covers pixels that have had their turn.
    for top in range(height - 1, -1, -1):
        for left in range(width - 1, -1, -1):
            if sums[top, left, 3] > 0:
                for channel in range(4):
                    ink, sums[top, left, channel] = sums[top, left, channel], 0
                    for row in range(side):
                        for column in range(side):
                            sums[top + row, left + column, channel] += stamp[row, column] * ink


@kernel
def shade(sums: Singles, opacity: float, deepest: float, image: NDArray[np.uint32]) -> None:
    """Fill the premultiplied ARGB `image` from the middle of `sums`.

    A pixel has the mean color of its markers. The more of them, the more opaque it is, and the
    farther it moves toward the gray level `deepest`.
    """
    margin = (sums.shape[0] - image.shape[0]) // 2
    heaviest = 0.0
    for y in range(sums.shape[0]):
        for x in range(sums.shape[1]):
            heaviest = max(heaviest, sums[y, x, 3])
    reach = 1 / math.log(max(heaviest, 30.0))
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            weight = sums[y + margin, x + margin, 3]
            if weight <= 0:
                continue
            density = math.log(weight) * reach if weight > 1 else 0.0
            alpha = opacity * min(weight, 1.0) + (1 - opacity) * min(2 * density, 1.0)
            depth = 0.5 * density * density
            pixel = int(255 * alpha)
            for channel in range(3):
                color = min(sums[y + margin, x + margin, channel] / weight, 255.0)
                pixel = (pixel << 8) | int((color + (deepest - color) * depth) * alpha)
            image[y, x] = pixel


def warm_up() -> None:
    """Compile, with the types that `rasterize` passes. Safe in a worker."""
    codes, sums = np.zeros(1, np.int32), np.zeros((3, 3, 4), np.float32)
    inks, stamps = np.zeros((1, 4), np.float32), np.zeros((1, 1, 1), np.float32)
    stamp_markers(np.zeros((1, 2)), codes, inks, codes, stamps, np.zeros(2), np.ones(2), sums)
    stamp_dots(np.zeros((1, 2)), codes, inks, stamps[0], np.zeros(2), np.ones(2), sums)
    shade(sums, 1.0, 0.0, np.zeros((1, 1), np.uint32))


def are_compiled() -> bool:
    return all(each.is_compiled for each in (stamp_markers, stamp_dots, shade))
