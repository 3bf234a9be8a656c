"""The steps of any mixture."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.mixture.expectation_maximization import Climb, M
from clusterlab.base import work
from clusterlab.base.arrays import UNLABELED, Floats, Labels
from clusterlab.base.wording import count, number


@dataclass(frozen=True)
class Words:
    """What a family's captions, Step button and arithmetic say."""

    component: str
    components: str
    start: str
    """Where the components are placed."""

    def count(self, amount: int) -> str:
        return count(amount, self.component, self.components)


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureFrame(Frame, Generic[M]):
    """A "start", "expect" or "maximize" step.

    A component that ends up as no point's likeliest is numbered last. It stays in `mixture` and
    `probabilities`, but the last frame has neither a label nor a row of `centers` for it.
    """

    centers: Floats
    free_parameters: int
    mixture: M
    """The parameters as of this step."""
    shared_by: M | None
    """The parameters that the latest E step used, if there has been one."""
    points: Floats = field(repr=False)
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        if self.final_labels is not None:
            return self.final_labels
        if self.shared_by is None:
            return np.full(len(self.points), UNLABELED, np.int32)
        return self.shared_by.predict(self.points)

    def probabilities(self, points: Floats) -> Floats:
        """As of the latest E step; before the first, all equal."""
        if self.shared_by is None:
            return np.full((len(points), len(self.centers)), 1 / len(self.centers))
        return self.shared_by.probabilities(points)

    def shares_of(self, point: int) -> Floats:
        shares: Floats = self.probabilities(self.points[[point]])[0]
        return shares

    def certainty(self) -> Floats:
        if self.shared_by is None:
            return np.full(len(self.points), 1 / len(self.centers))
        return self.shared_by.memberships(self.points)[1]

    def model(self) -> M:
        if len(self.centers) == len(self.mixture.weights):
            return self.mixture
        labeled = self.mixture.components(np.arange(len(self.centers)))
        return replace(labeled, weights=labeled.weights / labeled.weights.sum())


def frames_of(
    climb: Climb[M],
    points: Floats,
    tol: float,
    free_parameters: int,
    words: Words,
    last_only: bool = False,
) -> Iterator[MixtureFrame[M]]:
    """Finish the climb, and tell it from its start."""
    work.report("Fitting the mixture")
    stop, k = climb.until(tol), len(climb.mixture.weights)
    mixtures = {max(climb.mixtures): climb.mixture} if last_only else climb.mixtures
    labels = climb.mixture.predict(points)
    idle = np.bincount(labels, minlength=k) == 0
    if idle.any():
        order = np.argsort(idle, kind="stable")
        mixtures = {done: mixture.components(order) for done, mixture in mixtures.items()}
        labels = np.argsort(order).astype(np.int32)[labels]

    *earlier, last = _timeline(points, mixtures, climb.likelihoods, free_parameters, words)
    yield from earlier
    if unused := int(idle.sum()):
        caption = f"{words.count(unused)} of {k:,} ended up as no point's likeliest."
        last = replace(last, caption=caption, centers=last.centers[:-unused])
    yield replace(last, stop=stop, final_labels=labels)


def _timeline(
    points: Floats,
    mixtures: dict[int, M],
    likelihoods: list[float],
    free_parameters: int,
    words: Words,
) -> Iterator[MixtureFrame[M]]:
    components = words.count(len(mixtures[max(mixtures)].weights))
    shared = f"Shared {count(len(points), 'point')} among {components} by how well each fits."
    for done, mixture in mixtures.items():
        frame = partial(
            MixtureFrame,
            points=points,
            free_parameters=free_parameters,
            centers=mixture.centers,
            ellipses=mixture.ellipses,
            mixture=mixture,
        )
        if not done:
            yield frame(
                step="start",
                action=f"Place {words.components}",
                caption=f"Placed {components} {words.start}.",
                iteration=0,
                shared_by=None,
            )
        if done - 1 in mixtures:
            gain = likelihoods[done] - likelihoods[done - 1]  # a floor or prior can make it a loss
            change = f"{'lowered' if gain < 0 else 'raised'} the log-likelihood"
            yield frame(
                step="maximize",
                action=f"Refit {words.components} (M)",
                caption=f"Refitting {components} {change} by {number(abs(gain), 3)}.",
                iteration=done,
                objective=likelihoods[done],
                shared_by=mixtures[done - 1],
            )
        yield frame(
            step="expect",
            action="Share points (E)",
            caption=shared,
            iteration=min(done + 1, len(likelihoods) - 1),  # the closing E step starts none
            objective=likelihoods[done],
            shared_by=mixture,
        )
