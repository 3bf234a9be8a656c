"""What stands out in each cluster, worded with the figures of the profile table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice

import numpy as np

from clusterlab.analysis.profiles.answer_shares import RareAnswers
from clusterlab.analysis.profiles.curves import Curves
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.profile_table import ProfileTable
from clusterlab.analysis.profiles.quantities import is_amount, own_words
from clusterlab.analysis.profiles.scale_wording import answering, bare, quoted, side_word
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import percent
from clusterlab.base.work import report
from clusterlab.results.result import Result
from clusterlab.tables.answer_forms import Scale, Tick
from clusterlab.tables.table import Column, Kind

MOST_TRAITS = 3
SLIGHT, CLEAR = 0.2, 0.5
"""Contrasts."""
LEAST_TIMES = 1.5

_YES, _NO = {"yes", "y", "true"}, {"no", "n", "false"}
_SAYS_NOTHING_ALONE = {"none", "other", "unknown", "normal", "low", "medium", "high"}
_RARELY, _MOSTLY = 0.2, 0.7
_STEADY, _FAINTEST_SHAPE = 0.9, 0.25
"""A curve's correlation with time; and its spread, where that of each row is 1."""


@dataclass(frozen=True)
class Trait:
    clause: str
    """'Spend 3.1 times the average, at 5,212'"""
    subject: str
    degree: str = ""
    """With the subject, it makes a name: 'high' and 'Spend'."""
    is_a_name: bool = False
    """It holds for most of the cluster, and needs no second trait: 'Gentoo'."""


def traits(result: Result, table: ProfileTable, curves: Curves | None) -> list[list[Trait]]:
    """For each cluster; never none."""
    if any(places := list(map(result.features.metric.place_name, result.space_centers))):
        return [[Trait(f"Around {place}", f"Around {place}")] for place in places]
    if result.clusters == 1 and not result.noise:
        return [[Trait("Every clustered row", "All rows")]]
    columns = {column: list(own) for column, own in groupby(table.lines, lambda own: own.column)}
    in_curves = {*curves.lines, *curves.sources} if curves else set()
    # A scale goes by its mean, and a category by its most unusual answer.
    lines = [
        line
        for own in columns.values()
        for line in (own[:1] if own[0].answer is None else own)
        if not isinstance(line, RareAnswers) and line not in in_curves
    ]
    strengths = np.reshape([_strengths(own, table.level) for own in lines], (-1, result.clusters))
    found, amounts = [], cache(is_amount)
    for cluster in range(result.clusters):
        report("Putting the clusters in words", cluster / result.clusters)
        own = (_of_shape if curves.is_shape else _of_shares)(curves, cluster) if curves else []
        for line in _chosen(lines, strengths[:, cluster], MOST_TRAITS - len(own)):
            title, answers = result.features.table.title(line.name), columns[line.column][1:]
            if line.answer is not None:
                own.append(_of_answer(line, cluster, title))
            elif answers:
                own.append(_of_scale(line, answers, cluster, title))
            else:
                own.append(_of_mean(line, cluster, title, amounts))
        found.append(own or [Trait("Near the average", "Near the average")])
    return found


def _strengths(line: Line, level: float) -> Floats:
    """(k,). What a cluster has says more than what it lacks, and chance says nothing."""
    strengths = np.abs(line.contrasts)
    if line.answer is not None and not isinstance(line.column.answers, Tick):
        strengths = np.where(line.contrasts < 0, strengths / 2, strengths)
    return strengths if line.clustered else strengths * (line.chances < level)


def _chosen(lines: Sequence[Line], strengths: Floats, room: int) -> list[Line]:
    """What made the cluster, and then the best of what merely goes with it."""
    order = np.argsort(-strengths, kind="stable")

    def strongest(least: float, *, clustered: bool) -> Iterator[Line]:
        said = set()
        for line in map(lines.__getitem__, order[: np.count_nonzero(strengths >= least)]):
            if line.clustered == clustered and line.column not in said:
                said.add(line.column)
                yield line

    others = list(islice(strongest(CLEAR, clustered=False), 1))
    room -= len(others)
    made = list(islice(strongest(CLEAR, clustered=True), room))
    return (made or list(islice(strongest(SLIGHT, clustered=True), room))) + others


def _of_mean(line: Line, cluster: int, title: str, amounts: Callable[[Column], bool]) -> Trait:
    mean, is_high = line.means[cluster], bool(line.contrasts[cluster] > 0)
    clause = f"{title} {line.text(mean)}, against an average of {line.text(line.mean)}"
    if line.has_index and (times := mean / line.mean) >= LEAST_TIMES and amounts(line.column):
        clause = f"{title} {times:,.{int(times < 10)}f} times the average, at {line.text(mean)}"
    if line.column.kind is Kind.DATE:
        clause = f"{title} around {line.text(mean)}, against {line.text(line.mean)} overall"
        return Trait(clause, bare(title), "late" if is_high else "early")
    if words := own_words(line.column):
        return Trait(clause, "", words[is_high])
    return Trait(clause, bare(title), "high" if is_high else "low")


