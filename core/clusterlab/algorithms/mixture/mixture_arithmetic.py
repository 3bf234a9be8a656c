"""Any mixture: a point's responsibilities, and the refit that they lead to."""

import math

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.mixture.components import Components
from clusterlab.algorithms.mixture.mixture_frames import MixtureFrame, Words
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Group, Link, Row, Sum, Working
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import figure

_WORTH_A_LINE = 0.0005


def explain(step: ExplainedStep, point: int, words: Words) -> Working:
    frame, _ = step.own_frames(MixtureFrame)
    if frame.shared_by is None:
        return Working(
            (f"It has no shares yet. Step, to see how well each {words.component} fits it.",)
        )
    if frame.step == "expect":
        return _sharing(step, point, frame.shared_by, words)
    return _refit(step, point, frame.shared_by, frame.mixture)


def _sharing(step: ExplainedStep, point: int, mixture: Components, words: Words) -> Working:
    position = mixture.points_of(step.space)[point]
    fits = mixture.log_densities(position)
    shares, ranked = mixture.probabilities(position[None])[0], np.argsort(-fits, kind="stable")
    rows, links = [], []
    for place, own in enumerate(ranked[:MOST_ROWS]):
        cluster, weight, share = step.number(own), mixture.weights[own], f"{shares[own]:.1%}"
        cells = figure(weight, 3), from_log(fits[own] - math.log(max(weight, 1e-300))), share
        rows.append(Row(step.title(cluster), cells, cluster, wins=not place))
        if shares[own] >= _WORTH_A_LINE:
            links.append(Link(point, mixture.centers[own], share, strong=not place))
    best, others = rows[0], len(fits) - len(rows)
    rest = f"and {words.count(others)} with a smaller share" if others else ""
    weight, density, share = best.cells
    parts = (
        f"{best.name} takes the largest share (responsibility) of it.",
        Grid((words.component.capitalize(), "Weight", "Density", "Share"), tuple(rows), rest),
        f"A share is weight × density, over the sum of that for all {words.components}:",
        Sum(f"{weight} × {density} / {from_log(np.logaddexp.reduce(fits))}", share),
    )
    return Working(parts, tuple(links), step.units_note(point))


def _refit(step: ExplainedStep, point: int, old: Components, new: Components) -> Working:
    points = old.points_of(step.space)
    shares = old.probabilities(points[[point]])[0]
    own = int(shares.argmax())

    def tally(start: int, stop: int) -> Floats:
        weights = old.probabilities(points[start:stop])[:, own]
        filled = np.where(np.isnan(points[start:stop]), new.centers[own], points[start:stop])
        return np.append(weights @ filled, weights.sum())

    size = work.chunk_size(10 * old.cost, most=20_000)
    totals, cluster = np.sum(work.in_chunks(tally, len(points), size), axis=0), step.number(own)
    verdict = (
        f"{step.title(cluster)} moves to the mean of all points, each counted by its share. "
        f"This one counts {figure(shares[own], 3)}, and all together {figure(totals[-1], 5)}."
    )
    weight = Sum(f"New weight: {figure(totals[-1], 5)} / {len(points):,}", figure(new.weights[own]))
    return (
        Working((verdict,), (Group(step.members(cluster), cluster=cluster),))
        + step.mean_of(totals[:-1], totals[-1], old.centers[own], new.centers[own])
        + Working((weight,))
    )


def from_log(log: float) -> str:
    """e to the power of `log`, which in many columns is beyond what a float holds."""
    if abs(log) < 700:
        return figure(math.exp(log), 3)
    exponent, fraction = divmod(log / math.log(10), 1)
    return f"{figure(10**fraction, 3)}e{exponent:+.0f}".replace("-", "−")
