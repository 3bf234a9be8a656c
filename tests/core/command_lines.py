import shlex
import sys


def arguments_of(line):
    """What this system's shell would hand to the command."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)[1:]
