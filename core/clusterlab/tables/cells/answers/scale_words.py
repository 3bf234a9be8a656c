"""Which known scales a column's answers fit, and on which step each one stands."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from clusterlab.tables.cells.answers.spellings import is_no_answer, words_of

STRAYS = 0.05
"""The share of a column's cells that may fit no step, as slips of the pen."""
_IN_THE_MIDDLE = {"neutral", "neither", "weder", "ni"}
_OPPOSITE = "~"
_STEM_LETTERS = 7


@dataclass(frozen=True, eq=False)
class Wording:
    """A scale with every step that it may have. A survey uses a few of them."""

    steps: tuple[tuple[str, ...], ...]
    """The phrases of each, lowest first. One that ends in "~" takes the subject's opposite."""
    middle: int | None
    usual: frozenset[int] = frozenset()
    two_sided: bool = False

    def mirrored(self, step: int) -> int:
        return len(self.steps) - 1 - step


@dataclass(frozen=True, eq=False)
class Fit:
    wording: Wording
    subject: str
    opposite: str
    steps: Mapping[str, int]
    """Answer -> its step."""

    @property
    def is_telling(self) -> bool:
        """Not if a lone word passed for the subject, as in "Small, Large, Corporate"."""
        rests = [own[0][1] for answer in self.steps if (own := _split(answer, self.wording))]
        is_bare = any(self.wording.steps[step][0] == "*" for step in self.steps.values())
        return not is_bare or sum(map(bool, rests)) > 1

    def answer_at(self, step: int) -> str:
        """How a step that nobody chose would be worded."""
        phrase = self.wording.steps[step][0]
        for answer, own in self.steps.items():
            if self.wording.two_sided and step == self.wording.mirrored(own):
                phrase = _split(answer, self.wording)[0][0] + _OPPOSITE * (step < own)
        subject = self.opposite if phrase.endswith(_OPPOSITE) else self.subject
        return f"{phrase.strip('*~')} {subject}".strip().capitalize()


def fits(answers: Mapping[str, int]) -> list[Fit]:
    """`answers` have their counts. A fit leaves out only strays, and those that say "Not sure"."""
    total = sum(answers.values())

    def left_out(fit: Fit) -> int:
        return sum(n for own, n in answers.items() if not (own in fit.steps or is_no_answer(own)))

    found = {fit: left_out(fit) for fit in _all_fits(tuple(sorted(answers)))}
    least = min([STRAYS * total, *found.values()])
    return [fit for fit, cells in found.items() if cells <= least]


@lru_cache(1024)
def _all_fits(answers: tuple[str, ...]) -> list[Fit]:
    found = []
    for wording in _wordings():
        for subject, opposite in _subjects(answers, wording):
            steps = {
                answer: step
                for answer in answers
                if (step := _step(answer, wording, subject, opposite)) is not None
            }
            if 2 * len(steps) > sum(not is_no_answer(answer) for answer in answers):
                found.append(Fit(wording, subject, opposite, steps))
    return found


def _subjects(answers: Sequence[str], wording: Wording) -> list[tuple[str, str]]:
    """What the answers may be about, each with its opposite if that is known."""
    splits = [own for answer in answers if (own := _split(answer, wording))]
    rests = [rest for rest, _ in Counter(own[0][1] for own in splits if own[0][1]).most_common(2)]
    alone = [(subject, "") for subject in rests[:1]]
    if not wording.two_sided:
        return [("", ""), *alone]
    any_rest = {rest for own in splits for _, rest in own}
    known = [pair for pair in _opposites() if any_rest.intersection(pair)]
    prefixed = [
        (rest[: found.start()] + rest[found.end() :], rest)
        for rest in rests
        for prefix in _file()["prefixes"]
        if (found := re.search(rf"\b{prefix}(?=\w{{4}})", rest))
    ]
    return list(dict.fromkeys([*known, *prefixed, *alone]))


def _step(answer: str, wording: Wording, subject: str, opposite: str) -> int | None:
    if _IN_THE_MIDDLE & set(words_of(answer)) and not is_no_answer(answer):
        return wording.middle
    places = _places(wording)
    for phrase, rest in _split(answer, wording):
        if opposite and rest == opposite and phrase + _OPPOSITE in places:
            return places[phrase + _OPPOSITE]
        if _gist(rest) in (_gist(subject), ()):
            return places[phrase]
    return None


@lru_cache(16_384)
def _split(answer: str, wording: Wording) -> list[tuple[str, str]]:
    """Each phrase that is in the answer, the longest first, and the words that are left."""
    words, found = words_of(answer), []
    if _IN_THE_MIDDLE & set(words) or not words:
        return []
    held = set(words)
    for phrase, own in _phrases(wording):
        if held.issuperset(own) and Counter(own) <= Counter(words):
            rest = list(words)
            for word in own:
                rest.remove(word)
            found.append((phrase, " ".join(rest)))
    return found


@lru_cache(16_384)
def _gist(subject: str) -> tuple[str, ...]:
    """The same for "important" and "of importance"."""
    words = (word for word in subject.split() if word not in _file()["fillers"])
    return tuple(word.removesuffix("s")[:_STEM_LETTERS] for word in words)


@cache
def _places(wording: Wording) -> dict[str, int]:
    return {phrase: step for step, own in enumerate(wording.steps) for phrase in own}


@cache
def _phrases(wording: Wording) -> list[tuple[str, tuple[str, ...]]]:
    phrases = [(own, words_of(own)) for own in _places(wording) if not own.endswith(_OPPOSITE)]
    return sorted(phrases, key=lambda pair: -len(pair[1]))


@cache
def _opposites() -> list[tuple[str, str]]:
    pairs = (pair.split("|") for pair in _file()["opposites"])
    return [(" ".join(words_of(one)), " ".join(words_of(other))) for one, other in pairs]


@cache
def _wordings() -> list[Wording]:
    """In the order that settles a tie."""
    degrees = [degree.partition(">") for degree in _file()["degrees"]]
    above = [_listed(own) for own, _, _ in degrees]
    below = [(*(p + _OPPOSITE for p in _listed(own)), *_listed(no)) for own, _, no in degrees]
    two_sided = Wording((*below[::-1], _listed("="), *above), len(below), two_sided=True)
    amount, *others = (
        Wording(
            tuple(map(_listed, steps)),
            next((at for at, step in enumerate(steps) if step.startswith("=")), None),
            frozenset(at for at, step in enumerate(steps) if step.startswith("!")),
        )
        for steps in _file()["steps"].values()
    )
    return [*others, amount, two_sided]


def _listed(step: str) -> tuple[str, ...]:
    phrases = step.lstrip("!").replace("=", _file()["middle"]).split("|")
    return tuple(filter(None, map(str.strip, phrases)))


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(
        (resources.files("clusterlab_resources") / "scales.toml").read_text("utf-8")
    )
