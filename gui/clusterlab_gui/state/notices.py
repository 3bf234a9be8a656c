"""Messages for the bar over the canvas."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto


class Tone(Enum):
    NEWS = auto()
    CAUTION = auto()
    PROBLEM = auto()


@dataclass(frozen=True)
class Offer:
    """A button beside a message."""

    label: str
    act: Callable[[], object] = field(compare=False)
    tip: str = ""


@dataclass(frozen=True)
class Notice:
    message: str
    tone: Tone = Tone.NEWS
    offers: tuple[Offer, ...] = ()
    lasting: bool = False
    """Stays through edits, until it is answered or closed."""
    minor: bool = False
    """Waits behind the cautions, through edits too, until it has had its turn."""
