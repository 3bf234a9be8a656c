"""Auto's agreement with the truth on generated data.

Auto was developed on the kinds in DEVELOPMENT and STRUCTURELESS, with seeds under 100. This run
uses other seeds, and adds the kinds in FRESH, which played no part in that.
"""

import time
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.base.arrays import Bools, Floats, Ints

SEEDS = range(100, 106)
STRUCTURELESS_SEEDS = range(100, 130)

Groups = list[Floats]
Outline = Callable[..., Bools]
Kind = Callable[[Generator, int], Groups]
"""Makes about n rows, as one (rows, d) array for each true cluster."""


def spaced(rng: Generator, k: int, d: int, gap: float) -> Floats:
    """(k, d) random centers, packed about as tightly as `gap` allows."""
    centers, side = [np.zeros(d)], gap / 4
    while len(centers) < k:
        center = rng.uniform(-side, side, d)
        side *= 1.002
        if np.linalg.norm(np.array(centers) - center, axis=1).min() >= gap:
            centers.append(center)
    return np.array(centers)


def turned(rng: Generator, points: Floats) -> Floats:
    return np.asarray(points @ np.linalg.qr(rng.normal(size=(points.shape[1],) * 2))[0])


def blurred(rng: Generator, blur: float, *columns: Floats) -> Floats:
    points = np.column_stack(columns)
    return points + rng.normal(0, blur, points.shape)


def arc(rng: Generator, n: int, radius: float, blur: float, turns: float = 1.0) -> Floats:
    angles = rng.uniform(0, 2 * np.pi * turns, n)
    return np.asarray(radius * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, blur, (n, 2)))


def ball(rng: Generator, n: int, d: int, inner: float = 0.0) -> Floats:
    points = rng.normal(size=(n, d))
    radii = rng.uniform(inner**d, 1, (n, 1)) ** (1 / d)
    return np.asarray(points * radii / np.linalg.norm(points, axis=1, keepdims=True))


