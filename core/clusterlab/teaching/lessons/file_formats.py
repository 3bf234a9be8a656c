"""The formats of a lesson file. They differ only in where they count a run's frames from."""

from clusterlab.base.errors import Refusal
from clusterlab.results.result import Result

FIRST_FORMAT, NEWEST_FORMAT = 1, 2


def checked_format(stated: object) -> int:
    """Asked before any other key, since a newer format may have keys that are unknown here."""
    if type(stated) is not int or stated < FIRST_FORMAT:
        raise Refusal(f"format must be {FIRST_FORMAT} or {NEWEST_FORMAT}, not {stated!r:.60}.")
    if stated > NEWEST_FORMAT:
        raise Refusal(
            f"it was written for a newer ClusterLab (format {stated!s:.20}; this one reads up to "
            f"{NEWEST_FORMAT}). Update ClusterLab to open it."
        )
    return stated


def frame_zero(result: Result, file_format: int) -> int:
    """The place on the timeline that a lesson calls frame 0.

    Format 1 is older than the frames that lead up to a run's start or to its result.
    """
    if file_format > FIRST_FORMAT:
        return 0
    steps = enumerate(frame.step for frame in result.frames)
    return next((place for place, step in steps if step in ("start", "result")), 0)
