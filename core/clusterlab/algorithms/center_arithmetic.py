"""The two calculations that methods with centers share: the nearest center, and a mean."""

import numpy as np

from clusterlab.algorithms.scene import Scene, lengths_from
from clusterlab.algorithms.working import MOST_ROWS, Grid, Link, Row, Working
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import count
from clusterlab.teaching.explain.notation import Ruler, figure, leading


def nearest_center(scene: Scene, point: int, centers: Floats, noun: str) -> Working:
    """The distance to each of (k, d) `centers`. The winner is the one that the run chose."""
    position, winner = scene.points[point], int(scene.labels[point])
    distances = lengths_from(position, centers)
    numbers = np.array([scene.number(own) for own in range(len(centers))])
    ranked = np.lexsort((distances, numbers != winner))[:MOST_ROWS]
    rows, links = [], []
    for own in ranked:
        cluster, text = int(numbers[own]), figure(distances[own])
        rows.append(Row(scene.title(cluster), (text,), cluster, wins=cluster == winner))
        links.append(Link(point, centers[own], text, strong=cluster == winner))
    farther = len(centers) - len(rows)
    rest = f"and {count(farther, f'farther {noun}')}" if farther else ""
    parts = (
        Grid((noun.capitalize(), "Distance"), tuple(rows), rest),
        f"The distance to {scene.title(winner)}:",
        scene.ruler.distance(position, centers[ranked[0]]),
    )
    return Working(parts, tuple(links), scene.ruler.note(point))


def mean_of(scene: Scene, total: Floats, amount: float, start: Floats, end: Floats) -> Working:
    """How a center gets from `start` to `end`: the (d,) `total` of its points over `amount`."""
    ruler, shown = Ruler.for_means(scene.result.features), leading(end - start)
    columns = ruler.read(start), ruler.read(total / amount) * amount, ruler.read(end)
    cells, names = list(zip(*map(ruler.write, columns), strict=True)), ruler.names
    others = len(start) - len(shown)
    grid = Grid(
        ("Column", "Was at", "Sum", f"Sum ÷ {figure(amount, 5)}"),
        tuple(Row(names[column], cells[column]) for column in shown),
        f"and {count(others, 'column')} with a smaller move" if others else "",
    )
    units = ruler.note(None)
    if not units and not scene.ruler.own_units:
        units = "Numbers are in your own units: a mean is the same spot, scaled or not."
    return Working((grid,), (Link(start, end, arrow=True),), units)
