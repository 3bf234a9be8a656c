"""The table of races in docs/performance.md."""

from pathlib import Path

from _race_inputs import Case
from _race_list import RACES, SHAPES
from _race_timing import Timing

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
_START = "[//]: # (Start of the table that the benchmark writes)"
_END = "[//]: # (End of the table)"


def duration(timing: Timing) -> str:
    seconds = timing.seconds
    amount = f"{_rounded(1000 * seconds)} ms" if seconds < 0.995 else f"{_rounded(seconds)} s"
    return amount if timing.answer is not None else f"over {amount}"


def size(case: Case) -> str:
    rows = f"{case.rows // 1000:,}k" if case.rows % 1000 == 0 else f"{case.rows:,}"
    return f"{rows} × {case.columns:,}"


def against(ours: Timing, name: str, theirs: Timing, mark: str) -> str:
    ratio = theirs.seconds / ours.seconds
    bound = "under " if ours.answer is None else "over " if theirs.answer is None else ""
    words = f"{bound}{_rounded(ratio)}× {name}{mark}"
    return f"**{words}**" if ratio < 1 else words


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def rewrite(row: str) -> None:
    """Put in one feature's row, and keep the others."""
    before, _, rest = PAGE.read_text("utf-8").partition(_START)
    table, _, after = rest.partition(_END)
    rows = {own.split(" | ")[0].removeprefix("| "): own for own in (*table.splitlines(), row)}
    header = "feature", *SHAPES, "memory"
    lines = [line(*header), "|---" * len(header) + "|"]
    lines += [rows[race.feature] for race in RACES if race.feature in rows]
    PAGE.write_text(
        "\n".join([before + _START, "", *lines, "", _END + after]), "utf-8", newline="\n"
    )


def _rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"
