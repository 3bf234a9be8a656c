"""Frequent sets -> rules: all that pass the thresholds, or the few that say something new."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clusterlab.analysis.baskets.baskets import Baskets
from clusterlab.analysis.baskets.itemsets import Search
from clusterlab.analysis.baskets.rule_settings import (
    LOWER_SUPPORT,
    USUAL_ITEMS,
    USUAL_SUPPORT,
    RuleSettings,
)
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, number
from clusterlab.base.work import checkpoint

_BUDGET, _BUDGET_UNASKED = 3e9, 5e8
"""For one size of sets: a few seconds, or less for longer rules that nobody asked for."""
_MOST_RULES = 200_000
_GAIN = 1.1
"""A rule's confidence must be this many times that of every simpler rule."""
_RISK = 0.05
"""Of listing any rule that is only chance."""
_FEW_BASKETS = 50
"""With fewer, hardly any rule could pass a test, and the file is likely an exercise."""


class Rule(NamedTuple):
    given: tuple[str, ...]
    then: str
    support: float
    confidence: float
    lift: float
    baskets: int
    """That hold all of its items."""


@dataclass(frozen=True)
class Found:
    rules: list[Rule]
    """The highest lift first."""
    settings: RuleSettings
    """As used, with the least support and the most items."""
    notes: list[str]


class _Scores(NamedTuple):
    """Each is (rules,). A rule is a set of some size, and its item that comes after "then"."""

    size: Ints
    itemset: Ints
    then: Ints
    confidence: Floats
    lift: Floats
    evidence: Floats


def search_rules(baskets: Baskets, settings: RuleSettings) -> Found:
    if settings.min_support is not None:
        return _search(baskets, settings, settings.min_support, _BUDGET)
    found = _search(baskets, settings, USUAL_SUPPORT, _BUDGET)
    if found.rules or LOWER_SUPPORT * baskets.total < 2:
        return found
    try:
        return _search(baskets, settings, LOWER_SUPPORT, _BUDGET_UNASKED)
    except Refusal:
        return found


def _search(baskets: Baskets, settings: RuleSettings, support: float, budget: float) -> Found:
    least = max(math.ceil(round(support * baskets.total, 6)), 1)
    if settings.min_support is None:
        least = max(least, 2)  # one basket makes no rule
    search, notes = Search(baskets, least), []
    longest = settings.max_items or USUAL_ITEMS
    for size in range(2, longest + 1):
        is_asked = size == 2 or settings.max_items is not None
        if search.grow(budget if is_asked else _BUDGET_UNASKED):
            continue
        if is_asked:
            shorter = f", or allow at most {size - 1} items in a rule" * (size > 2)
            raise Refusal(
                f"With a support of {_share(support)} there are too many sets of {size} items to "
                f"count. Raise the least support{shorter}."
            )
        longest = size - 1
        notes.append(f"Rules of more than {longest} items would take long, and were not sought.")
        break

    is_tested = baskets.total >= _FEW_BASKETS
    scores = _Scores(*map(np.concatenate, zip(*_scored(search, settings, is_tested), strict=True)))
    passed = len(scores.size)
    kept = np.arange(passed) if settings.all else _most_telling(scores)[: settings.top]
    if len(kept) > _MOST_RULES:
        raise Refusal(
            f"That gives more than {_MOST_RULES:,} rules. Raise the least support or confidence."
        )
    limits = f"support {_share(support)} and confidence {_share(settings.min_confidence)} or more"
    notes.insert(0, _outcome(len(kept), passed, limits, settings.all))
    if passed and not is_tested:
        notes.append("With so few baskets, any of them may be chance.")
    used = replace(settings, min_support=support, max_items=longest)
    return Found(_rules(search, _Scores._make(np.take(own, kept) for own in scores)), used, notes)


