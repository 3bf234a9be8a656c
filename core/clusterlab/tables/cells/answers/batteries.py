"""The scale of each column of words. Its neighbors show the steps that nobody chose in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.cells.answers.scale_words import Fit, fits

FEWEST_STEPS = 3
"""Two answers are categories, unless a neighbor shows that they are part of a scale."""
_USUAL_STEPS, _MOST_STEPS = 5, 7
NEIGHBORS = 20
_A_BATTERY = 3
"""So many columns in a row do not lack the same step by chance."""
_QUESTION = re.compile(r"(.+?)(?: \[.*\]| - .+|(?<=\d)[_.]\d+|(?<=\d)[a-z])")
"""A battery's part in the names of its items, as survey tools write them."""


@dataclass(frozen=True, eq=False)
class _Item:
    name: str
    fit: Fit

    @cached_property
    def steps(self) -> frozenset[int]:
        return frozenset(self.fit.steps.values())

    @cached_property
    def question(self) -> str:
        return found[1] if (found := _QUESTION.fullmatch(self.name)) else ""


def worded_scales(answers: Mapping[str, Mapping[str, int]]) -> dict[str, Scale]:
    """`answers` has the columns in the table's order, each with the counts of its answers."""
    options = {name: fits(own) for name, own in answers.items()}
    support = Counter(key for own in options.values() for key in {*map(_kind, own)})
    alike = defaultdict(list)
    for name, own in options.items():
        if own:
            best = max(own, key=lambda fit: (len(fit.steps), support[_kind(fit)]))
            alike[_kind(best)].append(_Item(name, best))
    told = (items for items in alike.values() if any(item.fit.is_telling for item in items))
    return {name: scale for items in told for name, scale in _scales(items)}


def _kind(fit: Fit) -> object:
    return fit.wording, fit.subject


def _scales(items: Sequence[_Item]) -> Iterator[tuple[str, Scale]]:
    whole = [_is_whole(items, at) for at in range(len(items))]
    for at, item in enumerate(items):
        near = range(max(at - NEIGHBORS, 0), min(at + NEIGHBORS + 1, len(items)))
        words: dict[int, str] = {}
        for other in sorted(near, key=lambda o: (items[o].question != item.question, abs(o - at))):
            steps = items[other].steps
            if steps >= words.keys() or len(steps | words.keys()) <= _room(item.fit):
                words = {step: own for own, step in items[other].fit.steps.items()} | words
                if whole[other] and steps == words.keys():
                    break
        if len(words) >= FEWEST_STEPS:
            words |= {step: item.fit.answer_at(step) for step in _implied(set(words), item.fit)}
            numbers = {step: float(number) for number, step in enumerate(sorted(words), 1)}
            unchosen = {own: step for step, own in words.items() if step not in item.steps}
            levels = {**item.fit.steps, **unchosen}
            yield item.name, Scale.of({own: numbers[step] for own, step in levels.items()})


def _room(fit: Fit) -> int:
    """How many steps a scale may be pieced together to, from columns that each lack some."""
    return _MOST_STEPS if fit.wording.two_sided else _USUAL_STEPS


def _is_whole(items: Sequence[_Item], at: int) -> bool:
    """Whether a column has every step of its scale, though another battery may have more."""
    item, steps = items[at], items[at].steps
    if len(steps) < _USUAL_STEPS - 1 or _implied(set(steps), item.fit):
        return False
    near = items[max(at - _A_BATTERY + 1, 0) : at + _A_BATTERY]
    if "=" * _A_BATTERY in "".join("=" if other.steps == steps else " " for other in near):
        return True
    asked_with = [other for other in near if other.question == item.question]
    if item.question and len(asked_with) < len(near):
        return all(other.steps <= steps for other in asked_with)
    beside = [items[other] for other in (at - 1, at + 1) if 0 <= other < len(items)]
    return len(steps) in (_USUAL_STEPS, _MOST_STEPS) and not all(o.steps > steps for o in beside)


def _implied(steps: set[int], fit: Fit) -> set[int]:
    """The steps that a scale with these must also have."""
    wording = fit.wording
    if fit.opposite:
        lacking = set(map(wording.mirrored, steps)) - steps
        is_lopsided = len(steps) == _USUAL_STEPS or (
            wording.middle not in steps and len(lacking) > 1
        )
        return set() if is_lopsided or len(steps | lacking) > _MOST_STEPS else lacking
    if len(steps) >= _USUAL_STEPS or not steps <= wording.usual:
        return set()
    return {step for step in wording.usual if not min(steps) <= step <= max(steps)}
