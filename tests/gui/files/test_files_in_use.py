"""Writing over a file that another program has open."""

import pytest

from clusterlab.document.storage.project_file import open_project


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("labels", "a.xlsx", b"PK"),
        ("report", "a.html", b"<!"),
        ("picture", "a.pdf", b"%PDF"),
        ("animation", "a.gif", b"GIF"),
        ("save_as", "a.clusterlab", b"PK"),
    ],
)
def test_a_free_name_of_the_same_kind_is_offered(app, tmp_path, held_open, command, name, start):
    (path := tmp_path / name).write_text("earlier")
    path.with_stem("a-2").write_text("taken")
    app.sample("retail")
    with held_open(path):
        app.command(command)
        if command in ("picture", "animation"):
            app.answer("Export…")
        app.choose_file(path)
        assert f"{name}: it is open in another program" in app.notice
        app.answer("Use another name…")
        app.click_save()
    assert path.with_stem("a-3").read_bytes().startswith(start)
    assert [path.read_text(), path.with_stem("a-2").read_text()] == ["earlier", "taken"]
    assert "open in another program" not in app.notice


def test_an_export_is_tried_again_once_the_file_is_closed(app, tmp_path, held_open):
    (path := tmp_path / "a.csv").write_text("earlier")
    app.sample("retail")
    with held_open(path):
        app.command("labels")
        app.choose_file(path)
        app.answer("Try again")
    assert path.read_text() == "earlier"
    app.answer("Try again")
    assert "cluster" in path.read_text("utf-8")


def test_a_save_that_fails_on_the_way_out_keeps_the_window_open(app, tmp_path, held_open):
    app.sample("retail")
    app.command("save_as")
    app.choose_file(path := tmp_path / "a.clusterlab")
    app.set("k", 7)
    with held_open(path):
        app.window.close()
        app.answer("Save")
    assert app.window.isVisible()
    assert app.window.saver.modified
    app.answer("Try again")
    assert open_project(path).document.run().clusters == 7
    assert not app.window.isVisible()
