"""A picture file -> its pixels, upright and in sRGB, as a viewer would show them."""

import io
import struct
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.formats.file_format import Format, bytes_start
from clusterlab.tables.formats.pictures.pixel_rows import table_of_picture
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Picture, Table

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",  # more than its letters, since a CSV may begin with BMI
    "TIFF": rb"II[*+]\0|MM\0[*+]",
}
"""Pillow may try no others: for some formats it starts another program."""
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, struct.error)


def read_picture(path: Path) -> tuple[Picture, tuple[str, ...]]:
    """With notes on what was done to it."""
    from PIL import Image

    report("Reading the picture")
    # Pillow warns of odd metadata, and of sizes that are refused here anyway.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(file, formats=list(_SIGNATURES)) as image:
                limits.check_picture(*image.size)
                return _decoded(image)
        except Image.DecompressionBombError:
            raise Refusal(f"The picture is too large. {limits.PICTURE_ADVICE}") from None
        except Refusal:
            raise
        except _DAMAGE as error:
            raise Refusal(
                "The picture is damaged, cut short, or of a rare kind. Copy it again, or save it "
                "as PNG or JPEG."
            ) from error


def _decoded(opened: "ImageFile") -> tuple[Picture, tuple[str, ...]]:
    from PIL import ImageOps

    # A camera's JPEG may have a preview as its second frame, which nobody would miss.
    has_more = opened.format != "MPO" and getattr(opened, "is_animated", False)
    notes = ["Read the first of the file's pictures."] * has_more
    if "transparency" in opened.info and any(tile.args == "RGB;16B" for tile in opened.tile):
        # Pillow narrows such a PNG's pixels, but not the color that stands for transparent.
        opened.info["transparency"] = tuple(own >> 8 for own in opened.info["transparency"])
    image: Image = opened
    image.load()
    with suppress(*_DAMAGE):  # damaged metadata need not cost the picture
        ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _in_eight_bits(image)
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if profile and (converted := _in_srgb(image, profile)):
        image = converted
        notes.append("Converted the colors to sRGB, by the picture's own profile.")
    image = (image.convert("RGB") if image.mode == "LAB" else image).convert("RGBA")
    if alpha is None:
        return Picture(np.asarray(image)), tuple(notes)
    image.putalpha(alpha)
    pixels = np.array(image)
    pixels[pixels[..., 3] == 0] = 0  # what was erased from a picture must not travel with it
    return Picture(pixels), tuple(notes)


def _in_eight_bits(gray: "Image") -> "Image":
    """Pillow's own conversion would turn all that is above 255 white."""
    from PIL import Image

    values = np.nan_to_num(np.asarray(gray, np.float32), posinf=0, neginf=0)
    has_range = gray.mode.startswith("I;16")
    low, high = (0.0, 65535.0) if has_range else (float(values.min()), float(values.max()))
    narrow = Image.fromarray(np.rint((values - low) * (255 / (high - low or 1))).astype(np.uint8))
    if (hidden := gray.info.get("transparency")) is not None:
        narrow.putalpha(Image.fromarray((values != hidden) * np.uint8(255)))
    return narrow


def _in_srgb(image: "Image", profile: bytes) -> "Image | None":
    """None if the profile is sRGB already, or is of no use; viewers ignore such a one too."""
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError, *_DAMAGE):
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "sRGB" not in ImageCms.getProfileDescription(own):
            mode = {"GRAY": "L", "CMYK": "CMYK"}.get(own.profile.xcolor_space.strip(), "RGB")
            if mode == "RGB" or image.mode.startswith(mode):
                colors, srgb = image.convert(mode), ImageCms.createProfile("sRGB")
                return ImageCms.profileToProfile(colors, own, srgb, outputMode="RGB")
    return None


def _read(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Table:
    picture, notes = read_picture(path)
    table = table_of_picture(picture, options.pixels)
    return replace(table, notes=(*table.notes, *notes))


PICTURE = Format(bytes_start(b"|".join(_SIGNATURES.values())), _read)
