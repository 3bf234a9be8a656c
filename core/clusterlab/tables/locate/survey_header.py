"""The rows that survey tools put under the names: questions, sub-labels and internal IDs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from clusterlab.base.arrays import Bools
from clusterlab.tables.locate.row_shapes import NEARLY_A_NUMBER, Rows

_FILLER = re.compile(
    r'(?:open-ended )?(?:response|answer)|\{"?ImportId.*|respuesta|resposta|réponse|antwort',
    re.IGNORECASE,
)
"""What a tool writes where it has no label to give."""
_MANY_COLUMNS = 5
_ENOUGH_ROWS = 5


def is_from_a_tool(rows: Rows, row: int) -> bool:
    """Whether a row has a survey tool's own words, and no ID or answer."""
    rare = rows.words[row] & (rows.in_column[row] < max(3, len(rows) / 10))
    fillers = [at for at in np.flatnonzero(rare) if _FILLER.fullmatch(rows.cells[row][at])]
    if not fillers or not rows.filled[row - 1, fillers[0]]:
        return False
    if rows.key is not None and rows.words[row - 1, rows.key] and not rows.filled[row, rows.key]:
        return not rows.has_values(row - 1)
    if len(fillers) == 1:
        return False  # one may be a name, as in "Dose, Response"
    return not rows.has_values(row) and not (_new_and_usual(rows, row)[1] & ~rare).any()


def labels_columns(rows: Rows, names: int, row: int) -> bool:
    """Whether a row under the `names` says what the columns hold, rather than answering them."""
    if is_from_a_tool(rows, row) or (row == names + 1 and is_from_a_tool(rows, row + 1)):
        return True
    filled, below = rows.filled[row], rows.filled[row + 1 :]
    new, usual = _new_and_usual(rows, row)
    first = int(below.any(axis=0).argmax())
    nobodys = not filled[first] and below[:, first].mean() > 0.9
    unnamed = ~rows.filled[names] & below.any(axis=0)
    if nobodys and unnamed.any() and filled[unnamed].all():
        return bool(new.sum() >= usual.sum())
    if usual.any() or new.sum() < 2 or len(below) < _ENOUGH_ROWS:
        return False
    return bool(nobodys) or _read_as_labels(rows, names, row, new)


def with_sublabels(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Tell apart the columns of one question, whose name is repeated or is given only once."""
    questions, question = [], ""
    for name, label in zip(names, labels, strict=True):
        question = name or (question if label else "")
        questions.append(question)
    columns = Counter(questions)
    return [
        " - ".join(filter(None, [question, label]))
        if label and not _FILLER.fullmatch(label) and (columns[question] > 1 or not question)
        else name
        for name, question, label in zip(names, questions, labels, strict=True)
    ]


def question(name: str, label: str) -> str:
    """The label, if it says more than the name."""
    says_no_more = _FILLER.fullmatch(label) or label in name or _same_words(name, label)
    return "" if says_no_more else " ".join(label.split())


def _new_and_usual(rows: Rows, row: int) -> tuple[Bools, Bools]:
    """(columns,) where a row's cell is unlike the few answers or the numbers below, and is like."""
    words = rows.words[row + 1 :]
    repeated = (words & (rows.in_other_rows[row + 1 :] > 0)).sum(axis=0)
    few_answers = (repeated >= 0.8 * words.sum(axis=0)) & words.any(axis=0)
    # A box to tick has one answer, and that is its label.
    ticked = rows.in_column[row] == rows.filled[row:].sum(axis=0)
    judged = rows.words[row] & (few_answers | rows.numeric) & ~ticked
    seen = rows.in_column[row] > 1
    for at in np.flatnonzero(judged & rows.numeric):
        seen[at] |= bool(NEARLY_A_NUMBER.fullmatch(rows.cells[row][at]))
    return judged & ~seen, (judged & seen) | (rows.values[row] & rows.numeric)


def _read_as_labels(rows: Rows, names: int, row: int, new: Bools) -> bool:
    """Rather than as rare categories, or as one odd answer throughout, such as "Refused"."""
    labels = list(compress(rows.cells[row], new))
    if len(set(labels)) < len(labels):
        return False
    numbered = all(name[-1:].isdigit() for name in compress(rows.cells[names], new))
    one_scale = (rows.in_other_rows > rows.in_column)[row + 1 :, new].mean() > 0.5
    return (
        len(labels) >= (3 if numbered or one_scale else _MANY_COLUMNS)
        or any(map(_same_words, rows.cells[names], rows.cells[row]))
        or _are_wordier(rows, row, new)
    )


def _same_words(name: str, label: str) -> bool:
    """As in "ResponseId" over "Response ID"."""
    name, label = (re.sub(r"[\W_]", "", text).lower() for text in (name, label))
    return len(name) > 1 and name == label


def _are_wordier(rows: Rows, row: int, columns: Bools) -> bool:
    """Whether most of these cells are questions, or are longer than anything below them."""
    wordier = [
        rows.cells[row][at].endswith("?")
        or rows.cells[row][at].count(" ")
        > max(2, *(c[at].count(" ") for c in rows.cells[row + 1 :]))
        for at in np.flatnonzero(columns)
    ]
    return 2 * sum(wordier) > len(wordier)