def _scored(search: Search, settings: RuleSettings, is_tested: bool) -> Iterator[_Scores]:
    """The rules that pass, for each size and each place of the item after "then"."""
    levels, passed = search.levels, 0
    total, singles = levels[0].counts[0], levels[1].counts
    best = singles[:, None] / total
    """(sets, size) the highest confidence of each rule and the simpler ones in it."""
    for size, sets in enumerate(levels[2:], 2):
        smaller, smallest = levels[size - 1], levels[size - 2]
        confidences = sets.counts[:, None] / smaller.counts[sets.without]
        simpler = np.zeros_like(confidences)
        # Bonferroni, over all the rules of this size. Each size takes half the risk that is left.
        bar = math.log(max(math.comb(len(singles), size), 1) * 2 ** (size - 1) / _RISK)
        for place in range(size):
            checkpoint()
            # For each item after "if": the set without it, and the place of "then" in that set.
            rests = [
                (sets.without[:, other], place - (other < place))
                for other in range(size)
                if other != place
            ]
            simpler[:, place] = np.max([best[rest] for rest in rests], axis=0)
            confidence, evidence = confidences[:, place], np.zeros(len(sets))
            passes = confidence >= settings.min_confidence
            if not settings.all:
                passes &= confidence >= _GAIN * simpler[:, place]
                both, given = sets.counts[passes], smaller.counts[sets.without[passes, place]]
                wider = (
                    (
                        smaller.counts[rest[passes]],
                        smallest.counts[smaller.without[rest[passes], at]],
                    )
                    for rest, at in rests
                )
                evidence[passes] = np.min([_evidence(both, given, *own) for own in wider], axis=0)
                passes &= evidence >= bar * is_tested
            chosen = np.flatnonzero(passes)
            then, own = sets.items[chosen, place], confidence[chosen]
            sizes = np.full_like(chosen, size)
            lift = own * total / singles[then]
            yield _Scores(sizes, chosen, then, own, lift, evidence[chosen])
            if settings.all and (passed := passed + len(chosen)) > _MOST_RULES:
                return
        best = np.maximum(simpler, confidences)


def _evidence(both: Ints, given: Ints, then: Ints, total: Ints) -> Floats:
    """Half the G statistic of a 2 x 2 table with these margins: its p is under exp(-evidence)."""

    def sums(*counts: Ints) -> Floats:
        return np.asarray(sum(own * np.log(own.clip(min=1)) for own in counts))

    cells = sums(both, given - both, then - both, total - given - then + both)
    margins = sums(given, total - given, then, total - then)
    return np.asarray(cells - margins + sums(total)).round(6)  # a tie is one on every system


def _most_telling(scores: _Scores) -> Ints:
    """By evidence. An item's second rule counts a quarter, so that none fills the list."""
    by_item = np.lexsort((-scores.evidence, scores.then))
    then = scores.then[by_item]
    rank = np.arange(1, len(then) + 1) - then.searchsorted(then)
    return by_item[np.argsort(-scores.evidence[by_item] / rank**2, kind="stable")]


def _rules(search: Search, scores: _Scores) -> list[Rule]:
    """The highest lift first."""
    total, names = search.levels[0].counts[0], np.array(search.names, object)
    given, both = np.empty(len(scores.size), object), np.empty_like(scores.size)
    for size, sets in enumerate(search.levels[2:], 2):
        checkpoint()
        own = np.flatnonzero(scores.size == size)
        items, both[own] = sets.items[scores.itemset[own]], sets.counts[scores.itemset[own]]
        others = items[items != scores.then[own, None]].reshape(-1, size - 1)
        given[own] = np.fromiter(zip(*names[others.T].tolist(), strict=True), object, len(own))
    order = np.lexsort((scores.itemset, scores.size, -scores.confidence, -scores.lift.round(12)))
    columns = given, names[scores.then], both / total, scores.confidence, scores.lift, both
    return list(map(Rule._make, zip(*(own[order].tolist() for own in columns), strict=True)))


def _outcome(kept: int, passed: int, limits: str, is_all: bool) -> str:
    if is_all:
        return f"{count(passed, 'rule')} with {limits}, whether redundant or not."
    if not passed:
        return f"No rule with {limits} does better than chance."
    some = f"The strongest {kept:,} of " * (kept < passed)
    return f"{some}{count(passed, 'rule')} with {limits}. None repeats a simpler one."


def _share(share: float) -> str:
    return f"{number(100 * share)}%"
