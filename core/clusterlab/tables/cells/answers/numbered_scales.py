"""Scales whose answers carry their numbers: "1 - Not at all" beside a bare 3."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.cells.answers.batteries import FEWEST_STEPS
from clusterlab.tables.cells.answers.scale_words import fits
from clusterlab.tables.cells.answers.spellings import is_no_answer, plain

_NUMBER = r"(?P<number>[-+]?\d\d?)"
_FORMS = [
    re.compile(form, re.DOTALL)
    for form in (
        rf"{_NUMBER}(?:\.0)?(?P<label>)",
        rf"[(\[]?{_NUMBER}[-–—=:.)\]\s(]+(?P<label>[^\W\d]\D*?)\)?",
        rf"(?P<label>[^\W\d]\D*?)[-–—=:\s]*?[\s=(\[]{_NUMBER}[)\]]?",
    )
]
_STARS = re.compile("stars?|sterne?|étoiles?|estrellas?", re.IGNORECASE)
_WIDEST = 10
"""From 0 to 10."""


def numbered(answer: str) -> tuple[int | None, str]:
    """Its number, if it has one, and its words."""
    for form in _FORMS:
        if found := form.fullmatch(answer.replace("−", "-")):
            return int(found["number"]), found["label"]
    return None, answer


def numbered_scales(answers: Mapping[str, Collection[str]]) -> dict[str, Scale]:
    """By column. One with only its ends takes the scale from a column that has more."""
    uses = Counter(map(frozenset, answers.values()))
    found = {name: _numbers(own, uses[frozenset(own)] > 1) for name, own in answers.items()}
    known = {answer: own for numbers in found.values() for answer, own in numbers.items()}
    for name, own in answers.items():
        given = [answer for answer in own if not is_no_answer(numbered(answer)[1])]
        if not found[name] and given and all(answer in known for answer in given):
            found[name] = {a: known[a] for a in given} if any(numbered(a)[1] for a in given) else {}
    return {name: _with_bare_numbers(numbers) for name, numbers in found.items() if numbers}


def _with_bare_numbers(numbers: Mapping[str, int]) -> Scale:
    steps = range(min(1, *numbers.values()), max(numbers.values()) + 1)
    return Scale.of({**numbers, **{str(step): step for step in steps}})


def _numbers(answers: Collection[str], is_repeated: bool) -> dict[str, int]:
    """Empty unless they are a scale. `is_repeated` says that another column has the same."""
    parts = {a: own for a in answers if not is_no_answer((own := numbered(a))[1])}
    numbers = {answer: number for answer, (number, _) in parts.items() if number is not None}
    if not numbers or max(numbers.values()) - min(numbers.values()) > _WIDEST:
        return {}
    if words := [answer for answer in parts if answer not in numbers]:
        return _with_ends(numbers, words)
    if len(numbers) >= FEWEST_STEPS and all(_STARS.fullmatch(own) for _, own in parts.values()):
        return numbers
    steps = {(number, plain(label)) for number, label in parts.values()}
    labels = [label for _, label in steps if label]
    is_one_to_one = len(steps) == len({*numbers.values()}) and len(labels) == len({*labels})
    if not is_one_to_one or min(numbers.values()) > _WIDEST / 2 or len(steps) < FEWEST_STEPS:
        return {}
    if len(labels) == len(steps):  # as are the codes of "1 - Single" and "2 - Married"
        is_a_battery = is_repeated and len(steps) > FEWEST_STEPS
        return numbers if is_a_battery or fits(dict.fromkeys(labels, 1)) else {}
    return numbers if labels or len(parts) < len(answers) else {}


def _with_ends(numbers: dict[str, int], words: list[str]) -> dict[str, int]:
    """For "Not at all", 2, 3, 4 and "Very much"."""
    low, high = min(numbers.values()), max(numbers.values())
    if len(words) != 2 or low not in (1, 2) or not (found := fits(dict.fromkeys(words, 1))):
        return {}
    first, last = sorted(words, key=found[0].steps.__getitem__)
    return numbers | {first: low - 1, last: high + 1}