def blobs(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 8)), int(rng.integers(1, 4)), rng.uniform(4, 8))
    return [rng.normal(center, 1, (n // len(centers), len(center))) for center in centers]


def many_blobs(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(12, 50)), 2, rng.uniform(3.5, 6))
    return [rng.normal(center, 1, (min(50 + n // 20, 200), 2)) for center in centers]


def overlapping(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 12)), 2, rng.uniform(3, 4))
    rows = 60 + n // len(centers)
    return [c + turned(rng, rng.normal(0, rng.uniform(0.5, 1.2, 2), (rows, 2))) for c in centers]


def unbalanced(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(3, 8)), 2, 8)
    sizes = 15 + rng.multinomial(n, rng.dirichlet(np.full(len(centers), 0.6)))
    return [
        rng.normal(c, rng.uniform(0.3, 1.6), (s, 2)) for c, s in zip(centers, sizes, strict=True)
    ]


def needles(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 6)), 2, rng.uniform(1, 5))
    return [c + turned(rng, rng.normal(0, (2, 0.2), (n // len(centers), 2))) for c in centers]


def many_columns(rng: Generator, n: int) -> Groups:
    k, d = int(rng.integers(2, 8)), int(rng.integers(5, 40))
    return [rng.normal(c, rng.uniform(0.8, 1.2), (n // k, d)) for c in spaced(rng, k, d, 5.5)]


def skewed_table(rng: Generator, n: int) -> Groups:
    k, d = int(rng.integers(2, 5)), int(rng.integers(4, 14))
    mixing = np.eye(d) + rng.normal(0, 0.4 / d**0.5, (d, d))
    rows = [
        rng.normal(c, 1, (int(n * rng.uniform(0.5, 1.5) / k), d)) for c in spaced(rng, k, d, 4.5)
    ]
    return [np.exp(0.2 * group @ mixing) for group in rows]


def ratings(rng: Generator, n: int) -> Groups:
    k, d = int(rng.integers(2, 5)), int(rng.integers(3, 8))
    return [rng.normal(3 + c, 0.6, (n // k, d)).round().clip(1, 5) for c in spaced(rng, k, d, 3)]


def rings(rng: Generator, n: int) -> Groups:
    k, blur = int(rng.integers(2, 4)), rng.uniform(0.03, 0.12)
    return [arc(rng, 100 + n // k, radius + rng.uniform(0.3, 0.5), blur) for radius in range(k)]


def moons(rng: Generator, n: int) -> Groups:
    blur, share = rng.uniform(0.04, 0.13), rng.uniform(0.25, 0.5)
    upper = arc(rng, int(n * share), 1, blur, turns=0.5)
    return [upper, (1, 0.5) - arc(rng, n - len(upper), 1, blur, turns=0.5)]


def spirals(rng: Generator, n: int) -> Groups:
    k = int(rng.integers(2, 4))
    along = np.linspace(2, rng.uniform(8, 12), 60 + n // k)
    arms = [along * np.exp(1j * (along + 2 * np.pi * arm / k)) for arm in range(k)]
    return [blurred(rng, rng.uniform(0.02, 0.25), arm.real, arm.imag) for arm in arms]


def slabs(rng: Generator, n: int) -> Groups:
    k, length = int(rng.integers(2, 5)), rng.uniform(1, 6)
    gap = max(rng.uniform(0.1, 0.5), 3 * (length * k / n) ** 0.5)
    return [
        rng.uniform((0, 0), (length, 1), (n // k, 2)) + np.array([0, i * (1 + gap)])
        for i in range(k)
    ]


def shells(rng: Generator, n: int) -> Groups:
    d = int(rng.integers(2, 4))
    return [rng.normal(0, rng.uniform(0.05, 0.15), (n // 2, d)), ball(rng, n // 2, d, inner=0.8)]


def mixed_shapes(rng: Generator, n: int) -> Groups:
    rows = 100 + n // 6
    shapes = [
        lambda: ball(rng, rows, 2) * rng.uniform(0.5, 1, 2),
        lambda: arc(rng, rows, 0.9, 0.06, turns=rng.uniform(0.4, 1)),
        lambda: rng.uniform(-1, 1, (rows, 2)) * (1, rng.uniform(0.1, 0.5)),
        lambda: rng.normal(0, 0.3, (rows, 2)),
    ]
    centers = spaced(rng, int(rng.integers(3, 9)), 2, 2.4)
    return [center + turned(rng, shapes[rng.integers(4)]()) for center in centers]


def touching_discs(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 7)), 2, rng.uniform(2, 2.2))
    return [center + ball(rng, 60 + n // len(centers), 2) for center in centers]


def waves(rng: Generator, n: int) -> Groups:
    k, height = int(rng.integers(2, 5)), rng.uniform(0.3, 1.2)
    along = rng.uniform(0, 8, (k, 100 + n // k))
    return [blurred(rng, 0.08, x, height * np.sin(x) + 1.2 * i) for i, x in enumerate(along)]


def uniform_noise(rng: Generator, n: int) -> Groups:
    d = int(rng.choice([1, 2, 2, 3, 5, 10, 30]))
    return [rng.random((n, d)) * rng.uniform(1, rng.choice([1, 8]), d)]


def one_gaussian(rng: Generator, n: int) -> Groups:
    d = int(rng.choice([1, 2, 2, 3, 5, 10, 30]))
    return [turned(rng, rng.normal(0, rng.uniform(1, rng.choice([1, 8]), d), (n, d)))]


def by_class(points: Floats, classes: Ints) -> Groups:
    return [points[classes == label] for label in np.unique(classes)]


def chain_links(rng: Generator, n: int) -> Groups:
    k = int(rng.integers(2, 5))
    loops = [
        np.c_[arc(rng, 150 + n // k, 1, 0.07), rng.normal(0, 0.07, 150 + n // k)] for _ in range(k)
    ]
    return [
        loop[:, [0, 1 + i % 2, 2 - i % 2]] + np.array([1.3 * i, 0, 0])
        for i, loop in enumerate(loops)
    ]


def heavy_tails(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 7)), int(rng.integers(2, 6)), rng.uniform(6, 10))
    return [c + rng.standard_t(4, (n // len(centers), len(c))) for c in centers]


def bananas(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 6)), 2, rng.uniform(4, 6))
    clouds = rng.normal(0, (1, 0.2), (len(centers), 40 + n // len(centers), 2))
    clouds[..., 1] += 0.5 * clouds[..., 0] ** 2
    return [center + turned(rng, cloud) for center, cloud in zip(centers, clouds, strict=True)]


def triangles(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 7)), 2, 2)
    corners = np.array([[1, 0], [-0.5, 0.87], [-0.5, -0.87]])
    return [
        c + rng.dirichlet((1, 1, 1), 40 + n // len(centers)) @ turned(rng, corners) for c in centers
    ]


def target(rng: Generator, n: int) -> Groups:
    inside = [c + 0.2 * ball(rng, 40 + n // 6, 2) for c in ((-0.27, 0), (0.27, 0))]
    return [ball(rng, 150 + n // 2, 2, inner=rng.uniform(0.7, 0.9)), *inside]


def trails(rng: Generator, n: int) -> Groups:
    k = int(rng.integers(2, 6))
    headings = rng.normal(0, 3 / n**0.5, (k, 100 + n // k)).cumsum(axis=1)
    paths = np.exp(1j * headings).cumsum(axis=1) * 10 / headings.shape[1]
    return [blurred(rng, 0.1, p.real, p.imag, np.full(len(p), i)) for i, p in enumerate(paths)]


def counts(rng: Generator, n: int) -> Groups:
    rates = rng.uniform(1, 5, (int(rng.integers(2, 6)), int(rng.integers(3, 10)))) ** 2
    return [rng.poisson(rate, (n // len(rates), len(rate))).astype(float) for rate in rates]


def correlated_table(rng: Generator, n: int) -> Groups:
    shape = {"n_informative": 5, "n_redundant": 3, "n_classes": int(rng.integers(2, 6))}
    seed = int(rng.integers(2**31))
    return by_class(
        *datasets.make_classification(
            n, 12, n_clusters_per_class=1, class_sep=2, flip_y=0, random_state=seed, **shape
        )
    )


def filled(rng: Generator, density: float, box: tuple[float, float], inside: Outline) -> Floats:
    """Points spread evenly over the part of a box that lies inside an outline."""
    points = rng.uniform((0, 0), box, (int(density * box[0] * box[1]), 2))
    return points[inside(*points.T)]


def stroke(rng: Generator, n: int, corners: Floats, blur: float) -> Floats:
    """Points along the straight lines from corner to corner."""
    marks = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    along = rng.uniform(0, marks[-1], n)
    return blurred(rng, blur, *(np.interp(along, marks, column) for column in corners.T))


def uneven_moons(rng: Generator, n: int) -> Groups:
    sparse = arc(rng, 70 + n // 12, 1, rng.uniform(0.06, 0.11), turns=0.5)
    dense = arc(rng, int(len(sparse) * rng.uniform(2, 6)), 1, rng.uniform(0.05, 0.1), turns=0.5)
    return [sparse, (1, rng.uniform(0.35, 0.55)) - dense]


def dense_by_sparse(rng: Generator, n: int) -> Groups:
    k = int(rng.integers(1, 4))
    spots = np.exp(1j * (rng.uniform(0, 6) + rng.uniform(0.7, 2) * np.arange(k)))
    spots *= rng.uniform(1.8, 3.5, k)
    rows = 25 + n // 10
    tight = [rng.normal((s.real, s.imag), rng.uniform(0.1, 0.3), (rows, 2)) for s in spots]
    return [rng.normal(size=(int(rows * rng.uniform(0.7, 2)), 2)), *tight]


def hollow_spheres(rng: Generator, n: int) -> Groups:
    core = rng.normal(0, rng.uniform(0.04, 0.12), (100 + n // 4, 3))
    return [core, ball(rng, 250 + n // 4, 3, inner=rng.uniform(0.85, 0.99))]


def close_bands(rng: Generator, n: int) -> Groups:
    k, density, bend = int(rng.integers(2, 6)), 100 + n / 25, rng.uniform(0, 0.5)
    gap = rng.uniform(1.8, 3.5) / density**0.5
    box = (rng.uniform(3, 7), k * (1 + gap) + 1)
    return [
        filled(
            rng,
            density * rng.uniform(0.5, 1),
            box,
            lambda x, y, i=i: np.abs(y - 1 - bend * np.sin(1.5 * x) - i * (1 + gap)) < 0.5,
        )
        for i in range(k)
    ]


def ringed_blobs(rng: Generator, n: int) -> Groups:
    k, rows = int(rng.integers(1, 4)), 80 + n // 12
    spots = np.exp(2j * np.pi * np.arange(k) / k) * 0.42 * (k > 1)
    inside = [rng.normal((s.real, s.imag), rng.uniform(0.12, 0.19), (rows, 2)) for s in spots]
    return [arc(rng, int(1.5 * rows), 1, 0.03, turns=rng.uniform(0.75, 1)), *inside]


def graded_slabs(rng: Generator, n: int) -> Groups:
    rows = 300 + n // 4
    gap = rng.uniform(2, 4) / rows**0.5
    left, right = np.c_[rng.random(2 * rows), rng.random(2 * rows)].reshape(2, rows, 2) ** 1.4
    return [-left * (1, 1.5) + (0, 1.5), right * (1, 1.5) + (gap, 0)]


def beads(rng: Generator, n: int) -> Groups:
    k = int(rng.integers(6, 40))
    headings = rng.normal(0, 0.15, k).cumsum()
    spots = (np.exp(1j * headings) * rng.uniform(4, 7, k)).cumsum()
    return [rng.normal((s.real, s.imag), 1, (40 + n // 60, 2)) for s in spots]


def strokes(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(2, 8)), 2, 2.3)
    angles = rng.uniform(1.2, 2.2, (len(centers), 4)).cumsum(axis=1)
    corners = np.stack([np.cos(angles), np.sin(angles)], axis=2)
    return [
        c + stroke(rng, int((60 + n // 8) * rng.uniform(1, 3)), path, rng.uniform(0.01, 0.1))
        for c, path in zip(centers, corners, strict=True)
    ]


def loose_spirals(rng: Generator, n: int) -> Groups:
    along = rng.uniform(1, rng.uniform(2.5, 3.3), (2, 300 + n // 3)) ** 2
    arms = along * np.exp(1j * along) * [[1], [-1]]
    blur = rng.uniform(0.2, 0.55)
    return [blurred(rng, blur, arm.real, arm.imag) for arm in arms]


def faces(rng: Generator, n: int) -> Groups:
    rows, blur = 60 + n // 10, rng.uniform(0.01, 0.04)
    eyes = [rng.normal((x, 0.35), rng.uniform(0.04, 0.1), (rows, 2)) for x in (-0.35, 0.35)]
    return [arc(rng, 3 * rows, 1, blur), -arc(rng, rows, 0.6, blur, turns=0.45), *eyes]


def nested_corners(rng: Generator, n: int) -> Groups:
    path = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])
    return [
        stroke(rng, int((40 + n // 20) * size * rng.uniform(1, 3)), size * path[:corners], 0.1)
        for size, corners in enumerate(rng.integers(3, 5, rng.integers(2, 6)), start=1)
    ]


def helices(rng: Generator, n: int) -> Groups:
    k, blur = int(rng.integers(2, 4)), rng.uniform(0.05, 0.17)
    along = rng.uniform(0, 10, (k, 200 + n // k))
    angles = along + 2 * np.pi * np.arange(k)[:, None] / k
    return [
        blurred(rng, blur, np.cos(a), np.sin(a), t / 2) for a, t in zip(angles, along, strict=True)
    ]


def checkers(rng: Generator, n: int) -> Groups:
    cells = rng.permutation([(x, y) for x in range(4) for y in range(4) if (x + y) % 2])
    rows = (80 + n // 10) * rng.uniform(1, 3, rng.integers(2, 7))
    return [c + rng.random((int(size), 2)) for c, size in zip(cells, rows, strict=False)]


def worms(rng: Generator, n: int) -> Groups:
    centers = spaced(rng, int(rng.integers(3, 15)), 2, 3.5)
    rows = 80 + n // len(centers)
    headings = rng.normal(0, 1.5 / rows**0.5, (len(centers), rows)).cumsum(axis=1)
    paths = np.exp(1j * headings).cumsum(axis=1) * 3 / rows
    paths -= paths.mean(axis=1, keepdims=True)
    widths = np.linspace(0.1, 0.4, rows)[:, None]
    return [
        c + turned(rng, rng.normal(np.c_[p.real, p.imag], widths))
        for c, p in zip(centers, paths, strict=True)
    ]


def cups(rng: Generator, n: int) -> Groups:
    rows = 120 + n // 4
    cup = -arc(rng, rows, 1, rng.uniform(0.06, 0.13), turns=0.5)
    return [cup, rng.uniform(0.45, 0.65) * ball(rng, int(rows * rng.uniform(0.4, 1.5)), 2)]


def skewed_noise(rng: Generator, n: int) -> Groups:
    shape = (n, int(rng.integers(1, 4)))
    is_lognormal = rng.random() < 0.6
    spread = rng.uniform(0.4, 1.3)
    points = rng.lognormal(0, spread, shape) if is_lognormal else rng.exponential(1, shape)
    return [points * rng.uniform(1, rng.choice([1, 8]), shape[1])]


DEVELOPMENT: list[Kind] = [
    *(blobs, many_blobs, overlapping, unbalanced, needles, many_columns, skewed_table, ratings),
    *(rings, moons, spirals, slabs, shells, mixed_shapes, touching_discs, waves),
    *(chain_links, heavy_tails, bananas, triangles, target, trails, counts, correlated_table),
    *(uneven_moons, dense_by_sparse, hollow_spheres, close_bands, ringed_blobs, graded_slabs),
    *(beads, strokes, loose_spirals),
]
FRESH: list[Kind] = [faces, nested_corners, helices, checkers, worms, cups]
STRUCTURELESS: list[Kind] = [uniform_noise, one_gaussian, skewed_noise]


def generate(kind: Kind, seed: int) -> tuple[Floats, Ints]:
    """Points and their true labels. One set in three gets stray points, labeled -1."""
    rng = np.random.default_rng([seed, *kind.__name__.encode()])
    groups = kind(rng, int(np.exp(rng.uniform(np.log(200), np.log(6000)))))
    points = np.vstack(groups)
    truth = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    if len(groups) > 1 and seed % 3 == 2 and kind is not ratings:
        shape = (int(len(points) * rng.uniform(0.02, 0.1)), points.shape[1])
        points = np.vstack([points, rng.uniform(points.min(axis=0), points.max(axis=0), shape)])
        truth = np.concatenate([truth, np.full(shape[0], -1)])
    return points - points.mean(axis=0), truth


def score(kind: Kind, seed: int) -> tuple[float, float]:
    """Adjusted Rand without the stray points, and seconds. Rightly finding nothing scores 1."""
    points, truth = generate(kind, seed)
    start = time.perf_counter()
    labels = clusterlab.cluster(points, "auto", scale="none").labels
    return adjusted_rand_score(truth[truth >= 0], labels[truth >= 0]), time.perf_counter() - start


def main() -> None:
    for title, kinds, seeds in (
        ("Fresh kinds", FRESH, SEEDS),
        ("Development kinds, fresh seeds", DEVELOPMENT, SEEDS),
        ("No clusters", STRUCTURELESS, STRUCTURELESS_SEEDS),
    ):
        results = np.array([[score(kind, seed) for seed in seeds] for kind in kinds])
        scores, seconds = results[..., 0], results[..., 1]
        print(f"{title}: {scores.mean():.3f} on {scores.size} sets, slowest {seconds.max():.1f} s")
        for kind, row in zip(kinds, scores, strict=True):
            print(f"  {kind.__name__:18} mean {row.mean():.2f}  worst {row.min():.2f}", flush=True)


if __name__ == "__main__":
    main()