def _of_answer(line: Line, cluster: int, title: str) -> Trait:
    assert line.answer is not None
    share, is_high, answer = line.means[cluster], bool(line.contrasts[cluster] > 0), line.answer
    how_many = percent(share) if is_high else f"only {percent(share)}" if share else "none"
    against = f", against {percent(line.mean)} overall"
    clause = f"{title} is {answer} for {how_many}{against}"
    if isinstance(line.column.answers, Tick):
        clause = f"{how_many} ticked {quoted(title)}{against}"
    # A name must not say of a cluster what holds for only a few of its rows.
    is_usual = share > 0.5 if is_high else share < _RARELY
    if answer.lower() in _YES | _NO:
        degrees = ("no", "") if is_usual else ("less", "more")
        return Trait(clause, bare(title), degrees[(answer.lower() in _YES) == is_high])
    degree = (("not", "") if is_usual else ("less", "more"))[is_high]
    if _is_a_word(answer) and answer.lower() not in _SAYS_NOTHING_ALONE:
        return Trait(clause, answer, degree, is_a_name=bool(is_high and share >= _MOSTLY))
    return Trait(clause, f"{bare(title)}: {answer}", degree)


def _is_a_word(answer: str) -> bool:
    return answer[:1].isalpha() and sum(map(str.isalpha, answer)) > 2


def _of_scale(mean: Line, answers: Sequence[Line], cluster: int, title: str) -> Trait:
    """By the side of the scale that the cluster leans to, unless one answer says much more."""
    scale = answers[0].column.answers
    assert isinstance(scale, Scale)
    numbers = {level: number for number, level in scale.levels.items()}
    middle = (min(numbers.values()) + max(numbers.values())) / 2

    def shares(levels: Sequence[str]) -> tuple[float, float]:
        """In the cluster, and overall."""
        own = [line for line in answers if line.answer in levels]
        return sum(line.means[cluster] for line in own), sum(line.mean for line in own)

    def gain(levels: Sequence[str]) -> float:
        own, overall = shares(levels)
        return (own - overall) * (2 if levels in sides else 1)

    sides = [[own for own in numbers if way * (numbers[own] - middle) > 0] for way in (-1, 1)]
    levels = max([*sides, *([level] for level in numbers)], key=gain)
    own, overall = map(percent, shares(levels))
    doing = answering(levels, title, whole_side=levels in sides)
    word = side_word(levels).capitalize() if levels in sides else ""
    word = word or min(levels, key=lambda level: abs(numbers[level] - middle))
    clause = f"{own} {doing}, against {overall} overall"
    if _is_a_word(word) and shares(levels)[0] > 0.5:
        return Trait(clause, f"{word}: {bare(title)}")
    return Trait(clause, bare(title), "high on" if mean.contrasts[cluster] > 0 else "low on")


def _of_shape(curves: Curves, cluster: int) -> list[Trait]:
    values = np.nan_to_num(curves.values[cluster])
    if values.std() < _FAINTEST_SHAPE:
        return [Trait("no rise or fall in common", "no common shape")]

    def at(place: int) -> str:
        """In the user's units."""
        source, title = curves.sources[place], curves.titles[place]
        return f"{title} (averaging {source.text(source.means[cluster])})" if source else title

    top, bottom = int(values.argmax()), int(values.argmin())
    trend = np.corrcoef(values, np.arange(len(values)))[0, 1]
    if abs(trend) >= _STEADY:
        verb, name = ("rises", "rising") if trend > 0 else ("falls", "falling")
        return [Trait(f"{verb} from {at(0)} to {at(-1)}", name, is_a_name=True)]
    peak = Trait(f"peaks in {at(top)}", f"peak in {curves.titles[top]}")
    dip = Trait(f"lowest in {at(bottom)}", f"low in {curves.titles[bottom]}")
    first, second = (dip, peak) if -values[bottom] > 1.5 * values[top] else (peak, dip)
    return [replace(first, is_a_name=True), second]


def _of_shares(curves: Curves, cluster: int) -> list[Trait]:
    """The parts that are the most above and below their usual share."""
    gains = np.nan_to_num(curves.values[cluster] - curves.values[-1])
    found = []
    for place, only, degree in (
        (gains.argmax(), "", "heavy on"),
        (gains.argmin(), "only ", "light on"),
    ):
        line, title = curves.lines[place], curves.titles[place]
        own, overall = line.text(line.means[cluster]), line.text(line.mean)
        if abs(line.contrasts[cluster]) >= SLIGHT:
            clause = f"{title} makes up {only}{own} of the total, against {overall} overall"
            found.append(Trait(clause, bare(title), degree))
    return found
