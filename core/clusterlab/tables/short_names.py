"""The part of a long name that differs from the others: the item, without its survey question."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import accumulate

_WORD = re.compile(r"[\W_]*[^\W_]+(?:['’.,-]\d+|['’-][^\W_]+)*[\W_]*")
_BREAK = re.compile(r"[?:!\[(|–—…\uff1f\uff1a【\uff08]|\s-\s|\.\s")
_MARKS = " _.,:;|-–—…"
_SHORT, _LONG = 24, 45
"""In letters. A short name stays whole, and what is left of one is cut again only if it is long."""
_LEAST_SHARED, _MOST_WORDS = 15, 80
_NEAR_A_BREAK = 3
"""Items that all begin with so few same words, such as "I like", keep them."""


@lru_cache(2)  # every edit makes a new table, with the same names
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """For those that share a long beginning or ending. No two get the same."""
    worded = {name: _WORD.findall(name) for name in names if len(name) > _SHORT}
    starts = _shared(list(worded.values()))
    starts = [_at_a_break(*own) for own in zip(worded.values(), starts, strict=True)]
    rests = [words[start:] for words, start in zip(worded.values(), starts, strict=True)]
    ends = map(_worth_cutting, rests, _shared([rest[::-1] for rest in rests]))
    short = {
        name: _part(words, start, len(words) - end)
        for (name, words), start, end in zip(worded.items(), starts, ends, strict=True)
        if start or end
    }
    alike = defaultdict(list)
    for name in names:
        alike[short.get(name, name)].append(name)
    for part, twins in alike.items():
        if len(twins) > 1:
            short |= _told_apart({name: worded[name] for name in twins if name in short}, part)
    uses = Counter(short.get(name, name) for name in names)
    return {name: part for name, part in short.items() if uses[part] == 1}


def _shared(worded: list[list[str]]) -> list[int]:
    """For each, how many of its first words to drop: those that save the most letters in all."""
    beginnings = [list(accumulate(words[: _last_lettered(words)])) for words in worded]
    uses = Counter(beginning for own in beginnings for beginning in own)

    def dropped(own: list[str], letters: int) -> int:
        words = cut = 0
        while letters - cut > (_LONG if cut else _SHORT):
            savings = [
                (uses[beginning] * (len(beginning) - cut), place, len(beginning))
                for place, beginning in enumerate(own, 1)
                if len(beginning) - cut >= _LEAST_SHARED and uses[beginning] > 1 + bool(cut)
            ]
            if not savings:
                break
            _, words, cut = max(savings)
        return words

    return [dropped(own, sum(map(len, w))) for own, w in zip(beginnings, worded, strict=True)]


def _last_lettered(words: list[str]) -> int:
    """That word must stay, since a bare number is no name."""
    places = (at for at, word in enumerate(words[:_MOST_WORDS]) if any(map(str.isalpha, word)))
    return max(places, default=0)


def _at_a_break(words: list[str], start: int) -> int:
    near = range(start, max(start - _NEAR_A_BREAK - 1, 1), -1)
    return next((at for at in near if _BREAK.search(words[at - 1])), start)


def _worth_cutting(words: list[str], end: int) -> int:
    """In "Average monthly spending", the shared ending is what the name is about."""
    is_apart = end and _BREAK.search(words[-end - 1])
    return end if is_apart or sum(map(len, words)) > _LONG else 0


def _part(words: list[str], start: int, end: int) -> str:
    """An ellipsis marks a cut in the middle of a phrase."""
    part = "".join(words[start:end]).strip(_MARKS)
    for opening, closing in ("[]", "()", "【】", "\uff08\uff09"):
        if part.count(opening) != part.count(closing):
            part = part.removesuffix(closing).removesuffix(opening).strip(_MARKS)
    before = "…" * (start > 0 and not _BREAK.search(words[start - 1]))
    after = "…" * (end < len(words) and not _BREAK.search(words[end - 1]))
    return before + part + after


def _told_apart(twins: dict[str, list[str]], part: str) -> dict[str, str]:
    """One item under several questions: each gets the longest word that only its question has."""
    bare = {name: [re.sub(r"[\W_]+$", "", w) for w in words] for name, words in twins.items()}
    uses = Counter(word for words in bare.values() for word in set(words))
    own = {name: [word for word in words if uses[word] == 1] for name, words in bare.items()}
    telling = {name: max(words, key=len) for name, words in own.items() if words}
    return {name: f"{part} ({word})" for name, word in telling.items()}
