"""The frames of a format-1 lesson -> plain places on the timeline, which only a run can tell."""

from typing import Any

from clusterlab.teaching.authoring.solving.lesson_check import stretches
from clusterlab.teaching.authoring.solving.walkthrough import Walkthrough
from clusterlab.teaching.lessons.file_formats import frame_zero
from clusterlab.teaching.lessons.lesson import Lesson, step_name
from clusterlab.teaching.lessons.toml_fields import blaming


def convert_frames(written: list[dict[str, Any]], lesson: Lesson) -> None:
    """In place. `written` are the steps as the lesson's file has them."""
    start = 0
    for steps in stretches(lesson):
        own, setup = written[start : start + len(steps)], steps[0].setup
        checked = [at for at, step in enumerate(steps) if step.check and step.check.frame]
        if setup.frame is not None or checked:
            with blaming(step_name(start, steps[0].title)):
                walkthrough = Walkthrough(setup, setup.data.load())
            if setup.frame is not None:
                own[0]["setup"]["frame"] = walkthrough.state.frame
            for at in range(max(checked, default=-1) + 1):
                walkthrough.take(steps[at])
                if at in checked and (result := walkthrough.state.result) is not None:
                    check = own[at]["check"]
                    check["frame"] = _moved(check["frame"], frame_zero(result, lesson.format))
        start += len(steps)


def _moved(frames: float | dict[str, float], by: int) -> float | dict[str, float]:
    if isinstance(frames, dict):
        return {end: max(own, 0) + by for end, own in {"min": 0, **frames}.items()}
    return frames + by
