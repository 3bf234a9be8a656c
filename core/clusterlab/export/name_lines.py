"""A cluster's name on a few short lines."""

import textwrap
from unicodedata import east_asian_width


def letters_in(text: str) -> int:
    """One of Chinese or Japanese is as wide as two."""
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text)


def name_lines(name: str, cluster: int, letters: int, most: int) -> list[str]:
    """A name that has to be cut gets its cluster's number, so that no two read the same."""
    name = "".join(filter(str.isprintable, " ".join(name.split()))) or "?"
    width = max(letters * len(name) // letters_in(name), 4)
    if len(lines := textwrap.wrap(name, width) or [name]) <= most:
        return lines
    lines = textwrap.wrap(f"{cluster}: {name}" if cluster >= 0 else name, width)
    return [*lines[: most - 1], " ".join(lines[most - 1 :])[: width - 1].rstrip() + "…"]
