"""Settings, declared once for the form, the command, the project file and the docs."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing

Settings = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    name: str
    label: str
    help: str
    default: Any
    """None means that the algorithm estimates the value."""
    rare: bool = False
    """Shown behind "More"."""
    overrules: tuple[str, ...] = ()
    """The parameters that do nothing once the user has set this one."""

    def check(self, value: Any) -> Any:
        """`value` as a plain Python value, or a refusal that says what is allowed."""
        if value is None:
            return self.default
        accepted = self._accept(value)
        if accepted is None:
            raise Refusal(f"{self.name} must be {self.allowed}, not {value!r:.60}.")
        return accepted

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The values that it takes, in words."""

    @abstractmethod
    def _accept(self, value: Any) -> Any | None: ...


@dataclass(frozen=True, kw_only=True)
class Integer(Parameter):
    low: int = 1
    high: int = 1_000_000
    slider_high: int | None = None
    """Where a slider ends, if the form should offer one."""

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def _accept(self, value: Any) -> int | None:
        whole = isinstance(value, Integral) and not isinstance(value, bool)
        return int(value) if whole and self.low <= value <= self.high else None


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    low: float = 0.0
    high: float = math.inf

    @property
    def allowed(self) -> str:
        if math.isinf(self.high):
            return f"a number of at least {self.low:g}"
        return f"a number from {self.low:g} to {self.high:g}"

    def _accept(self, value: Any) -> float | None:
        return float(value) if _is_finite(value) and self.low <= value <= self.high else None


@dataclass(frozen=True, kw_only=True)
class Radius(Parameter):
    """A distance in the clustered space."""

    allowed = "a distance above 0"

    def _accept(self, value: Any) -> float | None:
        return float(value) if _is_finite(value) and value > 0 else None


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, str] = field(hash=False)
    """Value -> label."""

    def only(self, *values: str) -> "Choice":
        return replace(self, options={value: self.options[value] for value in values})

    @property
    def allowed(self) -> str:
        return "one of " + listing(list(self.options), most=12)

    def _accept(self, value: Any) -> str | None:
        return str(value) if isinstance(value, str) and value in self.options else None


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    allowed = "true or false"

    def _accept(self, value: Any) -> bool | None:
        return bool(value) if isinstance(value, bool | np.bool_) else None


@dataclass(frozen=True, kw_only=True)
class Positions(Parameter):
    """Spots that the user gives in their own units; an algorithm gets them in its space.

    They are the centers to start from, so they set k.
    """

    instead_of: str = ""
    """The choice of a start, among which the form offers "By hand"."""

    allowed = "a list of positions, each with one number a column"

    def _accept(self, value: Any) -> tuple[tuple[float, ...], ...] | None:
        try:
            spots = np.asarray(value, dtype=float)
        except (TypeError, ValueError, OverflowError):
            return None
        if spots.size and (spots.ndim != 2 or not (np.abs(spots) <= 1e100).all()):
            return None
        return tuple(map(tuple, spots.tolist()))


def complete(parameters: Sequence[Parameter], given: Settings, owner: str) -> dict[str, Any]:
    """A checked value for every parameter, with defaults for those not given."""
    names = [parameter.name for parameter in parameters]
    if unknown := [name for name in given if name not in names]:
        raise Refusal(f"{owner} takes no {listing(unknown)}. It takes {listing(names, most=12)}.")
    return {parameter.name: parameter.check(given.get(parameter.name)) for parameter in parameters}


def without(settings: Settings, *names: str) -> Settings:
    return {name: value for name, value in settings.items() if name not in names}


def flag(name: str) -> str:
    """The command's option that sets a parameter."""
    own = {"k": "-k", "centroids": "--centroid", "k_from": "--from", "k_to": "--to"}
    return own.get(name, "--" + name.replace("_", "-"))


def _is_finite(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return bool(is_number and abs(value) <= sys.float_info.max)


K = Integer(
    name="k",
    label="Clusters (k)",
    help="How many groups to look for.",
    default=3,
    high=1000,
    slider_high=12,
)
SEED = Integer(
    name="seed",
    label="Seed",
    help="Fixes the random choices: the same seed gives the same answer.",
    default=0,
    low=0,
    high=2**31 - 1,
    rare=True,
)
