import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from picture_samples import BLUE, GREEN, RED, YELLOW, photograph, quarters
from PIL import Image

import clusterlab
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed
from clusterlab.document.palette import NOISE_COLOR, result_colors
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.copied_code import as_python
from clusterlab.export.repainted import repainted, write_repainted


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(photograph()).save("photo.png")
    return tmp_path / "photo.png"


def pixels_of(image, mode="RGB"):
    return np.asarray((Image.open(image) if isinstance(image, str) else image).convert(mode))


def channels(colors):
    return np.array([list(bytes.fromhex(color[1:])) for color in colors])


def test_the_command_and_python_paint_each_pixel_in_its_nearest_center(capsys):
    assert main(["run", "photo.png", "--out", "out.png", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    centers, colors = np.array(summary["centers"]), channels(summary["colors"])
    nearest = ((photograph()[:, :, None] - centers) ** 2).sum(axis=3).argmin(axis=2)
    assert (summary["clusters"], summary["scale"], summary["cautions"]) == (8, "none", [])
    assert np.array_equal(colors, np.rint(centers))
    assert np.array_equal(pixels_of("out.png"), colors[nearest])
    result = clusterlab.cluster("photo.png")
    assert np.array_equal(pixels_of(clusterlab.repaint(result)), colors[nearest])
    assert np.array_equal(clusterlab.pixel_labels(result), nearest)


@pytest.mark.parametrize(
    "options",
    [
        *[{"algorithm": name} for name in [*ALGORITHMS, "auto"]],
        {"columns": ["red", "green", "blue", "x", "y"]},
        {"columns": ["light"], "compute": "light = red + green + blue + x"},
        {"metric": "cosine", "scale": "none"},
        {"components": 2, "log": ["red"]},
        {"categories": ["blue"], "columns": ["red", "blue"]},
    ],
    ids=str,
)
def test_a_pixel_that_is_a_row_is_painted_as_that_row(options):
    result = clusterlab.cluster("photo.png", pixels=600, **options)
    rows, inks = result.to_frame().drop_nulls(), channels([*result_colors(result), NOISE_COLOR])
    painted = pixels_of(clusterlab.repaint(result))[rows["y"], rows["x"]]
    assert np.array_equal(painted, inks[rows["cluster"]])


def test_without_centers_a_cluster_has_its_mean_color_and_noise_is_gray():
    pixels = quarters()
    pixels[0, :2] = (0, 0, 0), (RED[0] + 1, *RED[1:])
    Image.fromarray(pixels).save("flat.png")
    expected = quarters()
    expected[0, 0] = channels([NOISE_COLOR])
    result = clusterlab.cluster("flat.png", "dbscan", eps=5)
    assert np.array_equal(pixels_of(clusterlab.repaint(result)), expected)


def test_a_pixel_that_a_filter_leaves_out_keeps_its_color():
    result = clusterlab.cluster("photo.png", k=2, where="y < 100")
    painted = pixels_of(clusterlab.repaint(result))
    assert np.array_equal(painted[100:], photograph()[100:])
    assert len(np.unique(painted[:100].reshape(-1, 3), axis=0)) == 2
    assert clusterlab.pixel_labels(result).mask[100:].all()


def test_opacity_is_kept_and_what_cannot_be_seen_does_not_count():
    alpha = np.tile(np.arange(48, dtype=np.uint8) * 5 + 1, (32, 1))
    alpha[16:] = 0
    Image.fromarray(np.dstack([quarters(), alpha])).save("cut.png")
    assert main(["run", "cut.png", "-k", "2", "--out", "out.png"]) == 0
    painted = pixels_of("out.png", "RGBA")
    assert np.array_equal(painted[..., 3], alpha)
    assert np.array_equal(painted[:16, :, :3], quarters()[:16])
    assert not painted[16:].any()


def test_the_output_is_upright_and_tells_nothing_of_the_camera(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "SecretCam"})
    exif.get_ifd(0x8825)[1] = "N"
    Image.fromarray(photograph()).save("turned.jpg", exif=exif, comment="SecretCam")
    assert main(["run", "turned.jpg", "--out", "out.png"]) == 0
    with Image.open("out.png") as image:
        assert (image.size, dict(image.getexif()), image.info) == ((200, 300), {}, {})


def test_more_colors_than_a_palette_holds():
    result = clusterlab.cluster("photo.png", k=300, pixels=600, restarts=1)
    inks = channels(result_colors(result))
    assert np.array_equal(pixels_of(repainted(result)), inks[clusterlab.pixel_labels(result)])


def test_a_flat_picture_gets_as_many_colors_as_it_has(capsys):
    Image.fromarray(quarters()).save("flat.png")
    assert main(["run", "flat.png", "--out", "out.png"]) == 0
    assert np.array_equal(pixels_of("out.png"), quarters())
    assert main(["run", "flat.png", "-k", "8", "--out", "other.png"]) == 1
    assert "from 4 distinct rows" in capsys.readouterr().err


def test_a_csv_says_that_it_is_a_sample_and_of_which_pixels(capsys):
    assert main(["run", "photo.png", "--out", "rows.csv"]) == 0
    assert "20,000 of the picture's 60,000 pixels" in capsys.readouterr().out
    rows = pl.read_csv("rows.csv")
    assert np.array_equal(rows["red", "green", "blue"], photograph()[rows["y"], rows["x"]])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table.csv --out out.png", "not a picture's pixels"),
        ("photo.png --per x --out out.png", "not a picture's pixels"),
        ("photo.png --out out.jpg", "must end in .png"),
        ("photo.png --out out.png --extras silhouette", "a picture has none"),
        ("photo.png --out photo.png", "being read"),
    ],
)
def test_what_cannot_be_repainted_is_refused_and_nothing_is_written(
    tmp_path, capsys, words, message
):
    (tmp_path / "table.csv").write_text("red,green,blue\n1,2,3\n4,5,9\n7,8,4\n9,9,1\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["run", *words.split()]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_project_holds_its_picture_and_the_users_colors(opened, photo, tmp_path):
    document = opened(photo)
    result = document.run()
    document = replace(document, names=renamed((), result, 0, color="#ff00ff"))
    with pytest.raises(clusterlab.Refusal, match="your own picture"):
        write_repainted(photo, result)
    save_project(tmp_path / "p.clusterlab", Project(document, result))
    before = pixels_of(repainted(result, document.names))
    photo.unlink()
    again = open_project(tmp_path / "p.clusterlab")
    assert np.array_equal(pixels_of(repainted(again.result, again.document.names)), before)
    assert (before[clusterlab.pixel_labels(result) == 0] == (255, 0, 255)).all()


def test_another_picture_is_painted_in_the_same_palette_however_dark(tmp_path):
    Image.fromarray(quarters()).save("flat.png")
    Image.fromarray(night := photograph(150, 250, seed=1) // 20).save("night.png")
    assert main(["run", "flat.png", "--save", "p"]) == 0
    assert main(["predict", "p", "night.png", "--out", "out.png", "--refit", "again"]) == 0
    palette = np.array([RED, GREEN, BLUE, YELLOW])
    nearest = ((night[:, :, None] - palette) ** 2).sum(axis=3)
    chosen = ((night - pixels_of("out.png").astype(int)) ** 2).sum(axis=2)
    assert np.array_equal(chosen, nearest.min(axis=2))
    result = clusterlab.cluster("flat.png")
    assert np.array_equal(pixels_of(clusterlab.repaint(result, "night.png")), pixels_of("out.png"))
    assert open_project(tmp_path / "again.clusterlab").result.features.table.picture.size == 37_500


def test_copied_code_and_the_report_follow_the_picture(opened, photo, tmp_path):
    document = opened(photo, pixels=500)
    result, copied = document.run(), {}
    exec(as_python(document, result), copied)
    assert np.array_equal(copied["labels"], result.labels)
    clusterlab.report(result, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(color in page for color in result_colors(result))
    assert "even sample: 500 of" in page
