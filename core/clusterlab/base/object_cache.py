"""A cache that does not keep what it is about alive."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Subject = TypeVar("Subject")
Value = TypeVar("Value")


def cached_per_object(work_out: Callable[[Subject], Value]) -> Callable[[Subject], Value]:
    """Like `cached_property`, from outside the class. A value must not hold on to its subject."""
    known = WeakKeyDictionary[Subject, Value]()

    @wraps(work_out)
    def cached(subject: Subject) -> Value:
        if subject not in known:
            known[subject] = work_out(subject)
        return known[subject]

    return cached
