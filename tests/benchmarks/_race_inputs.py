"""The generated tables of the races, and the settings that both sides use on them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

GROUPS = 8
MANY_CENTERS, ITERATIONS = 32, 20
MIN_SAMPLES, MIN_CLUSTER_SIZE = 10, 25
COMPONENTS = 10


@dataclass(frozen=True)
class Job:
    work: Callable[[], Any]
    """All that is timed."""
    answer: Callable[[Any], Any] = lambda returned: returned
    """From what `work` returned to an array for the check."""

    @classmethod
    def writing(cls, path: Path, write: Callable[[Path], object]) -> Self:
        """The answer names a file, which the check reads."""
        return cls(lambda: write(path), lambda _: str(path))


def clouds(random: np.random.Generator, groups: np.ndarray, columns: int) -> pl.DataFrame:
    """Tilted groups of unlike spread. Past 32 columns, the others mix those and add noise."""
    hidden = np.empty((len(groups), width := min(columns, 32)))
    for group in range(GROUPS):
        members = groups == group
        tilt = np.linalg.qr(random.normal(size=(width, width)))[0]
        cloud = random.normal(0, random.uniform(0.5, 1.5, width), (members.sum(), width))
        hidden[members] = cloud @ tilt + random.normal(0, 12 / width**0.6, width)
    if columns > width:
        mixed = hidden @ random.normal(0, width**-0.5, (width, columns))
        hidden = random.normal(mixed, 0.7)
    return pl.DataFrame(hidden.round(4), [f"x{place}" for place in range(columns)], orient="row")


def survey(random: np.random.Generator, groups: np.ndarray, columns: int) -> pl.DataFrame:
    """Flags in the first half, then ratings from 0 to 4."""
    tops = np.where(np.arange(columns) < columns // 2, 1, 4)
    answers = random.binomial(tops, random.uniform(0.1, 0.9, (GROUPS, columns))[groups])
    return pl.DataFrame(answers, [f"q{place}" for place in range(columns)], orient="row")


def customers(random: np.random.Generator, groups: np.ndarray, columns: int) -> pl.DataFrame:
    """An ID and a date, then by turns a measurement, one with gaps, a count and a category."""
    rows, towns = len(groups), pl.Series(["Lyon", "Porto", "Graz", "Turku", "Ghent"])
    table = {
        "Customer": "C-" + pl.Series(random.permutation(rows) + 10**7).cast(pl.String),
        "Joined": pl.Series(random.integers(17_000, 20_000, rows)).cast(pl.Date),
    }
    for place, values in enumerate(clouds(random, groups, columns - 2)):
        match place % 4:
            case 0:
                table[f"Spend {place}"] = (500 + 30 * values).round(2)
            case 1:
                table[f"Score {place}"] = values.set(pl.Series(random.random(rows) < 0.03), None)
            case 2:
                table[f"Visits {place}"] = (100 + 4 * values).cast(pl.Int64)
            case 3:
                table[f"Town {place}"] = towns.gather(values.floor().cast(pl.Int64) % len(towns))
    return pl.DataFrame(table)


def purchases(random: np.random.Generator, groups: np.ndarray, columns: int) -> pl.DataFrame:
    """As `customers`, with ten lines for each on average."""
    who = pl.Series(random.integers(len(groups) // 10, size=len(groups)) + 10**7).cast(pl.String)
    return customers(random, groups, columns).with_columns(Customer="C-" + who)


GENERATORS = {own.__name__: own for own in (clouds, survey, customers, purchases)}


@dataclass(frozen=True)
class Case:
    """One input. Its files are made when first asked for, in the current folder."""

    generator: str
    rows: int
    columns: int

    def path(self, ending: str) -> Path:
        return Path(f"{self.generator}_{self.rows}_{self.columns}{ending}")

    def file(self, suffix: str) -> Path:
        path = self.path(suffix)
        if not path.exists():
            if suffix == ".parquet":
                random = np.random.default_rng(1)
                GENERATORS[self.generator](random, self.groups, self.columns).write_parquet(path)
            elif suffix == ".csv":
                self.table.write_csv(path)
            else:
                self.table.write_excel(path)
        return path

    @cached_property
    def groups(self) -> np.ndarray:
        """The largest is four times the smallest."""
        sizes = np.geomspace(1, 4, GROUPS)
        return np.random.default_rng(0).choice(GROUPS, self.rows, p=sizes / sizes.sum())

    @cached_property
    def table(self) -> pl.DataFrame:
        return pl.read_parquet(self.file(".parquet"))

    @cached_property
    def points(self) -> np.ndarray:
        return np.array(self.table.to_numpy(), float, order="C")

    @property
    def components(self) -> int:
        return min(COMPONENTS, self.columns // 2)

    @property
    def known_rows(self) -> int:
        """How many of the first rows a model is fitted to, before it labels them all."""
        return min(self.rows // 2, 2000)

    @cached_property
    def eps(self) -> float:
        """Four rows in five are core points."""
        return self._reach(MIN_SAMPLES, 0.8)

    @cached_property
    def bandwidth(self) -> float:
        return self._reach(self.rows // 20, 0.7)

    @property
    def bin_seeding(self) -> bool:
        """In many columns one bin holds every row."""
        return self.columns <= 10

    def _reach(self, neighbors: int, share: float) -> float:
        """The distance within which this share of the rows has so many neighbors."""
        points, lengths = self.points, (self.points**2).sum(axis=1)
        squares = (lengths - 2 * (points @ row) + row @ row for row in points[:100])
        reaches = [np.partition(own, neighbors)[neighbors] ** 0.5 for own in squares]
        return float(f"{np.quantile(reaches, share):.4g}")
