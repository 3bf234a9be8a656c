"""What goes wrong in ways that a user can act on."""

from collections.abc import Mapping
from typing import Any


class Refusal(ValueError):
    """The request cannot be met. The message gives the cause and what to do, in plain words."""

    def __init__(self, message: str, mend: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.mend = mend or {}
        """Settings, or another "algorithm", with which it would work."""

    def __reduce__(self) -> tuple[Any, ...]:
        """To come back from another process, whatever a subclass's `__init__` takes."""
        return ValueError.__new__, (type(self), *self.args), vars(self)


class Stopped(Exception):
    """The user stopped the work."""


def why_unread(error: OSError) -> str:
    """The end of a refusal. To Windows, a file that Excel holds is one without permission."""
    advice = " If another program has it open, close it there."
    return f"{error.strerror or error}.{advice if isinstance(error, PermissionError) else ''}"
