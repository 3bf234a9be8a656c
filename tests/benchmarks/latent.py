"""Latent classes against StepMix, from as many starts on both sides, in processor time.

Set PEER_PYTHON to a Python that has `stepmix`; without one, only our side runs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from clusterlab.algorithms.latent.latent import ALGORITHM
from clusterlab.base.arrays import Floats
from clusterlab.geometry.column_layout import ColumnLayout
from clusterlab.geometry.space import Space

PEER_PYTHON = os.environ.get("PEER_PYTHON", sys.executable)
K = 4
RACES = (  # rows, (flags, ratings, numbers), the share of gaps, and the numbers of starts
    (600, (12, 0, 0), 0, (1, 16)),
    (2_000, (4, 6, 5), 0.1, (1, 16)),
    (500, (5_000, 0, 0), 0, (1, 16)),
    (1_000_000, (10, 5, 5), 0, (1,)),
)
_PEER = """
import json, sys, time, numpy, stepmix
rows, (k, starts, *widths) = numpy.load(sys.argv[1]), map(int, sys.argv[2:])
ending = "_nan" if numpy.isnan(rows).any() else ""
kinds = zip(("binary", "categorical", "gaussian_diag"), widths)
parts = {kind: {"model": kind + ending, "n_columns": width} for kind, width in kinds if width}
model = stepmix.StepMix(
    k, measurement=parts, n_init=starts, abs_tol=1e-6, random_state=0, progress_bar=0
)
start = time.process_time()
model.fit(rows)
print(json.dumps([time.process_time() - start, model.score(rows) * len(rows)]))
"""


def answers(rows: int, widths: tuple[int, int, int], gaps: float) -> Floats:
    random, (flags, ratings, numbers) = np.random.default_rng(0), widths
    truth, columns = random.integers(K, size=rows), []
    for levels in [2] * flags + [5] * ratings:
        steps = random.dirichlet(np.ones(levels), K).cumsum(axis=1)[:, :-1]
        columns.append((random.random((rows, 1)) > steps[truth]).sum(axis=1))
    columns += [random.normal(random.normal(size=K)[truth]) for _ in range(numbers)]
    table = np.column_stack(columns).astype(float)
    return np.where(random.random(table.shape) < gaps, np.nan, table)


def ours(table: Floats, starts: int) -> tuple[float, float]:
    space = Space(np.nan_to_num(table), describe=lambda: ColumnLayout((), table))
    start = time.process_time()
    last = ALGORITHM.last_frame(space, k=K, restarts=starts)
    return time.process_time() - start, last.objective or 0.0


def peers(table: Floats, starts: int, widths: tuple[int, int, int]) -> list[float] | None:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "rows.npy"), table)
        command = [PEER_PYTHON, "-c", _PEER, *map(str, (path, K, starts, *widths))]
        serial = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(command, env=serial, capture_output=True, text=True, check=False)
    return None if done.returncode else list(json.loads(done.stdout))


def main() -> None:
    ours(answers(100, (2, 2, 2), 0), 2)
    for rows, widths, gaps, all_starts in RACES:
        table = answers(rows, widths, gaps)
        for starts in all_starts:
            seconds, likelihood = ours(table, starts)
            line = f"{rows:,} x {sum(widths):,} from {starts}: {seconds:.3f} s, {likelihood:,.2f}"
            if peer := peers(table, starts, widths):
                line += f"; StepMix {peer[0]:.3f} s, {peer[1]:,.2f}; {peer[0] / seconds:.1f}x"
            print(line, flush=True)


if __name__ == "__main__":
    main()
