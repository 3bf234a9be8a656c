"""How the answers of a worded scale read in a sentence or a rule."""

from collections.abc import Sequence

_MOST_LISTED = 2
_VERBS = {
    **{word: f"{word} with" for word in ("agree", "disagree")},
    **{word: f"are {word} with" for word in ("satisfied", "dissatisfied", "unsatisfied")},
}


def bare(title: str) -> str:
    """Without the marks that a shortened question is left with."""
    return title.strip("…?:. ") or title


def quoted(title: str) -> str:
    return f"“{bare(title)}”"


def plain(answer: str) -> str:
    """Among other answers, nobody could hear where "Neither agree nor disagree" ends."""
    return "Neutral" if answer.lower().startswith("neither ") else answer


def any_of(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def either(answers: Sequence[str]) -> str:
    """'Often or Always', for steps that follow one another."""
    if len(answers) > _MOST_LISTED:
        return f"from {plain(answers[0])} to {plain(answers[-1])}"
    return any_of([*map(plain, answers)])


def side_word(answers: Sequence[str]) -> str:
    """'agree' for "Agree" and "Strongly agree"; empty unless they are degrees of such a word."""
    words = [answer.lower().split() for answer in answers]
    is_denied = any({"not", "nor", "neither"}.intersection(own) for own in words)
    return "" if is_denied else next((w for w in _VERBS if all(w in own for own in words)), "")


def answering(answers: Sequence[str], title: str, *, whole_side: bool) -> str:
    """What those who gave these answers do: 'agree with “Prices are fair”'."""
    verb = _VERBS.get(side_word(answers)) if whole_side else None
    verb = "are neutral on" if either(answers) == "Neutral" else verb
    return f"{verb or f'answer {either(answers)} to'} {quoted(title)}"
