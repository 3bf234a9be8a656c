"""What a step asks in words, and how an answer is marked."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from clusterlab.teaching.lessons.checks import State
from clusterlab.teaching.lessons.computed_answers import ANSWER_SOURCES, Value
from clusterlab.teaching.lessons.toml_fields import Fields

QUESTION_KEYS = ("ask", "choices", "answer", "answer_from", "column", "within")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class OpenQuestion:
    """Answered in the student's own words, for the instructor to read."""

    ask: str


@dataclass(frozen=True)
class ChoiceQuestion:
    ask: str
    choices: tuple[str, ...]
    answer: str

    @property
    def solution(self) -> str:
        return self.answer

    def accepts(self, given: str) -> bool:
        return given == self.answer


@dataclass(frozen=True)
class NumberQuestion:
    ask: str
    answer: float
    within: float

    @property
    def solution(self) -> str:
        return f"{self.answer:.12g}" + (f" ± {self.within:g}" if self.within else "")

    def accepts(self, given: str) -> bool:
        # 5.13 - 5.12 is a hair above 0.01 in binary.
        room = self.within + 4 * math.ulp(abs(self.answer) + self.within)
        return any(abs(value - self.answer) <= room for value in readings(given))


@dataclass(frozen=True)
class ComputedQuestion:
    """Its answer is read from the run, in a state that meets the step's `Requirement`."""

    ask: str
    source: str
    """One of `ANSWER_SOURCES`."""
    column: str
    within: float

    @property
    def solution(self) -> str:
        title = ANSWER_SOURCES[self.source].title
        return f"{title} ({self.column})" if self.column else title

    def solution_in(self, state: State) -> str:
        """Each answer that is right, with the digits that matter. Refuses if there is none."""
        keys = map(self._key, ANSWER_SOURCES[self.source].values(state, self.column))
        return " or ".join(_rounded(key).solution for key in keys)

    def accepts_in(self, state: State, given: str) -> bool:
        values = ANSWER_SOURCES[self.source].values(state, self.column)
        rounder = [NumberQuestion(self.ask, float(own.also), 0) for own in values if own.also]
        return any(key.accepts(given) for key in (*map(self._key, values), *rounder))

    def _key(self, value: Value) -> NumberQuestion:
        return NumberQuestion(self.ask, value.number, max(self.within, value.rounding))


MarkedQuestion = ChoiceQuestion | NumberQuestion | ComputedQuestion
Question = OpenQuestion | MarkedQuestion


def _rounded(key: NumberQuestion) -> NumberQuestion:
    decimals = -math.floor(math.log10(key.within)) if key.within else 12
    return replace(key, answer=round(key.answer, decimals))


def readings(typed: str) -> list[float]:
    """The numbers that a student may mean: "1,250" is 1.25 in half the world."""
    text = "".join(typed.split()).replace("−", "-").removesuffix("%")
    values = [float(text.replace(",", ""))] if _GROUPED.fullmatch(text) else []
    with suppress(ValueError):
        values.append(float(text.replace(",", ".")))
    return [value for value in values if math.isfinite(value)]


def read_question(fields: Fields) -> Question:
    ask = fields.markdown("ask", required=True)
    if "answer_from" in fields:
        return _read_computed(fields, ask)
    if "column" in fields:
        raise fields.refusal("column", "goes with answer_from.")
    if "within" in fields and ("choices" in fields or "answer" not in fields):
        raise fields.refusal("within", "goes with an answer that is a number.")
    if "choices" in fields:
        written = fields.list_of("choices", str, "a list of texts in quotes")
        choices = tuple(" ".join(choice.split()) for choice in written)
        if len(set(choices) - {""}) < max(len(choices), 2):
            raise fields.refusal("choices", "must be two or more, all different.")
        if (answer := fields.line("answer", required=True)) not in choices:
            raise fields.refusal("answer", "must be one of the choices, word for word.")
        return ChoiceQuestion(ask, choices, answer)
    if (value := fields.number("answer")) is None:
        return OpenQuestion(ask)
    return NumberQuestion(ask, value, fields.number("within", least=0) or 0.0)


def _read_computed(fields: Fields, ask: str) -> ComputedQuestion:
    if "answer" in fields or "choices" in fields:
        raise fields.refusal("answer_from", "takes the place of answer and choices.")
    source = fields.choice("answer_from", ANSWER_SOURCES)
    needs_column = ANSWER_SOURCES[source].needs_column
    if "column" in fields and not needs_column:
        raise fields.refusal("column", f"does not go with {source}.")
    column = fields.text("column", required=needs_column)
    return ComputedQuestion(ask, source, column, fields.number("within", least=0) or 0.0)
