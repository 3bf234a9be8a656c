"""Typed values out of a TOML table, with refusals that name the key."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing

T = TypeVar("T")

_LARGEST = 1e300


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put `place` before any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from refusal
    except OverflowError as error:
        raise Refusal(f"{place}: a number is too large.") from error


@dataclass(frozen=True)
class Span:
    """Both ends count."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float | None) -> bool:
        return value is not None and self.low <= value <= self.high

    def __str__(self) -> str:
        low, high = f"{self.low:,.10g}", f"{self.high:,.10g}"
        if math.isinf(self.low):
            return f"at most {high}"
        if math.isinf(self.high):
            return f"at least {low}"
        return low if low == high else f"from {low} to {high}"


class Fields(dict[str, Any]):
    """Each typed getter gives an empty value for a key that is absent."""

    def __init__(self, values: Mapping[str, Any], keys: Collection[str], prefix: str = "") -> None:
        super().__init__(values)
        self._prefix = prefix
        for key in values:
            if key not in keys:
                near = get_close_matches(key, list(keys), 1)
                advice = f"Did you mean {near[0]}?" if near else f"Use {listing([*keys], 20)}."
                raise Refusal(f"there is no key {prefix + key!r:.60}. {advice}")

    def refusal(self, key: str, complaint: str) -> Refusal:
        return Refusal(f"{self._prefix}{key} {complaint}")

    def part(self, key: str, keys: Collection[str]) -> Fields:
        return Fields(self.mapping(key), keys, f"{self._prefix}{key}.")

    def mapping(self, key: str) -> dict[str, Any]:
        return self._typed(key, dict, "a table, such as { name = value }") or {}

    def text(self, key: str, *, required: bool = False) -> str:
        text = (self._typed(key, str, "text in quotes") or "").strip("\n ")
        if required and not text.strip():
            raise self.refusal(key, "is missing.")
        return text

    def line(self, key: str, *, required: bool = False) -> str:
        return " ".join(self.text(key, required=required).split())

    def markdown(self, key: str, *, required: bool = False) -> str:
        """A picture is Markdown's only way to load something, since HTML is shown as text."""
        text = self.text(key, required=required)
        if "![" in text:
            raise self.refusal(key, 'has a picture, and a lesson loads none. Take out the "![".')
        return text

    def choice(self, key: str, options: Collection[str]) -> str:
        if key in self and self.text(key) not in options:
            raise self._must_be(key, f"one of {listing([*options], 20)}")
        return self.text(key)

    def switch(self, key: str) -> bool:
        return bool(self._typed(key, bool, "true or false"))

    def whole(self, key: str) -> int | None:
        value = self._typed(key, int, "a whole number")
        if value is not None and not 0 <= value <= _LARGEST:
            raise self._must_be(key, "a whole number, 0 or more")
        return value

    def number(self, key: str, least: float = -_LARGEST) -> float | None:
        if key not in self:
            return None
        if not _is_number(value := self[key]):
            raise self._must_be(key, "a number")
        if value < least:
            raise self._must_be(key, f"at least {least:g}")
        return float(value)

    def span(self, key: str) -> Span | None:
        """A number, or { min = …, max = … } with one end or both."""
        if not isinstance(self.get(key), dict):
            exact = self.number(key)
            return None if exact is None else Span(exact, exact)
        ends = self.part(key, ("min", "max"))
        low, high = ends.number("min"), ends.number("max")
        span = Span(-math.inf if low is None else low, math.inf if high is None else high)
        if not ends or span.low > span.high:
            raise self._must_be(key, "a range with a min, a max or both, the min the smaller")
        return span

    def list_of(self, key: str, kind: type[T], wanted: str) -> tuple[T, ...]:
        """A list that is not empty."""
        values = self._typed(key, list, wanted)
        if values is None:
            return ()
        fits = _is_number if kind is float else lambda value: type(value) is kind
        if not values or not all(map(fits, values)):
            raise self._must_be(key, wanted)
        return tuple(values)

    def _typed(self, key: str, kind: type[T], wanted: str) -> T | None:
        value: T | None = self.get(key)
        if value is not None and type(value) is not kind:
            raise self._must_be(key, wanted)
        return value

    def _must_be(self, key: str, wanted: str) -> Refusal:
        return self.refusal(key, f"must be {wanted}, not {self[key]!r:.60}.")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= _LARGEST
