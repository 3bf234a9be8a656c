"""One thing that stands out in a cluster, worded with the figures of the profile table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.analysis.profiles.column_profiles import ColumnProfile
from clusterlab.analysis.profiles.curves import Curves
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.quantities import own_words
from clusterlab.analysis.profiles.words.scale_wording import (
    answering,
    bare,
    plain,
    quoted,
    side_word,
)
from clusterlab.base.arrays import Bools, Floats
from clusterlab.base.wording import percent
from clusterlab.tables.answer_forms import Scale, Tick
from clusterlab.tables.table import Kind

SLIGHT, CLEAR = 0.2, 0.5
"""Contrasts."""
NEARLY = 0.6
"""A trait also fits a cluster that lies this share of the way from the whole."""
LEAST_TIMES = 1.5
TIMES = "times the average"

_YES, _NO = {"yes", "y", "true"}, {"no", "n", "false"}
_SAYS_NOTHING_ALONE = {"none", "other", "unknown", "normal", "low", "medium", "high"}
_RARELY, _MOSTLY = 0.2, 0.7
_STEADY, _FAINTEST_SHAPE = 0.9, 0.25
"""A curve's correlation with time; and its spread, where that of each row is 1."""
_HAVING = {
    "plan|tariff|contract|tier": "are on the {answer} {title}",
    "region|zone|country|city|town|county|continent|department": "are in {answer}",
    "species|sex|gender|(marital |employment )?status": "are {answer}",
}


@dataclass(frozen=True)
class Trait:
    clause: str
    """'Spend 3.1 times the average, at 5,200'"""
    subject: str
    degree: str = ""
    """With the subject, it makes a name: 'high' and 'Spend'."""
    overall: str = ""
    """The figure of all rows, if the clause needs it."""
    is_a_name: bool = False
    """It holds for most of the cluster, and needs no second trait: 'Gentoo'."""
    fits: Bools | None = None
    """(k,) the clusters of which it could be said as well, its own among them."""


def _alike(deviations: Floats, cluster: int) -> Bools:
    own = float(deviations[cluster])
    return deviations * own >= NEARLY * own**2


def of_mean(line: Line, cluster: int, title: str, *, is_amount: bool) -> Trait:
    assert isinstance(line, ColumnProfile)
    mean, contrast, subject = line.means[cluster], line.contrasts[cluster], bare(title)
    own, overall = line.spoken(mean, line.mean), line.spoken(line.mean, mean)
    degrees, part = ("low", "high"), re.fullmatch(r"Share of .+?: (.+)", title)
    if line.column.kind is Kind.DATE:
        own, degrees = f"around {own}", ("early", "late")
    elif line.is_share and part and _names_itself(part[1]):
        title, subject, degrees = f"share of {part[1]}", part[1], ("light on", "heavy on")
    if abs(contrast) < SLIGHT:
        fits = abs(line.contrasts) < CLEAR
        return Trait(f"{title} {own}", subject, "moderate", overall, fits=fits)
    if words := own_words(line.column):
        subject, degrees = "", words
    fits = _alike(line.contrasts, cluster)
    trait = Trait(f"{title} {own}", subject, degrees[int(contrast > 0)], overall, fits=fits)
    if is_amount and not line.is_share and (times := mean / line.mean) >= LEAST_TIMES:
        return replace(trait, clause=f"{title} {_times(times)} {TIMES}, at {own}", overall="")
    return trait


def _times(ratio: float) -> str:
    return f"{ratio:,.{int(ratio < 10)}f}"


def of_size(lines: Sequence[Line], columns: int, cluster: int, *, are_amounts: bool) -> Trait:
    """The cluster is high, or low, in all of these `lines` alike."""
    levels = np.median([line.contrasts for line in lines], axis=0)
    word, beyond = "high" if levels[cluster] > 0 else "low", levels / levels[cluster]
    some = "all" if len(lines) == columns else f"{len(lines):,} of the"
    clause = f"{word} in {some} {columns:,} clustered columns"
    if are_amounts:
        ratios = [line.means[cluster] / line.mean for line in lines]
        ends = dict.fromkeys(map(_times if word == "high" else percent, (min(ratios), max(ratios))))
        clause += f", at {' to '.join(ends)} {TIMES if word == 'high' else 'of the average'}"
    if (levels * np.sign(levels[cluster]) >= SLIGHT).sum() > 1:
        word = f"fairly {word}" if beyond.max() > 1 else f"very {word}"
    fits = (beyond >= NEARLY) & (beyond <= 1 / NEARLY)
    return Trait(clause, f"{word} across the board", is_a_name=True, fits=fits)


