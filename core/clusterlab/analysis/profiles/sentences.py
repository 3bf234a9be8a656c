"""A sentence and a short name for each cluster, from its traits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from clusterlab.analysis.profiles.traits import Trait

SHORT_NAME = 38
"""In letters. A name has several traits only if they fit."""
_WAYS_TO_NAME = ((0, 1), (0,), (0, 2), (0, 1, 2), (1, 2), (1,), (2,))
"""Which of the traits, the best way first."""
_LONGEST_PART, _ACRONYM = 40, 5
_UNITS = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")


def sentence(traits: Sequence[Trait]) -> str:
    return _capitalized("; ".join(trait.clause for trait in traits))


def suggested_names(traits: Sequence[Sequence[Trait]]) -> list[str]:
    """Clusters that would share a name each go on to their next best."""
    options = list(map(_names, traits))
    names = [own[0] for own in options]
    for turn in range(1, len(_WAYS_TO_NAME) + 1):
        uses = Counter(names)
        pairs = zip(names, options, strict=True)
        names = [
            name if uses[name] == 1 else own[min(turn, len(own)) % len(own)] for name, own in pairs
        ]
    return distinct(names, {})


def distinct(names: Sequence[str], given: Mapping[int, str]) -> list[str]:
    """With the `given` ones in their places. A name that is taken gets its cluster's number."""
    taken, titles = {name.casefold() for name in given.values()}, []
    for cluster, name in enumerate(names):
        title = given.get(cluster) or name
        while not given.get(cluster) and title.casefold() in taken:
            title += f" ({cluster})"
        taken.add(title.casefold())
        titles.append(title)
    return titles


def _names(traits: Sequence[Trait]) -> list[str]:
    ways = ([traits[at] for at in way] for way in _WAYS_TO_NAME if way[-1] < len(traits))
    names = {_name(own): len(own) == 1 for own in ([[t] for t in traits if t.is_a_name] + [*ways])}
    return [name for name, is_single in names.items() if is_single or len(name) <= SHORT_NAME]


def _name(traits: Sequence[Trait]) -> str:
    """'High Income and Spend, younger'"""
    name, last = "", ""
    for trait in traits:
        subject = " ".join(trait.subject.replace("_", " ").split())
        subject = _UNITS.sub("", subject) if trait.degree else subject
        subject = subject.lower() if subject.isupper() and len(subject) > _ACRONYM else subject
        if len(subject) > _LONGEST_PART:
            subject = subject[: _LONGEST_PART - 1].rsplit(" ", 1)[0] + "…"
        if trait.degree == last and last in ("high", "low"):
            name += f" and {subject}"
        else:
            name += f", {trait.degree} {subject}".rstrip() if trait.degree else f", {subject}"
        last = trait.degree
    return _capitalized(name.removeprefix(", "))


def _capitalized(text: str) -> str:
    """Unless it begins with a name that has a case of its own: pH, x, total_fer."""
    first = text.partition(" ")[0].rstrip(",:")
    return text[0].upper() + text[1:] if first[1:].islower() and "_" not in first else text
