"""Fitted rules that label new rows. Each is plain arrays and numbers, so a project can hold it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.mixture.mixture_kernels import Gaussians, gaussians, memberships
from clusterlab.base.arrays import NOISE, Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.geometry.distances import nearest_centers
from clusterlab.geometry.globe import chord, on_sphere
from clusterlab.geometry.kd_tree import EVERYWHERE, build_tree
from clusterlab.geometry.neighbors import nearest_places


class Model(ABC):
    @abstractmethod
    def predict(self, points: Floats) -> Labels:
        """(m,) labels for (m, d) points in the clustered space."""


@dataclass(frozen=True, eq=False)
class NearestCenter(Model):
    centers: Floats
    """(k, d)"""

    def predict(self, points: Floats) -> Labels:
        return nearest_centers(_matching(points, self.centers), _floats(self.centers))


@dataclass(frozen=True, eq=False)
class Mixture(Model):
    weights: Floats
    """(k,)"""
    means: Floats
    """(k, d)"""
    covariances: Floats
    """(k, d, d), whatever the covariance type."""

    def predict(self, points: Floats) -> Labels:
        return memberships(_matching(points, self.means), self.gaussians())[0]

    def probabilities(self, points: Floats) -> Floats:
        """(m, k); each row sums to 1."""
        table = np.empty((len(points), len(self.weights)))
        memberships(_matching(points, self.means), self.gaussians(), table)
        return table

    def gaussians(self) -> Gaussians:
        k, columns = self.means.shape
        if self.weights.shape != (k,) or self.covariances.shape != (k, columns, columns):
            raise Refusal("The model is damaged: its weights, means and covariances do not match.")
        return gaussians(_floats(self.weights), _floats(self.means), _floats(self.covariances))


@dataclass(frozen=True, eq=False)
class NearestRow(Model):
    """The label of the nearest of `points`, or noise if that is farther than `reach`."""

    points: Floats
    labels: Labels
    reach: float | None = None
    metric: str = "euclidean"

    def predict(self, points: Floats) -> Labels:
        if not len(self.points):
            return np.full(len(points), NOISE, np.int32)
        known, points = _floats(self.points), _matching(points, self.points)
        reach = math.inf if self.reach is None else float(self.reach)
        if self.metric == "haversine":
            known, points, reach = on_sphere(known), on_sphere(points), chord(reach)
        tree = build_tree(known)
        everyone, anywhere = np.ones(len(known), np.bool_), np.full(len(points), EVERYWHERE)
        places = nearest_places(tree, points, reach, everyone, anywhere)
        return np.where(places < 0, NOISE, self.labels[tree.rows[places]]).astype(np.int32)


def _floats(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float64)


def _matching(points: Floats, fitted: Floats) -> Floats:
    """`points` as the kernels take them; those check no bounds, so the shapes must agree."""
    points = _floats(points)
    if points.ndim != 2 or points.shape[1:] != fitted.shape[1:] or not fitted.size:
        raise Refusal(f"A model of shape {fitted.shape} cannot label rows of shape {points.shape}.")
    return points
