import io
import struct
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from picture_samples import GREEN, RED, photograph, profile_with_red_and_blue_swapped, quarters
from PIL import Image

from clusterlab.base.errors import Refusal
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import read_table

KINDS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF"]


def encoded(image, kind, **options):
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        file := io.BytesIO(), kind, **options
    )
    return file.getvalue()


def png(width, height, depth, color_type, lines=b"", **chunks):
    """By hand, for what Pillow does not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(lines), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data))
        + name.encode()
        + data
        + zlib.crc32(name.encode() + data).to_bytes(4)
        for name, data in parts.items()
    )


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (path := tmp_path / "picture").write_bytes(data)
        return read_table(path, ImportOptions(**options))

    return read


def off_by(table, expected):
    """In most pixels: a lossy format smears the edges."""
    return np.quantile(np.abs(table.picture.pixels[..., :3] - expected.astype(int)), 0.7)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *[(kind, "RGB", {}) for kind in KINDS],
        ("JPEG", "CMYK", {}),
        ("JPEG", "RGB", {"progressive": True}),
        ("TIFF", "CMYK", {"compression": "tiff_lzw"}),
        ("TIFF", "LAB", {}),
        ("PNG", "P", {}),
        ("PNG", "RGBA", {}),
    ],
)
def test_each_kind_of_file_gives_its_colors(read, kind, mode, options):
    image = Image.fromarray(quarters(96, 128)).convert(mode, palette=Image.Palette.ADAPTIVE)
    table = read(encoded(image, kind, **options))
    assert off_by(table, quarters(96, 128)) <= 3
    assert (table.rows, table.default_columns) == (96 * 128, ("red", "green", "blue"))


def test_a_row_says_which_pixel_it_is(read):
    table = read(encoded(pixels := photograph(), "PNG"))
    red, green, blue, x, y = (column.cells.to_numpy() for column in table.columns)
    assert np.array_equal(np.column_stack([red, green, blue]), pixels[y, x])
    assert (np.diff(y * 300 + x) > 0).all()
    assert table.notes == ("The rows are an even sample: 20,000 of the picture's 60,000 pixels.",)
    whole = read(encoded(pixels, "PNG"), pixels=10**6)
    assert (whole.rows, whole.notes) == (60_000, ())


def test_the_sample_does_not_fall_in_step_with_stripes(read):
    stripes = np.tile(np.array([RED, GREEN, GREEN, GREEN], np.uint8), (200, 100, 1))
    assert np.mean(read(encoded(stripes, "PNG"))["red"].values == RED[0]) == pytest.approx(
        0.25, 0.01
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, np.fliplr), (3, lambda a: np.rot90(a, 2)), (6, np.rot90), (8, lambda a: np.rot90(a, -1))],
)
def test_a_turned_photograph_is_put_upright(read, kind, orientation, stored):
    (exif := Image.Exif())[0x0112] = orientation
    assert off_by(read(encoded(stored(quarters(96, 128)), kind, exif=exif)), quarters(96, 128)) <= 3


def test_sixteen_bits_are_scaled_and_not_cut_off(read):
    gray = np.array([[0, 257 * 100, 65535, 1234]], np.uint16)
    assert read(encoded(gray, "PNG", transparency=1234))["red"].values.tolist() == [0, 100, 255]
    measured = np.array([[-1, 0, 4]], np.float32)
    assert read(encoded(measured, "TIFF"))["red"].values.tolist() == [0, 51, 255]


def test_a_transparent_color_of_sixteen_bits(read):
    line = b"\0" + struct.pack(">6H", 0x1020, 0x3040, 0x5060, 0xFFFF, 0, 0)
    table = read(png(2, 1, 16, 2, line, tRNS=line[1:7]))
    assert table["red"].values.tolist() == [255]


@pytest.mark.parametrize("how", ["RGBA", "LA", "P", "RGB", "GIF", "WEBP"])
def test_transparent_pixels_are_no_rows_and_keep_no_color(read, how):
    image, alpha = Image.fromarray(quarters()), (quarters() != RED).any(axis=2) * np.uint8(255)
    if how in ("P", "GIF"):
        image = image.quantize(4)
        data = encoded(image, "PNG" if how == "P" else how, transparency=image.getpixel((0, 0)))
    elif how == "RGB":
        data = encoded(image, "PNG", transparency=RED)
    else:
        image.putalpha(Image.fromarray(alpha))
        data = encoded(image, how) if how == "WEBP" else encoded(image.convert(how), "PNG")
    table = read(data)
    assert table.rows == 3 * 16 * 24
    assert table.notes == ("Left out 384 pixels that are fully transparent.",)
    assert not table.picture.pixels[:16, :24].any()
    assert np.array_equal(table.picture.pixels[..., 3], alpha)


def test_a_color_profile_is_heeded_and_a_damaged_one_ignored(read):
    half = np.dstack([quarters(), np.full((32, 48), 128, np.uint8)])
    table = read(encoded(half, "PNG", icc_profile=profile_with_red_and_blue_swapped()))
    assert off_by(table, quarters()[..., ::-1]) <= 1
    assert (table.picture.pixels[..., 3] == 128).all()
    assert "sRGB" in table.notes[0]
    assert off_by(read(encoded(quarters(), "PNG", icc_profile=b"nonsense")), quarters()) == 0


def test_an_animation_gives_its_first_picture(read):
    more = [Image.fromarray(quarters()[::-1])]
    table = read(encoded(quarters(), "GIF", save_all=True, append_images=more))
    assert (off_by(table, quarters()), table.notes) == (
        0,
        ("Read the first of the file's pictures.",),
    )


@pytest.mark.parametrize("side", [8001, 12_000, 60_000])
def test_an_oversized_picture_is_refused_from_its_header_alone(read, side, recwarn):
    with pytest.raises(Refusal, match="limit is 64 megapixels"):
        read(png(side, side, 8, 2))
    assert not recwarn


@pytest.mark.parametrize("kind", KINDS)
def test_half_a_file_is_refused(read, kind):
    data = encoded(photograph(), kind)
    with pytest.raises(Refusal, match="cut short"):
        read(data[: len(data) // 2])


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", {}, "HEIC.*as JPEG"),
        (encoded(np.zeros((4, 4, 4), np.uint8), "PNG"), {}, "transparent all over"),
        (encoded(quarters(), "PNG"), {"pixels": 0}, "from 1"),
    ],
    ids=["heic", "transparent", "no pixels"],
)
def test_refusals_say_why(read, data, options, message):
    with pytest.raises(Refusal, match=message):
        read(data, **options)


@pytest.mark.parametrize("first", ["BMI", "MM", "II", "GIF"])
def test_a_table_that_begins_like_a_picture_is_a_table(read, first):
    assert read(f"{first},age and more\n21.5,30\n25.1,41\n".encode()).names[0] == first


@pytest.mark.parametrize("kind", KINDS)
@given(changes=st.dictionaries(st.integers(4, 300), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused(kind, changes):
    data = bytearray(encoded(photograph(16, 16), kind))
    for place, value in changes.items():
        data[place % len(data)] = value
    with tempfile.TemporaryDirectory() as folder, suppress(Refusal):
        (path := Path(folder, "picture")).write_bytes(data)
        assert read_table(path).rows
