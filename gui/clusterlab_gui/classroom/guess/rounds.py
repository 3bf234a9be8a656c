"""One question on the canvas: its words, its marks, and how a click answers it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import Offers
from clusterlab.analysis.layouts.projections import Layout
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import figure
from clusterlab.teaching.explain.guess_questions import Question, Where, Which
from clusterlab.teaching.explain.result_step import ResultStep
from clusterlab_gui.canvas.drawing import RADIUS, Drawing
from clusterlab_gui.canvas.layers.layer_order import centers_on_top
from clusterlab_gui.canvas.positions import Position, values_at
from clusterlab_gui.classroom.callouts import measuring_line, ring
from clusterlab_gui.plotting.markers import CROSS, Marker, paint_marker
from clusterlab_gui.plotting.strokes import pen, point, polygon
from clusterlab_gui.style.theme import tint

_NEAR_SHARE, _NEAR_PIXELS = 0.35, 14.0
"""A guess is near within this share of the cluster's radius, or this many pixels if more."""


@dataclass(frozen=True)
class Verdict:
    right: bool
    words: str


class Round(ABC):
    prompt: str

    def __init__(self, step: ResultStep, layout: Layout) -> None:
        assert layout.projection is not None
        self.step, self.layout, self._project = step, layout, layout.projection
        self.verdict: Verdict | None = None
        self._noun = step.result.algorithm.center_noun
        self.choices: dict[int, Floats] = {}
        """Cluster -> where to click for it, if the answer is a cluster."""

    @abstractmethod
    def answer(self, position: Position) -> None:
        """Sets `verdict`."""

    @abstractmethod
    def draw(self, drawing: Drawing) -> None: ...


def round_for(question: Question, step: ResultStep, layout: Layout) -> Round:
    if isinstance(question, Where):
        return WhereRound(question, step, layout)
    return WhichRound(question, step, layout)


class WhereRound(Round):
    def __init__(self, question: Where, step: ResultStep, layout: Layout) -> None:
        super().__init__(step, layout)
        self._question, self._truth = question, self._project(question.end)
        self._guess = self._near = np.zeros(2)
        title = step.title(question.cluster)
        self.prompt = f"Where will the ringed {self._noun} of {title} go? Click the spot."

    def answer(self, position: Position) -> None:
        """Judged in pixels: the student guesses by eye, in whatever view is on show."""
        scale = np.abs(position.mapping.scale)
        offsets = (self.layout.xy[self._question.members] - self._truth) * scale
        radius = float(np.sqrt(np.square(offsets).sum() / max(len(offsets), 1)))
        near = max(_NEAR_SHARE * radius, _NEAR_PIXELS)
        right = bool(np.hypot(*((position.xy - self._truth) * scale)) <= near)
        self._guess, self._near = position.xy, near / scale
        both = values_at(np.array([position.xy, self._truth]), self.layout.axes, position.mapping)
        guess, truth = (", ".join(figure(value, 12) for value in values) for values in both)
        mean = self.step.space.metric.mean_noun
        words = f"You guessed ({guess}), and it went to the {mean} of its points, ({truth})."
        self.verdict = Verdict(right, f"{'Close enough!' if right else 'Not quite.'} {words}")

    def draw(self, drawing: Drawing) -> None:
        mapping, painter, tags = drawing.mapping, drawing.painter, drawing.tags
        if self.verdict is None:
            ring(drawing, drawing.pixels(self._question.start), RADIUS + 6)
            return
        guess, truth = mapping.pixels(self._guess), mapping.pixels(self._truth)
        turn = np.linspace(0, 2 * np.pi, 64)[:, None]
        target = self._truth + np.hstack([np.cos(turn), np.sin(turn)]) * self._near
        painter.setPen(pen(tint(drawing.theme.ink, 0.6), drawing.magnify, dashed=True))
        painter.drawPolyline(polygon(mapping.pixels(target)))
        measuring_line(drawing, guess, truth, strong=True)
        centers_on_top(drawing)
        for color, size in ((drawing.theme.paper, 1.3), (drawing.theme.ink, 1.0)):
            paint_marker(painter, Marker(color, CROSS, size), point(guess), 9 * drawing.magnify)
        drawing.keep_clear(truth)
        drawing.keep_clear(guess)
        away = np.array([0, 1 if guess[1] > truth[1] else -1])
        tags.add(guess + away * 22 * drawing.magnify, "your guess")


class WhichRound(Round):
    def __init__(self, question: Which, step: ResultStep, layout: Layout) -> None:
        super().__init__(step, layout)
        self._question, self._centers = question, self._project(question.centers)
        self._guess = question.cluster
        self.choices = {cluster: self._centers[cluster] for cluster in question.choices}
        self.prompt = (
            f"Which cluster will the ringed point ({step.name(question.point)}) be in after this "
            f"step? Click that {self._noun}, or press its number."
        )

    def answer(self, position: Position) -> None:
        offsets = position.mapping.pixels(self._centers) - position.pixel
        self._guess = int(np.hypot(*offsets.T).argmin())
        truth, evidence, title = self._question.cluster, self._question.evidence, self.step.title
        shares = Offers.PROBABILITIES in self.step.result.algorithm.offers
        measure = "with a share of" if shares else "at a distance of"
        words = f"It is in {title(truth)}, {measure} {evidence[truth]}"
        if self._guess == truth:
            self.verdict = Verdict(True, f"Right! {words}.")
            return
        words = f"Not quite. {words}, against {evidence[self._guess]} for {title(self._guess)}."
        if not self.layout.shows_true_lines:
            words += " Columns that this view hides count too."
        self.verdict = Verdict(False, words)

    def draw(self, drawing: Drawing) -> None:
        question, tags = self._question, drawing.tags
        here = drawing.mapping.pixels(self.layout.xy[question.point])
        for cluster in {question.cluster, self._guess} if self.verdict else ():
            center = drawing.mapping.pixels(self._centers[cluster])
            measuring_line(drawing, here, center, strong=cluster == question.cluster)
            drawing.keep_clear(center)
            yours = "your guess: " * (cluster == self._guess)
            tags.add((here + center) / 2, f"{yours}{question.evidence[cluster]}")
        centers_on_top(drawing)
        ring(drawing, here, 10)
        drawing.keep_clear(here)
        tags.add(here - [0, 24 * drawing.magnify], "" if self.verdict else "which cluster?")
