"""Where a save or an export goes, and the ways on if it cannot be written there."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import CannotWrite
from clusterlab_gui.state.notices import Offer


@dataclass(frozen=True)
class Destination:
    path: Path
    try_again: Callable[[], object]
    ask_for_another: Callable[[], object]

    def offers(self, refusal: Refusal) -> tuple[Offer, ...]:
        if not isinstance(refusal, CannotWrite):
            return ()
        return (
            Offer("Use another name…", self.ask_for_another, "Choose another name or folder."),
            Offer("Try again", self.try_again, "Write to the same file."),
        )
