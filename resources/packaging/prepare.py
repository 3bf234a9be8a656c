"""Make what the app holds beside its code: compiled kernels and an icon.

Runs in the build environment: `prepare.py FOLDER`.
"""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import resources
from pathlib import Path

import kernel_cache
import numpy as np
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from clusterlab import cli
from clusterlab.algorithms.registry import ALGORITHMS, AUTO
from clusterlab_gui.window import precompiling

_ICON_PIXELS = 1024
_TABLE_SHAPES = (3000, 2), (3000, 3), (1000, 24)


def compile_kernels(folder: Path) -> None:
    """numba compiles for each mix of argument types, so do real jobs as well as the warm-up."""
    kernel_cache.collect_in(folder)
    precompiling.compile_share()
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()):
        for words in _jobs(Path(scratch)):
            if cli.main(words):
                sys.exit(f"This failed: clusterlab {' '.join(words)}")


def _jobs(scratch: Path) -> Iterator[list[str]]:
    table, project, labels = (str(scratch / name) for name in ("t.csv", "p.clusterlab", "l.csv"))
    random = np.random.default_rng(0)
    for rows, columns in _TABLE_SHAPES:
        points = random.normal(size=(rows, columns)) + 8 * random.integers(3, size=(rows, 1))
        np.savetxt(table, points, "%.4f", ",")
        for algorithm in (*ALGORITHMS, AUTO):
            yield ["run", table, "--algorithm", algorithm, "--save", project]
            yield ["predict", project, table, "--out", labels]
        for algorithm in "kmeans", "gmm":
            yield ["sweep", table, "--algorithm", algorithm, "--to", "4"]


def draw_icon(path: Path) -> None:
    """PyInstaller makes Windows' and macOS's own formats from this."""
    image = QImage(_ICON_PIXELS, _ICON_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(resources.files("clusterlab_resources") / "icon.svg")).render(painter)
    image.save(str(path))


if __name__ == "__main__":
    compile_kernels(Path(sys.argv[1], kernel_cache.FOLDER_NAME))
    draw_icon(Path(sys.argv[1], "icon.png"))
