"""Places on the Earth as points in space, where nearer by a straight line is nearer by land."""

import math

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, number

EARTH_RADIUS = 6371.0088
"""The mean, in km."""


def on_sphere(degrees: Floats) -> Floats:
    """(n, 2) latitudes and longitudes as (n, 3) positions in km."""
    if degrees.shape[1] != 2:
        raise Refusal(
            "The haversine metric needs two columns, latitude then longitude, "
            f"not {count(degrees.shape[1], 'column')}."
        )
    for name, values, low, high in (
        ("Latitude", degrees[:, 0], -90, 90),
        ("Longitude", degrees[:, 1], -180, 360),
    ):
        if len(outside := values[(values < low) | (values > high)]):
            raise Refusal(
                f"{name} must be from {low} to {high} degrees, not {number(outside[0], 6)}. "
                "Choose the latitude column first, then the longitude."
            )
    latitude, longitude = np.radians(degrees.T)
    ring = EARTH_RADIUS * np.cos(latitude)
    height = EARTH_RADIUS * np.sin(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), height])


def chord(arc: float) -> float:
    """The straight line between two places that are `arc` km apart on the surface."""
    if arc >= math.pi * EARTH_RADIUS:
        return math.inf
    return 2 * EARTH_RADIUS * math.sin(arc / (2 * EARTH_RADIUS))


def arcs(chords: Floats) -> Floats:
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS), 1))
