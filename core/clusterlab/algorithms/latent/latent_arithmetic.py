"""Latent classes: how each of a row's columns speaks for one class or another."""

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.latent.latent_classes import LatentClasses
from clusterlab.algorithms.mixture import mixture_arithmetic
from clusterlab.algorithms.mixture.mixture_arithmetic import from_log
from clusterlab.algorithms.mixture.mixture_frames import MixtureFrame, Words
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Row, Working
from clusterlab.base.arrays import leading
from clusterlab.base.wording import count


def explain(step: ExplainedStep, point: int, words: Words) -> Working:
    frame, _ = step.own_frames(MixtureFrame)
    working = mixture_arithmetic.explain(step, point, words)
    has_gaps = np.isnan(step.space.observed).any()
    if frame.step == "maximize" and has_gaps:
        return working + Working(("A gap counts as the class's new mean, so it moves nothing.",))
    if frame.step == "expect":
        return working + _columns(step, point, frame.mixture)
    return working


def _columns(step: ExplainedStep, point: int, classes: LatentClasses) -> Working:
    """For the two likeliest classes, the columns that tell them apart best."""
    position = step.space.observed[point]
    coordinates, logs = classes.evidence(position)
    rivals = np.argsort(-classes.log_densities(position), kind="stable")[:2]
    shown = leading(logs[rivals[0]] - logs[rivals[-1]], MOST_ROWS)
    rows = [
        Row(cell, tuple(map(from_log, logs[rivals, place])))
        for cell, place in zip(step.cells(point, coordinates[shown]), shown, strict=True)
    ]
    others = len(coordinates) - len(shown)
    header = "It has", *(step.title(step.number(own)) for own in rivals)
    sentence = (
        "A density is the product of a factor for each column: the class's chance of that answer, "
        "or for a number the height of its bell curve."
    )
    if np.isnan(position).any():
        sentence += " A gap has no factor."
    rest = f"and {count(others, 'column')} with less to tell" if others else ""
    return Working((sentence, Grid(header, tuple(rows), rest)))
