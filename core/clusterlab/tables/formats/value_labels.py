"""What the labels of a statistics package's codes say about their column."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from clusterlab.tables.cells.answers.spellings import is_no_answer
from clusterlab.tables.cells.kinds.kinds import CATEGORY, MEASUREMENT, Verdict

Code = float | str

_LABELED_SHARE = 0.75
"""With labels on no more of its values than this, a column holds numbers."""
_DEGREE = re.compile(
    r"agree|satisf|likely|importan|\b(?:very|extremely|strongly|somewhat|slightly|moderately"
    r"|completely|definitely|probably|quite|fairly|not at all|a little|a lot|a great deal|never"
    r"|rarely|seldom|sometimes|often|always|poor|fair|bad|good|excellent|worse|better|low|medium"
    r"|high|mild|moderate|severe|neutral|neither"
    r"|sehr|eher|stimme|trifft|nie|selten|oft|immer|gut|schlecht"
    r"|très|plutôt|accord|jamais|souvent|toujours|muy|muito|acuerdo|desacuerdo|nunca|siempre"
    r"|sempre|concordo|discordo|molto|poco|eens|oneens)\b(?! school)|zufrieden",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Variable:
    """A column as its file describes it."""

    cells: pl.Series
    description: str = ""
    labels: Mapping[Code, str] = field(default_factory=dict)
    missing: tuple[Code, ...] = ()
    """The codes that occur in it and are declared to be missing."""
    ordinal: bool = False


@dataclass(frozen=True)
class Meaning:
    cells: pl.Series
    gaps: tuple[str, ...]
    """The cells that stand for no value."""
    verdict: Verdict | None = None


def meaning_of(variable: Variable, *, as_numbers: bool = False) -> Meaning:
    """Names for groups are shown in place of their codes. Ratings and amounts stay numbers."""
    cells, labels = variable.cells, variable.labels
    if not labels:
        return Meaning(cells, tuple(map(_written, variable.missing)))
    found = cells.drop_nulls().unique().sort().to_list()
    unanswered = [code for code in found if is_no_answer(labels.get(code, ""))]
    gaps = dict.fromkeys([*variable.missing, *unanswered])
    answers = [code for code in found if code not in gaps]
    is_scale = cells.dtype.is_numeric() and _is_scale(variable, answers)
    labeled = sum(code in labels for code in answers)
    as_numbers = as_numbers or is_scale or labeled <= _LABELED_SHARE * len(answers)
    if as_numbers and cells.dtype.is_numeric():
        return Meaning(cells, tuple(map(_written, gaps)), MEASUREMENT if is_scale else None)
    names = _names(found, labels)
    shown = cells.replace_strict(names, default=None, return_dtype=pl.String).cast(pl.Categorical)
    return Meaning(shown, tuple(names[code] for code in variable.missing), CATEGORY)


def _is_scale(variable: Variable, answers: list[Code]) -> bool:
    """SPSS calls most ratings nominal and Stata has no such setting, so the words count too."""
    steps = {
        code: label
        for code, label in variable.labels.items()
        if code not in variable.missing and not is_no_answer(label)
    }
    if not steps or len({*steps, *answers}) < 3:
        return False
    degrees = sum(
        bool(_DEGREE.search(label)) or label.strip() == _written(code)
        for code, label in steps.items()
    )
    return variable.ordinal or 2 * degrees > len(steps)


def _names(codes: list[Code], labels: Mapping[Code, str]) -> dict[Code, str]:
    """A different one for each code."""
    names = {code: labels.get(code, "").strip() or _written(code) for code in codes}
    uses = Counter(name.lower() for name in names.values())
    return {
        code: name if uses[name.lower()] == 1 else f"{name} ({_written(code)})"
        for code, name in names.items()
    }


def _written(code: Code) -> str:
    return str(code).removesuffix(".0") if isinstance(code, float) else str(code)
