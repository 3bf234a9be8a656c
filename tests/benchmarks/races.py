"""Race every feature against its fastest peer, and write the table in docs/performance.md.

PEER_PYTHON names a Python that has races_requirements.txt. Without it, only ClusterLab runs.
The page is written only by a run with the peers, at the usual sizes.
"""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import _race_page as page
from _race_inputs import Case
from _race_list import RACES, SHAPES, SMALL, Race
from _race_timing import Failed, Runner, Side, Timing

PEER_PYTHON = (named := os.environ.get("PEER_PYTHON")) and str(Path(named).absolute())
PEER_SECONDS, OUR_SECONDS = 20, 120
"""The limits on one run. Ours may have to compile."""
LONG_RUN_SECONDS = 1.5
"""A peer's run that takes longer is not repeated: it has nothing left to compile."""
FEWEST_ROWS = 100
FAILED = "failed"

Timings = dict[str, Timing]
"""By shape; one on which the side failed is missing."""


def run_side(
    python: str,
    side: Side,
    cases: dict[str, Case],
    shapes: tuple[str, ...],
    limit: float,
    repeat_under: float,
) -> tuple[Timings, int]:
    """The timings, and the peak of memory in bytes."""
    timings = {}
    with contextlib.closing(Runner(python, side, warm_up=cases[SMALL])) as runner:
        for shape in shapes:
            with contextlib.suppress(Failed):
                timings[shape] = runner.best(cases[shape], limit, repeat_under)
    said = (f"{s} {page.duration(timings[s]) if s in timings else 'FAILED'}" for s in shapes)
    print(f"  {side.name:18}{', '.join(said)}", flush=True)
    return timings, runner.peak_bytes


def cell(
    race: Race, case: Case, ours: Timing | None, peers: list[tuple[str, Timing | None]]
) -> str:
    if ours is None:
        return f"{page.size(case)}: **{FAILED}**"
    words = [f"{page.size(case)}: {page.duration(ours)}"]
    if finished := [(name, timing) for name, timing in peers if timing]:
        name, theirs = min(finished, key=lambda peer: peer[1].seconds)
        answered = ours.answer is not None and theirs.answer is not None
        mark = race.check(case, ours.answer, theirs.answer) if answered else ""
        words.append(page.against(ours, name, theirs, mark))
    words += [f"{name} {FAILED}" for name, timing in peers if not timing]
    return ", ".join(words)


def row(race: Race, times: float) -> str:
    cases = {
        shape: Case(race.generator, max(round(rows * times), FEWEST_ROWS), columns)
        for shape, (rows, columns) in zip(SHAPES, race.sizes, strict=True)
    }
    our_limit, peer_limit = (seconds * max(times, 1) for seconds in (OUR_SECONDS, PEER_SECONDS))
    ours, peak = run_side(sys.executable, race.ours, cases, SHAPES, our_limit, our_limit)
    peers = defaultdict(list)
    for side, shapes in race.peers if PEER_PYTHON else ():
        timings, _ = run_side(PEER_PYTHON, side, cases, shapes, peer_limit, LONG_RUN_SECONDS)
        for shape in shapes:
            peers[shape].append((side.name, timings.get(shape)))
    cells = (cell(race, cases[shape], ours.get(shape), peers[shape]) for shape in SHAPES)
    return page.line(race.feature, *cells, f"{peak / 1e6:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=float, default=1, metavar="N", help="multiply the rows")
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="TEXT", help="the features whose names hold one"
    )
    options = parser.parse_args()
    races = [r for r in RACES if any(text.lower() in r.feature.lower() for text in options.only)]
    if not races:
        parser.error(f"the features are: {'; '.join(race.feature for race in RACES)}")
    start, failed = time.monotonic(), []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for race in races:
            print(race.feature, flush=True)
            print(line := row(race, options.times), flush=True)
            if FAILED in line:
                failed.append(race.feature)
            elif PEER_PYTHON and options.times == 1:
                page.rewrite(line)
    print(
        f"Took {time.monotonic() - start:.0f} s.", "" if PEER_PYTHON else "Set PEER_PYTHON to race."
    )
    if failed:
        sys.exit(f"These failed, and keep their old rows: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
