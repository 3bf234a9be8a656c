"""A picture in the colors of its clusters."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.base.arrays import NOISE, UNLABELED, Bytes, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write, same_file
from clusterlab.base.wording import count
from clusterlab.base.work import report
from clusterlab.document.cluster_names import ClusterName, match_names
from clusterlab.document.palette import NOISE_COLOR, result_colors
from clusterlab.results.pixel_labels import Pixels, picture_of
from clusterlab.results.result import Result
from clusterlab.tables.import_options import PICTURE_SUFFIXES
from clusterlab.tables.table import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

_PALETTE_SIZE = 256


def names_a_picture(target: Path) -> bool:
    """A refusal if it is of a kind that is not written."""
    suffix = target.suffix.lower()
    if suffix in PICTURE_SUFFIXES and suffix != ".png":
        raise _not_png(target)
    return suffix == ".png"


def painted(pixels: Bytes, labels: Labels, colors: Sequence[str]) -> Bytes:
    """(height, width, 4) with the same opacity. A pixel with no label keeps its own color."""
    inks = np.frombuffer(b"".join(ink + b"\0" for ink in _inks(colors)), "<u4")
    own = pixels.view("<u4")[..., 0]
    repainted = inks.take(labels - NOISE, mode="clip")
    repainted |= own & np.uint32(0xFF000000)
    np.copyto(repainted, own, where=labels == UNLABELED)
    return repainted[..., None].view(np.uint8)


def repainted(
    result: Result, names: Sequence[ClusterName] = (), other: Picture | None = None
) -> "Image":
    """The clustered picture or an `other`, at full size. It has none of the source's metadata."""
    from PIL import Image

    clustered = picture_of(result.features.table)
    pixels = Pixels(other or clustered, result.features)
    labels, colors = pixels.labels(result), result_colors(result, match_names(names, result))
    is_opaque = pixels.values[..., 3].min() == 255
    if is_opaque and len(colors) < _PALETTE_SIZE and labels.min() > UNLABELED:
        # A byte a pixel is smaller and quicker to write, and is the cluster's number.
        image = Image.fromarray(labels.astype(np.uint8))
        noise, *inks = _inks(colors)
        image.putpalette(b"".join(inks).ljust(3 * (_PALETTE_SIZE - 1), b"\0") + noise)
        return image
    image = Image.fromarray(painted(pixels.values, labels, colors))
    return image.convert("RGB") if is_opaque else image


def write_repainted(
    target: Path, result: Result, names: Sequence[ClusterName] = (), other: Picture | None = None
) -> str:
    """Says what was written."""
    if not names_a_picture(target):
        raise _not_png(target)
    if same_file(target, result.features.table.source):
        raise Refusal(f"{target} is your own picture. Write to another name.")
    image = repainted(result, names, other)
    report(f"Writing {target.name}")
    with atomic_write(target) as file:
        image.save(file, "PNG", compress_level=3)
    size, colors = f"{image.width:,} × {image.height:,}", count(result.clusters, "color")
    return f"Repainted all {size} pixels in {colors}, and wrote {target}"


def _not_png(target: Path) -> Refusal:
    return Refusal(f"Cannot write {target.name}: a picture's name must end in .png.")


def _inks(colors: Sequence[str]) -> list[bytes]:
    """That of noise first."""
    return [bytes.fromhex(color[1:]) for color in (NOISE_COLOR, *colors)]
