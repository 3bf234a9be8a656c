"""The calls for a clustered picture."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.export.repainted import repainted
from clusterlab.results.pixel_labels import Pixels, picture_of
from clusterlab.results.result import Result
from clusterlab.tables.reading import read_table
from clusterlab.tables.table import Picture

if TYPE_CHECKING:
    from PIL.Image import Image


def repaint(result: Result, picture: str | PathLike[str] | None = None) -> "Image":
    """The clustered picture, or that in another file, in the clusters' colors."""
    return repainted(result, other=_picture(result, picture))


def pixel_labels(result: Result, picture: str | PathLike[str] | None = None) -> Labels:
    """(height, width) the cluster of every pixel, masked where it is transparent or left out."""
    labels = Pixels(_picture(result, picture), result.features).labels(result)
    return np.ma.masked_equal(labels, UNLABELED) if labels.min() == UNLABELED else labels


def _picture(result: Result, path: str | PathLike[str] | None) -> Picture:
    clustered = picture_of(result.features.table)
    return clustered if path is None else picture_of(read_table(Path(path)))
