"""A sum of any length in SQL."""

_TERMS_IN_A_BRACKET = 50  # databases limit how deep an expression goes, and a sum is a chain


def total(terms: list[str]) -> str:
    plus, size = "\n    + ", _TERMS_IN_A_BRACKET
    if len(terms) <= size:
        return plus.join(terms)
    return total([f"({plus.join(terms[at : at + size])})" for at in range(0, len(terms), size)])
