"""A sentence and a short name for each cluster, from its traits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from clusterlab.analysis.profiles.words.trait_wording import TIMES, Trait

SHORT_NAME, LONG_NAME = 38, 64
"""In letters. A name is longer than the first only if no shorter one tells its cluster apart."""
_WAYS_TO_NAME = ((0, 1), (0,), (0, 2), (0, 1, 2), (1, 2), (1,), (2,))
"""Which of the traits, the best way first."""
_ACRONYM = 5
_UNITS = re.compile(r"(?<=\S) ?[(\[][^()\[\]]*[)\]]$")


def sentence(traits: Sequence[Trait]) -> str:
    """What a figure is compared with is spelled out only once."""
    clauses, has_against, has_times = [], False, False
    for trait in traits:
        clause = trait.clause.replace(f" {TIMES}, at", " times, at") if has_times else trait.clause
        if overall := trait.overall:
            clause += f" ({overall} overall)" if has_against else f", against {overall} overall"
        has_against, has_times = has_against or bool(overall), TIMES in trait.clause
        clauses.append(clause)
    return _capitalized("; ".join(clauses))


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
    """The best first: one that fits the fewest other clusters, says the main thing, is short."""
    ways = ([traits[at] for at in way] for way in _WAYS_TO_NAME if way[-1] < len(traits))
    names = {_name(own): _fitting(own) for own in [[t] for t in traits if t.is_a_name] + [*ways]}
    minor = {_name([trait]) for trait in traits[1:] if not trait.is_a_name}

    def rank(name: str) -> tuple[int, ...]:
        return max(len(name), LONG_NAME), names[name], name in minor, len(name) > SHORT_NAME

    return sorted(names, key=rank)


def _fitting(traits: Sequence[Trait]) -> int:
    """How many clusters have all of these; where that is not known, only their own."""
    known = [trait.fits for trait in traits if trait.fits is not None]
    return int(np.all(known, axis=0).sum()) if len(known) == len(traits) else 1


def _name(traits: Sequence[Trait]) -> str:
    """'High Income and Spend, younger'"""
    name, last = "", ""
    for trait in traits:
        subject = " ".join(trait.subject.replace("_", " ").split())
        subject = _UNITS.sub("", subject) if trait.degree else subject
        subject = subject.lower() if subject.isupper() and len(subject) > _ACRONYM else subject
        if trait.degree == last and last in ("high", "low", "heavy on", "light on"):
            name += f" and {subject}"
        else:
            name += f", {trait.degree} {subject}".rstrip() if trait.degree else f", {subject}"
        last = trait.degree
    return _capitalized(name.removeprefix(", "))


def _capitalized(text: str) -> str:
    """Unless it begins with a name that has a case of its own: pH, x, total_fer."""
    first = text.partition(" ")[0].rstrip(",:")
    return text[0].upper() + text[1:] if first[1:].islower() and "_" not in first else text
