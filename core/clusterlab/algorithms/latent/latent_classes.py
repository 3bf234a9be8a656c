"""A fitted set of latent classes."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import Ellipses
from clusterlab.algorithms.latent.term_kernels import class_memberships
from clusterlab.algorithms.latent.variables import Variables
from clusterlab.algorithms.mixture.components import Components, Sharing
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape


@dataclass(frozen=True, eq=False)
class LatentClasses(Components):
    kind = "latent_classes"
    skips_gaps = True

    variables: Variables
    chances: Annotated[Floats, Shape("clusters", "levels")]
    """The probability of each level. Those of one column sum to 1."""
    means: Annotated[Floats, Shape("clusters", "numbers")]
    """From the variables' origin."""
    variances: Annotated[Floats, Shape("clusters", "numbers")]

    def __post_init__(self) -> None:
        wanted = len(self.variables.columns), len(self.variables.numbers)
        if (self.chances.shape[1], self.means.shape[1]) != wanted:
            raise Refusal("The model is damaged: its classes and columns do not match.")

    @cached_property
    def centers(self) -> Floats:
        variables = self.variables
        centers = np.tile(variables.origin, (len(self.weights), 1))
        steps = variables.values - variables.origin[variables.coordinates]
        np.add.at(centers.T, variables.coordinates, (self.chances * steps).T)
        centers[:, variables.numbers] += self.means
        return centers

    @property
    def ellipses(self) -> Ellipses | None:
        only_numbers = self.variances.shape == self.centers.shape
        return Ellipses(self.centers, self.variances) if only_numbers else None

    @property
    def size(self) -> int:
        return self.weights.size + self.chances.size + 3 * self.means.size

    def factors(self) -> Floats:
        """(k, t + 1) what each of the variables' terms, and the constant 1, adds to the log."""
        slopes = self.means / self.variances
        peaks = -0.5 * (np.log(2 * math.pi * self.variances) + self.means * slopes)
        parts = np.log(self.chances), peaks, slopes, -0.5 / self.variances
        return np.concatenate([*parts, np.log(self.weights)[:, None]], axis=1)

    def sharing(self) -> Sharing:
        terms, factors = self.variables.terms, np.ascontiguousarray(self.factors())
        return lambda points, *found: class_memberships(points, terms, factors, *found)

    def log_densities(self, point: Floats) -> Floats:
        logs: Floats = np.log(self.weights) + self.evidence(point)[1].sum(axis=1)
        return logs

    def evidence(self, point: Floats) -> tuple[Ints, Floats]:
        """The m coordinates that a (d,) point is judged by, and their (k, m) log densities."""
        variables = self.variables
        values, offsets = (
            point[variables.coordinates],
            (point - variables.origin)[variables.numbers],
        )
        has, known = (variables.lows < values) & (values <= variables.highs), ~np.isnan(offsets)
        squares = np.square(offsets - self.means) / self.variances
        bells = -0.5 * (np.log(2 * math.pi * self.variances) + squares)
        coordinates = np.concatenate([variables.coordinates[has], variables.numbers[known]])
        return coordinates, np.hstack([np.log(self.chances[:, has]), bells[:, known]])

    def components(self, chosen: Ints) -> "LatentClasses":
        return replace(
            self,
            weights=self.weights[chosen],
            chances=self.chances[chosen],
            means=self.means[chosen],
            variances=self.variances[chosen],
        )
