"""Columns with several answers in a cell: "Email;Phone"."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from clusterlab.tables.answer_forms import Choices

SEPARATORS = ";|,"
_MOST_OPTIONS = 50
_RARE, _COVERED = 0.01, 0.8
"""What is written under "Other" is rare, and the options make up most of the answers."""


def choices_among(cells: Mapping[str, int]) -> Choices | None:
    """`cells` are the distinct ones, with their counts."""
    for separator in SEPARATORS:
        if any(separator in cell for cell in cells) and (found := _choices(cells, separator)):
            return found
    return None


def _choices(cells: Mapping[str, int], separator: str) -> Choices | None:
    outside_brackets = re.compile(rf"[{separator}](?![^()]*\))")
    spellings: dict[str, str] = {}
    mentions, leading, pairs = Counter[str](), set(), Counter[tuple[str, str]]()
    for cell, count in cells.items():
        items = list(
            filter(None, map(str.strip, outside_brackets.split(cell.replace("\u00a0", " "))))
        )
        keys = [item.lower() for item in items]
        if len(keys) > 2 * _MOST_OPTIONS:
            return None
        leading.update(keys[:-1] or keys)
        for key, item in zip(keys, items, strict=True):
            spellings.setdefault(key, item)
            mentions[key] += count
        for pair in pairwise(keys):
            pairs[pair] += count
    least = max(2, _RARE * sum(cells.values()))
    common = [key for key, count in mentions.most_common(_MOST_OPTIONS) if count >= least]
    if sum(mentions[key] for key in common) < _COVERED * mentions.total():
        return None
    # "Yes, often" is one option, since neither part comes without the other.
    tails = {a: b for (a, b), count in pairs.items() if count == mentions[a] == mentions[b]}
    heads = [key for key in common if key not in tails.values()]
    # In "Paris, France" each part has its own place, while an option may come first or later.
    in_any_place = leading.intersection(heads, (later for _, later in pairs))
    if not in_any_place or 2 * len(in_any_place) < len(heads):
        return None
    if any(key.isdigit() and len(key) > 2 for key in heads):  # the thousands of a number
        return None

    def spelled(key: str) -> str:
        return spellings[key] + (f"{separator} {spelled(tails[key])}" if key in tails else "")

    return Choices(separator, tuple(map(spelled, sorted(heads))))
