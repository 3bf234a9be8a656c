"""What the state of the window adds to a step's `Work`. A refusal says what is still to do."""

from dataclasses import replace

from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_names import given_names
from clusterlab.document.document import Document
from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.coursework import MOST_OTHER_STATES, Work
from clusterlab.teaching.lessons.lesson import Step
from clusterlab.teaching.lessons.questions import ComputedQuestion
from clusterlab.teaching.lessons.snapshots import pack

_MOST_SPARE_LETTERS = 100_000
_TOO_LARGE = "You have changed too many points to keep with your answers. Press Reset."


def with_task_done(work: Work, step: Step, state: State) -> Work:
    assert step.check is not None
    if unmet := step.check.unmet(state):
        raise Refusal(unmet)
    return replace(work, checked=True, met_state=_pack_or_refuse(state))


def with_computed_answer(
    work: Work, step: Step, answer: str, state: State, loaded: Document
) -> Work:
    """An answer about another run than the step's is refused, and is not a try."""
    assert isinstance(step.question, ComputedQuestion)
    if unmet := step.requirement.unmet(state, loaded):
        raise Refusal(unmet)
    accepted = step.question.accepts_in(state, answer)
    return replace(work.with_try(answer, _pack_or_refuse(state)), accepted=accepted)


def with_state(work: Work, state: State) -> Work:
    states = (*work.other_states, pack_if_small(state))
    return replace(work, other_states=states[-MOST_OTHER_STATES:])


def with_names(work: Work, state: State) -> Work:
    if state.result is None:
        return work
    names = tuple(given_names(state.document.names, state.result).values())
    return work if names == work.names else replace(with_state(work, state), names=names)


def pack_if_small(state: State) -> str:
    """For a state that no mark rests on, unless the lesson is corrected."""
    packed = pack(state)
    return packed if len(packed) <= _MOST_SPARE_LETTERS else ""


def _pack_or_refuse(state: State) -> str:
    if not (packed := pack(state)):
        raise Refusal(_TOO_LARGE)
    return packed
