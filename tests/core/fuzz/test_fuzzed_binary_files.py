"""Pictures, and the files of SPSS, Stata and SAS. Libraries decode them, and we do the rest."""

import io
import math
from functools import partial

import numpy as np
import polars as pl
import pyreadstat
from everyday_files import SCALE
from fuzzing import ODD_TEXTS, fuzz
from picture_samples import photograph, profile_with_red_and_blue_swapped
from PIL import Image

import clusterlab
from clusterlab.tables.reading import read_table

MODES = {
    "PNG": ["RGB", "RGBA", "L", "LA", "P", "1", "I;16"],
    "JPEG": ["RGB", "L", "CMYK"],
    "WEBP": ["RGB", "RGBA"],
    "GIF": ["P", "L"],
    "BMP": ["RGB", "P", "1"],
    "TIFF": ["RGB", "RGBA", "CMYK", "LAB", "F", "I", "I;16", "1"],
}
WRITERS = [
    pyreadstat.write_sav,
    partial(pyreadstat.write_sav, compress=True),
    partial(pyreadstat.write_sav, row_compress=True),
    pyreadstat.write_dta,
    partial(pyreadstat.write_dta, version=10),
]
CODES = [0, 1, 2, 3, 4, 5, 9, 99, -1]
LABELS = [*SCALE, "Don't know", "Refused", "1", "NA", *ODD_TEXTS[1:3], *ODD_TEXTS[4:-1]]


def picture(example):
    form = example.choice([*MODES])
    mode, sides = example.choice(MODES[form]), example.choices([1, 2, 7, 16], k=2)
    image = Image.fromarray(photograph(16, 16)[: sides[0], : sides[1]])
    image = (image.convert("L") if mode == "I;16" else image).convert(mode)
    if mode.endswith("A"):
        image.putalpha(Image.linear_gradient("L").resize(image.size).point(lambda own: own - 99))
    (exif := Image.Exif())[0x0112] = example.randint(0, 9)  # the orientation
    extras = {"exif": exif.tobytes(), "icc_profile": profile_with_red_and_blue_swapped()}
    extras |= {"transparency": 0} if mode in ("P", "L", "I;16") else {}
    extras = {name: own for name, own in extras.items() if example.chance(0.4)}
    image.save(file := io.BytesIO(), form, **extras)
    example.note((form, mode, sides, *extras))
    return file.getvalue(), sides


def test_a_picture_can_be_repainted_or_is_refused(tmp_path):
    def check(example):
        content, sides = picture(example)
        is_whole = example.chance(0.3)
        (tmp_path / "p").write_bytes(content if is_whole else example.with_bytes_changed(content))
        with example.may_be_refused():
            table = read_table(tmp_path / "p")
            if table.picture is not None and table.rows < 1000:
                pixels = table.picture.pixels
                assert not is_whole or sorted(pixels.shape[:2]) == sorted(sides)
                labels = clusterlab.pixel_labels(clusterlab.cluster(tmp_path / "p", k=2))
                assert np.array_equal(labels >= 0, pixels[..., 3] > 0)
        assert "damaged" not in example.refused or not is_whole

    fuzz(check, 60)


def write_survey(example, path):
    """With any labels and missing codes. Gives its heights."""
    rows, write = example.choice([1, 4, 30]), example.choice(WRITERS)
    columns = {
        "height": [round(example.gauss(170, 9), 1) for _ in range(rows)],
        "q1": [*example.choices([*example.some(CODES, 7), None], k=rows - 1), 1],
        "q2": example.choices([*CODES, 0.5, 1e30, math.nan], k=rows),
        "town": example.choices(example.some(LABELS, 4), k=rows),
    }
    settings = {
        "column_labels": {"q1": example.choice(LABELS), "q2": example.choice(LABELS)},
        "variable_value_labels": {
            name: dict(zip(example.sample(CODES, 7), example.some(LABELS, 7), strict=False))
            for name in ("q1", "q2")
        },
    }
    if getattr(write, "func", write) is pyreadstat.write_sav:
        settings["missing_ranges"] = {"q1": example.choice([[9, 99], [{"lo": -1, "hi": 5}]])}
        settings["variable_measure"] = {"q1": example.choice(["ordinal", "nominal", "scale"])}
        settings["variable_format"] = {"q2": example.choice(["F8.2"] * 3 + ["DATE11", "TIME8"])}
    write(pl.DataFrame(example.note(columns), strict=False), path, **example.note(settings))
    return columns["height"]


def test_a_survey_file_gives_a_sound_table_or_a_refusal(tmp_path, use_table):
    def check(example):
        heights = write_survey(example, path := tmp_path / "survey")
        if is_damaged := example.chance(0.6):
            path.write_bytes(example.with_bytes_changed(path.read_bytes()))
        with example.may_be_refused():
            table = read_table(path)
        if not example.refused:
            assert is_damaged or list(map(float, table["height"].cells)) == heights
            use_table(example, table)

    fuzz(check, 5)  # each starts a process
