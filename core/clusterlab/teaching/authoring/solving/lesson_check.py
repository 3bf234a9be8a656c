"""Try a lesson before a class does: each setup, each check and each computed answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing
from clusterlab.base.work import checkpoint
from clusterlab.teaching.authoring.solving.walkthrough import Verdict, Walkthrough
from clusterlab.teaching.lessons.lesson import Lesson, Step, step_name

STUDENTS = ("", *(f"student {number}" for number in range(1, 20)))
"""They stand for a class, each with their own data. No name gives those that the editor shows."""
_ENOUGH_FAULTS = 3
"""A search that fails is the longest kind."""
_MOST_WAYS = 3


def try_lesson(lesson: Lesson, student: str | None = None) -> list[Verdict]:
    """One verdict a step, or a refusal that names the first step at fault."""
    verdicts: list[Verdict] = []
    for steps in stretches(lesson):
        for step, verdict in zip(steps, try_steps(steps, student), strict=True):
            if verdict.fault:
                raise Refusal(f"{step_name(len(verdicts), step.title)}: {verdict.fault}")
            verdicts.append(verdict)
    return verdicts


def stretches(lesson: Lesson) -> Iterator[list[Step]]:
    """Each step that has a setup, with those that carry on from it."""
    return (list(steps) for _, steps in groupby(lesson.steps, lambda step: id(step.setup)))


def try_steps(steps: Sequence[Step], student: str | None = None) -> list[Verdict]:
    """Of one stretch. With no `student`, data that goes by the name is tried for a class."""
    if student is not None or not steps[0].setup.data.per_student:
        return _as_student(steps, student or "")
    by_name: dict[str, list[Verdict]] = {}
    for name in STUDENTS:
        by_name[name or "no name"] = _as_student(steps, name)
        if sum(any(v.fault for v in own) for own in by_name.values()) == _ENOUGH_FAULTS:
            break
    return [_of_class({n: own[at] for n, own in by_name.items()}) for at in range(len(steps))]


def _as_student(steps: Sequence[Step], student: str) -> list[Verdict]:
    checkpoint()
    setup = steps[0].setup
    try:
        walkthrough = Walkthrough(setup, setup.data.load(student))
    except Refusal as refusal:
        later = Verdict(doubt="it carries on from a step that cannot be set up.")
        return [Verdict(fault=str(refusal)), *[later] * (len(steps) - 1)]
    return list(map(walkthrough.take, steps))


def _of_class(verdicts: dict[str, Verdict]) -> Verdict:
    if failed := [name for name, own in verdicts.items() if own.fault]:
        fault = verdicts[failed[0]].fault
        if len(failed) == len(verdicts):
            return Verdict(fault=fault)
        share = f"{len(failed)} of {len(verdicts)} students' own data ({listing(failed)})"
        return Verdict(fault=f"it works for some, but fails on {share}. For {failed[0]}, {fault}")
    if doubtful := [own for own in verdicts.values() if own.doubt]:
        return doubtful[0]
    # A way that only a few need may be one that the lesson does not mean to allow.
    ways = Counter(own.way for own in verdicts.values()).most_common()
    told = [f"{way} ({amount} of {len(verdicts)} students)" for way, amount in ways]
    answers = [own.answer for own in verdicts.values()]
    return Verdict(
        ways[0][0] if len(ways) == 1 else "; or ".join(told[:_MOST_WAYS]),
        answers[0] + " (in Preview; it varies by student)" * (len(set(answers)) > 1),
    )
