"""How the answers of a worded scale read in a sentence or a rule."""

from collections.abc import Sequence

_MOST_LISTED = 3
_VERBS = {
    **{word: f"{word} with" for word in ("agree", "disagree")},
    **{word: f"are {word} with" for word in ("satisfied", "dissatisfied", "unsatisfied")},
}


def bare(title: str) -> str:
    """Without the marks that a shortened question is left with."""
    return title.strip("…?:. ") or title


def quoted(title: str) -> str:
    return f"“{bare(title)}”"


def either(answers: Sequence[str]) -> str:
    """'Often or Always', for steps that follow one another."""
    if len(answers) > _MOST_LISTED:
        return f"from {answers[0]} to {answers[-1]}"
    return " or ".join(filter(None, [", ".join(answers[:-1]), *answers[-1:]]))


def side_word(answers: Sequence[str]) -> str:
    """'agree' for "Agree" and "Strongly agree"; empty unless they are degrees of such a word."""
    words = [answer.lower().split() for answer in answers]
    is_denied = any({"not", "nor", "neither"}.intersection(own) for own in words)
    return "" if is_denied else next((w for w in _VERBS if all(w in own for own in words)), "")


def answering(answers: Sequence[str], title: str, *, whole_side: bool) -> str:
    """What those who gave these answers do: 'agree with “Prices are fair”'."""
    verb = _VERBS.get(side_word(answers)) if whole_side else None
    return f"{verb or f'answer {either(answers)} to'} {quoted(title)}"
