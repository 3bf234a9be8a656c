"""Pictures into files, as they come. A write that fails or is stopped leaves nothing behind."""

import re
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops, ImageColor

from clusterlab.base.safe_writes import atomic_write, replacing

_PAPER, _UNCHANGED = 254, 255
"""The two places of a GIF's palette that are not left to the quantizer."""
_KEEP_LAST_PICTURE, _TRAILER = 1, b";"


def write_gif(path: Path, pictures: Iterable[tuple[Image.Image, int]], paper: str) -> None:
    """Each picture with its milliseconds. `Image.save` would hold them all in memory."""
    before = None
    with atomic_write(path) as file:
        for picture, milliseconds in pictures:
            patch, corner = _patch(picture, before, paper)
            if before is None:
                file.writelines(GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0])
            options = {"duration": milliseconds, "disposal": _KEEP_LAST_PICTURE}
            if before is not None:
                options["transparency"] = _UNCHANGED
            data = GifImagePlugin.getdata(patch, corner, include_color_table=True, **options)
            file.writelines(data)
            before = picture
        file.write(_TRAILER)


def write_slides(path: Path, pictures: Iterable[Image.Image]) -> list[Path]:
    """'run.png' gives 'run-001.png' and so on, in place of all `slides_at` that name."""
    earlier, written = slides_at(path), []
    with ExitStack() as pending:  # no file takes its name until all have been drawn
        for place, picture in enumerate(pictures, start=1):
            written.append(path.with_name(f"{path.stem}-{place:03}.png"))
            picture.save(pending.enter_context(replacing(written[-1])), "PNG")
    for stale in set(earlier) - set(written):
        with suppress(OSError):
            stale.unlink()
    return written


def slides_at(path: Path) -> list[Path]:
    """The numbered pictures that already have this name."""
    numbered = re.compile(rf"{re.escape(path.stem)}-\d{{3}}\.png", re.IGNORECASE)
    return sorted(file for file in path.parent.glob("*") if numbered.fullmatch(file.name))


def _patch(
    picture: Image.Image, before: Image.Image | None, paper: str
) -> tuple[Image.Image, tuple[int, int]]:
    """What changed, in 256 colors, and where it goes. Leaving the rest alone stops flicker."""
    box = (0, 0, *picture.size)
    if before is not None:
        box = ImageChops.difference(picture, before).getbbox() or (0, 0, 1, 1)
    part, blank = picture.crop(box), ImageColor.getrgb(paper)[:3]
    reduced = part.quantize(_PAPER, Image.Quantize.FASTOCTREE)
    pixels, codes = np.asarray(part), np.array(reduced)
    codes[(pixels == blank).all(axis=2)] = _PAPER
    if before is not None:
        codes[(pixels == np.asarray(before.crop(box))).all(axis=2)] = _UNCHANGED
    patch, colors = Image.fromarray(codes), bytes(reduced.getpalette() or [])
    patch.putpalette(colors[: 3 * _PAPER].ljust(3 * _PAPER, b"\0") + bytes(2 * blank))
    return patch, box[:2]
