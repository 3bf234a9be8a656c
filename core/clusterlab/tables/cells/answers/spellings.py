"""When two answers are the same, and which ones decline to answer."""

import math
import re
import unicodedata

_NO_ANSWER = re.compile(
    r"\W*(?:i(?:.m| am|.d| would)? |ich |je )?(?:do(?:es)? ?n(?:.?t|ot) (?:know|remember|recall"
    r"|apply(?! at))|dk|n/?a|refus(?:ed|al)|decline(?:d| to)|no (?:answer|response|opinion)"
    r"|not (?:applicable|asked|answered|stated|sure|ascertained)|unsure|inapplicable"
    r"|(?:can ?not|can.?t) (?:say|choose|judge)|(?:prefer|rather) not (?:to|say|answer)|missing"
    r"|unknown|skipped|wei(?:ß|ss) (?:es )?nicht|keine angabe|ne sai[st] pas|nsp|sans réponse"
    r"|sans opinion|non concerné|no sabe|no (?:lo )?sé|no contesta|no aplica|ns/nc|prefiero no"
    r"|não sabe)\b.*",
    re.IGNORECASE,
)


def is_no_answer(text: str) -> bool:
    """Such as "Don't know", "Prefer not to say" and "Not applicable"."""
    return bool(_NO_ANSWER.fullmatch(text))


def bare_number(text: str) -> float:
    """NaN unless the text is a finite number and no more."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def plain(text: str) -> str:
    """In lower case, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation. StronglyAgree is two words, as is "b) Very good"."""
    text = re.sub(r"^[A-Za-z][.)] ", "", text)
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text))
    return tuple(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters).casefold()))
