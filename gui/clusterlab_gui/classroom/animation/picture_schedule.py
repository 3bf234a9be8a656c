"""Which pictures an animation has, and how long each stays up."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.base.arrays import Floats
from clusterlab.results.result import Result

MOST_STEPS, MOST_PICTURES = 120, 400
_GLIDE_PICTURES, _GLIDE_MS = 10, 50
_LONGEST_HOLD_MS, _SHORTEST_HOLD_MS, _ALL_HOLDS_MS, _LAST_HOLD_MS = 1200, 150, 20_000, 3000


@dataclass(frozen=True)
class TimedPicture:
    index: int
    """Of the frame."""
    progress: float = 1.0
    """How far the centers have glided there from the frame before."""
    milliseconds: int = 0


def stills(result: Result) -> list[TimedPicture]:
    """One a step. Of a long run: the opening steps, where most happens, then an even choice."""
    steps, opening = len(result.frames), MOST_STEPS // 4
    indices = list(range(steps))
    if steps > MOST_STEPS:
        later = np.linspace(opening, steps - 1, MOST_STEPS - opening).round().astype(int)
        indices[opening:] = later.tolist()
    return [TimedPicture(index) for index in indices]


def schedule(result: Result) -> list[TimedPicture]:
    """The stills, with glides between them. A long run goes faster."""
    frames, indices = result.frames, [picture.index for picture in stills(result)]
    gliding = {i for i in indices if i - 1 in indices and _moves(frames[i - 1], frames[i])}
    between = min(_GLIDE_PICTURES, (MOST_PICTURES - len(indices)) // max(len(gliding), 1))
    hold = min(max(_ALL_HOLDS_MS // len(indices), _SHORTEST_HOLD_MS), _LONGEST_HOLD_MS)
    times = np.linspace(0, 1, between + 2)[1:-1]
    eased = (times**2 * (3 - 2 * times)).tolist()
    pictures = []
    for index in indices:
        if index in gliding:
            pictures += [TimedPicture(index, progress, _GLIDE_MS) for progress in eased]
        pictures.append(TimedPicture(index, 1.0, _LAST_HOLD_MS if index == indices[-1] else hold))
    return pictures


def _moves(before: Frame, frame: Frame) -> bool:
    then, now = _movers(before), _movers(frame)
    if (before.embedding is None) != (frame.embedding is None):
        return True
    return then is not None and now is not None and len(then) == len(now) and (then != now).any()


def _movers(frame: Frame) -> Floats | None:
    if frame.embedding is not None:
        return frame.embedding.centers
    return frame.centers if frame.windows is None else frame.windows
