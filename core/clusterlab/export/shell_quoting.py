"""Words -> a line that is safe to paste into this platform's shell."""

import re
import shlex
import sys
from collections.abc import Sequence

from clusterlab.base.errors import Refusal

_KEYSTROKES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
"""A terminal acts on these before the shell sees any quote."""
_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=-]+", re.ASCII)
_ACTIVE_ON_WINDOWS = re.compile(r"""["“”„`\n] | \$[\w({?^$:] | %.*% | !.*! | \\$""", re.VERBOSE)
"""What Command Prompt or PowerShell acts on between double quotes, the only ones both know."""
_LONGEST_ON_WINDOWS, _LONGEST_ELSEWHERE = 8_000, 100_000


def command_line(words: Sequence[str], windows: bool = sys.platform == "win32") -> str:
    for word in words:
        if _KEYSTROKES.search(word) or (windows and _ACTIVE_ON_WINDOWS.search(word)):
            raise Refusal(f"{word!r:.60} cannot be pasted safely into a shell. Copy as Python.")
    line = " ".join(map(_quoted_for_windows if windows else shlex.quote, words))
    if len(line) > (_LONGEST_ON_WINDOWS if windows else _LONGEST_ELSEWHERE):
        raise Refusal("The command would be too long for a shell. Copy as Python.")
    return line


def _quoted_for_windows(word: str) -> str:
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"'