def of_answer(line: Line, answers: Sequence[Line], cluster: int, title: str) -> Trait:
    assert line.answer is not None
    share, is_high, answer = line.means[cluster], bool(line.contrasts[cluster] > 0), line.answer
    how_many = percent(share) if is_high else f"only {percent(share)}" if share else "none"
    is_yes = answer.lower() in _YES
    is_yes_or_no = len(answer) > 1 and answer.lower() in _YES | _NO
    is_yes_or_no |= all(str(own.answer).lower() in _YES | _NO for own in answers)
    clause = f"{how_many} {_having(answer, title)}"
    if isinstance(line.column.answers, Tick):
        clause = f"{how_many} ticked {quoted(title)}"
    elif is_yes_or_no:
        clause = f"{how_many} have a {'yes' if is_yes else 'no'} for {quoted(title)}"
    fits = _alike(line.means - line.mean, cluster)
    trait = Trait(clause, bare(title), overall=percent(line.mean), fits=fits)
    # A name must not say of a cluster what holds for only a few of its rows.
    is_usual = share > 0.5 if is_high else share < _RARELY
    if is_yes_or_no:
        degrees = ("no", "") if is_usual else ("less", "more")
        return replace(trait, degree=degrees[is_yes == is_high])
    degree = (("not", "") if is_usual else ("less", "more"))[is_high]
    if _names_itself(answer):
        is_a_name = bool(is_high and share >= _MOSTLY)
        return replace(trait, subject=answer, degree=degree, is_a_name=is_a_name)
    return replace(trait, subject=f"{bare(title)}: {answer}", degree=degree)


def _having(answer: str, title: str) -> str:
    """What the rows with this answer do: 'are on the family plan'."""
    if title.endswith("?") or "…" in title:
        return answering([answer], title, whole_side=False)
    if not _is_a_word(answer):
        return f"have {title} {answer}"
    for names, form in _HAVING.items():
        if _names_itself(answer) and re.fullmatch(names, title.lower()):
            return form.format(answer=answer, title=title.lower())
    return f"have {answer} as their {title}"


def _is_a_word(answer: str) -> bool:
    return answer[:1].isalpha() and sum(map(str.isalpha, answer)) > 2


def _names_itself(answer: str) -> bool:
    return _is_a_word(answer) and answer.lower() not in _SAYS_NOTHING_ALONE | _YES | _NO


def of_scale(mean: Line, answers: Sequence[Line], cluster: int, title: str) -> Trait:
    """By the side of the scale that the cluster leans to, unless one answer says much more."""
    scale = answers[0].column.answers
    assert isinstance(scale, Scale)
    numbers = {level: number for number, level in scale.levels.items()}
    middle = (min(numbers.values()) + max(numbers.values())) / 2

    def shares(levels: Sequence[str]) -> tuple[Floats, float]:
        """In each cluster, and overall."""
        own = [line for line in answers if line.answer in levels]
        in_each = sum((line.means for line in own), np.zeros(len(mean.means)))
        return in_each, sum(line.mean for line in own)

    def gain(levels: Sequence[str]) -> float:
        own, overall = shares(levels)
        return float(own[cluster] - overall) * (2 if levels in sides else 1)

    sides = [[own for own in numbers if way * (numbers[own] - middle) > 0] for way in (-1, 1)]
    levels = max([*sides, *([level] for level in numbers)], key=gain)
    own, overall = shares(levels)
    side = side_word(levels) if levels in sides else ""
    word = side.capitalize() or plain(min(levels, key=lambda level: abs(numbers[level] - middle)))
    if _is_a_word(word) and own[cluster] > 0.5:
        name = f"{word}: {bare(title)}"
    elif side:
        name = f"more often {side}: {bare(title)}"
    else:
        name = f"{'high' if mean.contrasts[cluster] > 0 else 'low'} on {quoted(title)}"
    clause = f"{percent(own[cluster])} {answering(levels, title, whole_side=levels in sides)}"
    return Trait(clause, name, overall=percent(overall), fits=_alike(own - overall, cluster))


def of_shape(curves: Curves, cluster: int) -> list[Trait]:
    values = np.nan_to_num(curves.values[cluster])
    if values.std() < _FAINTEST_SHAPE:
        return [Trait("no rise or fall in common", "no common shape")]

    def at(place: int) -> str:
        """In the user's units."""
        source, title = curves.sources[place], curves.titles[place]
        if source is None:
            return title
        return f"{title} (averaging {source.spoken(source.means[cluster], level)})"

    level = float(np.mean([own.means[cluster] for own in curves.sources if own] or [0]))
    top, bottom = int(values.argmax()), int(values.argmin())
    trend = np.corrcoef(values, np.arange(len(values)))[0, 1]
    if abs(trend) >= _STEADY:
        verb, name = ("rises", "rising") if trend > 0 else ("falls", "falling")
        return [Trait(f"{verb} from {at(0)} to {at(-1)}", name, is_a_name=True)]
    peak = Trait(f"peaks in {at(top)}", f"peak in {curves.titles[top]}")
    dip = Trait(f"lowest in {at(bottom)}", f"low in {curves.titles[bottom]}")
    first, second = (dip, peak) if -values[bottom] > 1.5 * values[top] else (peak, dip)
    return [replace(first, is_a_name=True), second]


def of_shares(curves: Curves, cluster: int) -> list[Trait]:
    """The parts that are the most above and below their usual share."""
    gains = np.nan_to_num(curves.values[cluster] - curves.values[-1])
    found = []
    for place, only, degree in (
        (gains.argmax(), "", "heavy on"),
        (gains.argmin(), "only ", "light on"),
    ):
        line, title = curves.lines[place], curves.titles[place]
        mean, fits = line.means[cluster], _alike(line.contrasts, cluster)
        if abs(line.contrasts[cluster]) >= SLIGHT:
            clause = f"{title} makes up {only}{line.spoken(mean, line.mean)} of the total"
            overall = line.spoken(line.mean, mean)
            found.append(Trait(clause, bare(title), degree, overall, fits=fits))
    return found
