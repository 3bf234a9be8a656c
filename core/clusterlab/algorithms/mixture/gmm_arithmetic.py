"""A Gaussian mixture: a point's responsibilities, and the refit that they lead to."""

import math

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.mixture.gmm_frame import GmmFrame
from clusterlab.algorithms.mixture.mixture import Mixture
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Group, Link, Row, Sum, Working
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import count, figure

_WORTH_A_LINE = 0.0005


def explain(step: ExplainedStep, point: int) -> Working:
    frame, _ = step.own_frames(GmmFrame)
    if frame.shared_by is None:
        return Working(("It has no shares yet. Step, to see how well each ellipse fits it.",))
    if frame.step == "expect":
        return _sharing(step, point, frame.shared_by)
    return _refit(step, point, frame.shared_by, frame.mixture)


def _sharing(step: ExplainedStep, point: int, mixture: Mixture) -> Working:
    position, gaussians = step.points[point], mixture.gaussians()
    deviations = np.einsum("kij,kj->ki", gaussians.whiteners, position - mixture.means)
    fits = gaussians.peaks - np.square(deviations).sum(axis=1) / 2  # ln(weight × density)
    shares, ranked = mixture.probabilities(position[None])[0], np.argsort(-fits, kind="stable")
    rows, links = [], []
    for place, own in enumerate(ranked[:MOST_ROWS]):
        cluster, weight, share = step.number(own), mixture.weights[own], f"{shares[own]:.1%}"
        cells = figure(weight, 3), _from_log(fits[own] - math.log(max(weight, 1e-300))), share
        rows.append(Row(step.title(cluster), cells, cluster, wins=not place))
        if shares[own] >= _WORTH_A_LINE:
            links.append(Link(point, mixture.means[own], share, strong=not place))
    best, others = rows[0], len(fits) - len(rows)
    rest = f"and {count(others, 'ellipse')} with a smaller share" if others else ""
    weight, density, share = best.cells
    parts = (
        f"{best.name} takes the largest share (responsibility) of it.",
        Grid(("Ellipse", "Weight", "Density", "Share"), tuple(rows), rest),
        "A share is weight × density, over the sum of that for all ellipses:",
        Sum(f"{weight} × {density} / {_from_log(np.logaddexp.reduce(fits))}", share),
    )
    return Working(parts, tuple(links), step.units_note(point))


def _refit(step: ExplainedStep, point: int, old: Mixture, new: Mixture) -> Working:
    points, shares = step.points, old.probabilities(step.points[[point]])[0]
    own = int(shares.argmax())

    def tally(start: int, stop: int) -> Floats:
        weights = old.probabilities(points[start:stop])[:, own]
        return np.append(weights @ points[start:stop], weights.sum())

    size = work.chunk_size(10 * old.covariances.size, most=20_000)
    totals, cluster = np.sum(work.in_chunks(tally, len(points), size), axis=0), step.number(own)
    verdict = (
        f"{step.title(cluster)} moves to the mean of all points, each counted by its share. "
        f"This one counts {figure(shares[own], 3)}, and all together {figure(totals[-1], 5)}."
    )
    weight = Sum(f"New weight: {figure(totals[-1], 5)} / {len(points):,}", figure(new.weights[own]))
    return (
        Working((verdict,), (Group(step.members(cluster), cluster=cluster),))
        + step.mean_of(totals[:-1], totals[-1], old.means[own], new.means[own])
        + Working((weight,))
    )


def _from_log(log: float) -> str:
    """e to the power of `log`, which in many columns is beyond what a float holds."""
    if abs(log) < 700:
        return figure(math.exp(log), 3)
    exponent, fraction = divmod(log / math.log(10), 1)
    return f"{figure(10**fraction, 3)}e{exponent:+.0f}".replace("-", "−")
