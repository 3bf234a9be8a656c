"""Whose upload a file is, by the name that a course website gave it in its download."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

_MOODLE = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_file")
"""A folder's name, or the start of a file's."""
_CANVAS = re.compile(r"(?:^|/)([^\W_A-Z]+)_(?:LATE_)?(\d+)_(\d+)_[^/]+$")
"""The surname and given name run together, the user's number, and the upload's."""


class Website(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"


@dataclass(frozen=True)
class Account:
    website: Website
    name: str
    number: str


def accounts_of(files: Sequence[str]) -> list[Account | None]:
    """For the paths within one folder."""
    found = [_MOODLE.search(file) for file in files]
    if any(found):
        return [own and Account(Website.MOODLE, own[1], own[2]) for own in found]
    found = [_CANVAS.search(file) for file in files]
    # A student's own file name can look much the same, but classmates share its numbers.
    matches = [own for own in found if own]
    users, uploads = ({own[part] for own in matches} for part in (2, 3))
    is_canvas = 2 * len(users) > len(files) and len(uploads) == len(matches)
    if is_canvas and len(users) == len({own.group(1, 2) for own in matches}):
        return [own and Account(Website.CANVAS, own[1], own[2]) for own in found]
    return [None] * len(files)
