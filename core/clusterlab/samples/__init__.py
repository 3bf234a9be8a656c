"""Data to try things on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module, resources
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.parameters import SEED, Integer, Number, complete
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.features.preparation import Preparation
from clusterlab.tables.formats.pictures.picture_file import read_picture
from clusterlab.tables.formats.pictures.pixel_rows import table_of_picture
from clusterlab.tables.table import KNOWN_GROUPS, Column, Kind, Table

SAMPLE_PARAMETERS = (
    Integer(name="size", label="Points", help="How many points.", default=500, low=10, high=10**7),
    Number(
        name="noise",
        label="Noise level",
        help="How far points scatter: 1 is usual, 2 is twice as far.",
        default=1.0,
        high=20.0,
    ),
    SEED,
)


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    make: Callable[..., Table]
    k: int
    generated: bool = True
    """Takes a size, a noise level and a seed."""
    scale: str = "none"
    later: str = ""
    """The name of a file of later rows, to try Label another file on."""

    def document(self, **options: Any) -> Document:
        known = complete(SAMPLE_PARAMETERS if self.generated else (), options, self.title)
        table = replace(self.make(**known), name=self.title)
        dataset = Dataset(table, drawn=len(table.columns) == 2)
        document = Document(dataset, Preparation(table.measurements, self.scale))
        return document.with_settings(k=self.k)


def _datasets() -> Any:
    return import_module("sklearn.datasets")


def _plane(points: Floats) -> Table:
    return Table.of_numbers({"x": points[:, 0].copy(), "y": points[:, 1].copy()})


def _gaussians(size: Any, centers: Any, spread: Any, seed: int) -> Floats:
    made = _datasets().make_blobs(size, centers=centers, cluster_std=spread, random_state=seed)
    return np.asarray(made[0])


def _blobs(size: int, noise: float, seed: int) -> Table:
    return _plane(_gaussians(size, 4, 0.4 * noise, seed))


def _moons(size: int, noise: float, seed: int) -> Table:
    return _plane(_datasets().make_moons(size, noise=0.06 * noise, random_state=seed)[0])


def _circles(size: int, noise: float, seed: int) -> Table:
    made = _datasets().make_circles(size, noise=0.04 * noise, factor=0.45, random_state=seed)
    return _plane(made[0])


def _stretched(size: int, noise: float, seed: int) -> Table:
    bands = _gaussians(size, [(0, -2.4), (0.2, 0), (-0.1, 2.4)], 0.35 * noise, seed)
    return _plane(bands @ np.array([[6.0, 3.5], [-0.5, 0.85]]))


def _uneven_sizes(size: int, noise: float, seed: int) -> Table:
    small = max(size // 16, 1)
    centers, spreads = [(0, 0), (5.4, 1.3), (5.4, -1.3)], np.array([1.3, 0.3, 0.3]) * noise
    return _plane(_gaussians([size - 2 * small, small, small], centers, spreads, seed))


def _uneven_density(size: int, noise: float, seed: int) -> Table:
    centers, spreads = [(0, 0), (1.7, 0.6), (7, 1)], np.array([0.2, 0.25, 1.4]) * noise
    return _plane(_gaussians(size, centers, spreads, seed))


def _uniform(size: int, noise: float, seed: int) -> Table:
    return _plane(np.random.default_rng(seed).uniform(0, 10 * noise, (size, 2)))


def _file(name: str) -> Path:
    return Path(str(resources.files("clusterlab_resources"))) / "samples" / name


def _read(name: str) -> Table:
    from clusterlab.tables.reading import read_text  # it needs polars

    return read_text(_file(name).read_text("utf-8"))


def _survey() -> Table:
    return _read("survey.csv")


def _retail() -> Table:
    header, *lines = _file("retail.csv").read_text("utf-8").splitlines()
    values = np.loadtxt(lines, delimiter=",").T.copy()
    return Table.of_numbers(dict(zip(header.split(","), values, strict=True)))


def _classic(name: str, group: str) -> Callable[[], Table]:
    def load() -> Table:
        import polars as pl

        bunch = getattr(_datasets(), f"load_{name}")()
        table = Table.of_numbers(dict(zip(bunch.feature_names, bunch.data.T.copy(), strict=True)))
        measured = [
            column
            if np.ptp(values)
            else replace(column, kind=Kind.CONSTANT, reason="the same in every row")
            for column, values in zip(table.columns, bunch.data.T, strict=True)
        ]
        known = Column(
            name=group,
            kind=Kind.CATEGORY,
            reason=KNOWN_GROUPS,
            values=None,
            gaps=np.zeros(table.rows, bool),
            source_cells=pl.Series([str(bunch.target_names[code]) for code in bunch.target]),
        )
        return Table(columns=(*measured, known))

    return load


def _photo() -> Table:
    with resources.as_file(resources.files("sklearn.datasets.images") / "china.jpg") as path:
        return table_of_picture(read_picture(path)[0])


def _loaded(title: str, about: str, make: Callable[[], Table], k: int, scale: str) -> Sample:
    return Sample(title, about, make, k, generated=False, scale=scale)


SAMPLES = {
    "blobs": Sample("Blobs", "Four round groups.", _blobs, 4),
    "moons": Sample("Moons", "Two curved groups that k-means cuts across.", _moons, 2),
    "circles": Sample("Circles", "One ring inside another.", _circles, 2),
    "stretched": Sample("Stretched", "Three long, slanted groups.", _stretched, 3),
    "uneven-sizes": Sample("Uneven sizes", "One large group, two small.", _uneven_sizes, 3),
    "uneven-density": Sample("Uneven density", "Two tight groups, one loose.", _uneven_density, 3),
    "uniform": Sample("Uniform", "No groups at all.", _uniform, 3),
    "retail": _loaded("Retail customers", "Income and spend of 30 customers.", _retail, 2, "none"),
    "iris": _loaded("Iris", "150 flowers, 4 measures.", _classic("iris", "species"), 3, "standard"),
    "wine": _loaded("Wine", "178 wines, 13 measures.", _classic("wine", "cultivar"), 3, "standard"),
    "digits": _loaded(
        "Digits", "1,797 written digits, 64 pixels each.", _classic("digits", "digit"), 10, "none"
    ),
    "survey": _loaded("Café survey", "240 made-up customers' answers.", _survey, 3, "standard"),
    "purchases": Sample(
        "Purchases",
        "A year of a made-up shop's orders.",
        partial(_read, "purchases.csv"),
        4,
        generated=False,
        scale="standard",
        later="purchases-next-month.csv",
    ),
    "photo": _loaded("Photograph", "A palace by a lake, pixel by pixel.", _photo, 8, "none"),
}


def later_file(table: Table) -> Path | None:
    """The file of later rows that goes with this table, if it is a sample that has one."""
    for sample in SAMPLES.values():
        if sample.later and sample.title == table.name and table.source is None:
            return _file(sample.later)
    return None
