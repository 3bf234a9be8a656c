"""How many rows each disc stands for."""

import numpy as np

from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.plotting.point_cloud import FEW_POINTS
from clusterlab_gui.plotting.tags import BELOW, RIGHT, Rank, Tag

_TIMES = "×"
"""Before each count, since a bare number on a disc is a cluster's."""
_MOST_COUNTS = 130
_OF_RADIUS = 0.8
"""A count covers no more of its disc, so that the sectors show around it."""
_LEAST_RADIUS = 10.0
"""If even the largest disc is smaller, counts would outweigh the picture."""


def draw_counts(drawing: Drawing) -> None:
    if (stacks := drawing.sizes.stacks) is None:
        return
    mapping, radii = drawing.mapping, drawing.sizes.discs
    pixels = mapping.pixels(stacks.xy)
    seen = np.flatnonzero(mapping.shows(pixels))
    if not len(seen) or radii[seen[0]] < _LEAST_RADIUS:
        return
    singles = mapping.pixels(stacks.spots[len(radii) :: len(stacks.singles) // FEW_POINTS + 1])
    drawing.tags.note_data(pixels[seen], radii[seen])
    drawing.tags.note_data(singles[mapping.shows(singles)], drawing.sizes.single)
    side = RIGHT if stacks.bands[1] else BELOW
    for stack in seen[:_MOST_COUNTS]:
        text, radius = f"{_TIMES}{stacks.sizes[stack]:,}", float(radii[stack])
        gaps, within = (radius + 1,), _OF_RADIUS * radius
        drawing.tags.want(Tag(text, pixels[stack], Rank.COUNT, side, gaps, within, shy=True))
